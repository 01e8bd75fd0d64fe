// Times the built page in Chromium for benches/run.py: prints how long it takes to open, and to answer each question
// both as it opens and once it is open.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const PAGE = new URL("dist/mudlark.html", import.meta.url).href;
const RUNS = 5;
const SMALL_QUESTION = "#odds/mud";
const SETTLING_MS = 1000;

/** Runs in the page, and notes when the table is ready and how long the worker takes over the odds. */
function watch() {
  new MutationObserver(() => {
    if (document.querySelector(".big[aria-disabled=false]")) performance.mark("ready");
  }).observe(document, { childList: true, subtree: true });
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, /** @type {Worker} */ worker, [message]) {
      if (["odds", "best"].includes(message.request?.ask)) {
        const start = performance.now();
        worker.addEventListener("message", function note({ data }) {
          if (!data.result?.value) return;
          performance.measure("answer", { start });
          worker.removeEventListener("message", note);
        });
      }
      post.call(worker, message);
    },
  });
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} address
 * @param {"ready" | "answer"} name
 * @returns {Promise<number>}
 */
async function secondsToVisit(page, address, name) {
  await page.goto(PAGE + address);
  const found = await page.waitForFunction(
    (wanted) => performance.getEntriesByName(wanted)[0]?.toJSON(),
    name,
    {
      polling: 250,
    },
  );
  const entry = await found.jsonValue();
  await page.evaluate(() => performance.clearMeasures());
  return (entry.duration || entry.startTime) / 1000;
}

/**
 * The quickest of some runs, each in a new browser profile.
 * @param {(page: import("playwright-core").Page) => Promise<number>} time
 * @returns {Promise<number>}
 */
async function quickest(time) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    await page.addInitScript(watch);
    times.push(await time(page));
    await page.close();
  }
  return Math.min(...times);
}

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const ready = await quickest((page) => secondsToVisit(page, "", "ready"));
const answers = [];
for (const address of process.argv.slice(2)) {
  const opening = await quickest((page) => secondsToVisit(page, address, "answer"));
  const open = await quickest(async (page) => {
    await secondsToVisit(page, SMALL_QUESTION, "answer");
    await page.waitForTimeout(SETTLING_MS);
    return secondsToVisit(page, address, "answer");
  });
  answers.push({ opening, open });
}
await browser.close();
console.log(JSON.stringify({ ready, answers }));
