// Times the built page in Chromium for benches/run.py: prints how long it takes to open, and to answer each question.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const PAGE = new URL("dist/mudlark.html", import.meta.url).href;
const RUNS = 3;

/** Runs in the page, and notes when the table is ready and how long the worker takes over the odds. */
function watch() {
  new MutationObserver(() => {
    if (document.querySelector(".big[aria-disabled=false]")) performance.mark("ready");
  }).observe(document, { childList: true, subtree: true });
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, /** @type {Worker} */ worker, [message]) {
      if (["odds", "best"].includes(message.request?.ask)) {
        const start = performance.now();
        worker.addEventListener(
          "message",
          ({ data }) => data.result?.value && performance.measure("answer", { start }),
        );
      }
      post.call(worker, message);
    },
  });
}

/**
 * The quickest of some runs, each in a new browser profile.
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 * @param {"ready" | "answer"} name
 * @returns {Promise<number>}
 */
async function seconds(browser, address, name) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    await page.addInitScript(watch);
    await page.goto(PAGE + address);
    await page.locator(name === "ready" ? ".big" : ".report .document").waitFor({ timeout: 120_000 });
    const entry = await page.evaluate((wanted) => performance.getEntriesByName(wanted)[0]?.toJSON(), name);
    times.push((entry.duration || entry.startTime) / 1000);
    await page.close();
  }
  return Math.min(...times);
}

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const times = [await seconds(browser, "", "ready")];
for (const address of process.argv.slice(2)) times.push(await seconds(browser, address, "answer"));
await browser.close();
console.log(JSON.stringify(times));
