// Times a built page, the first argument, in Chromium for benches/run.py: prints how long it takes to open or, given a question's address,
// to answer that with a cold engine.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PAGE = pathToFileURL(process.argv[2] ?? "").href;

/** Runs in the page, and logs when the table is ready and how long the worker takes over the odds. */
function watch() {
  new MutationObserver(() => {
    if (document.querySelector(".big[aria-disabled=false]")) console.debug(`ready ${performance.now()}`);
  }).observe(document, { childList: true, subtree: true });

  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, /** @type {Worker} */ worker, [message]) {
      if (["odds", "best"].includes(message.request?.ask)) {
        const start = performance.now();
        worker.addEventListener("message", function note({ data }) {
          if (!data.result?.value) return;
          console.debug(`answer ${performance.now() - start}`);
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
  // Polling would have Playwright load a large script of its own into the page that is being timed.
  const logged = page.waitForEvent("console", (message) => message.text().startsWith(`${name} `));
  await page.goto(PAGE + address);
  return Number((await logged).text().slice(name.length)) / 1000;
}

/** @returns {Promise<import("playwright-core").Page>} A page in a new browser profile. */
async function newPage() {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const page = await browser.newPage();
  await page.addInitScript(watch);
  return page;
}

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
// The first page also pays for starting the browser.
await secondsToVisit(await newPage(), "", "ready");
const address = process.argv[3];
const times = address
  ? { answer: await secondsToVisit(await newPage(), address, "answer") }
  : { ready: await secondsToVisit(await newPage(), "", "ready") };
await browser.close();
console.log(JSON.stringify(times));
