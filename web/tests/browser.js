// Opens the built page from the disk in Chromium, and runs the command line to compare it with.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DATA = join(ROOT, "tests/data");
export const PAGE = new URL("../dist/mudlark.html", import.meta.url).href;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
const MUDLARK = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/mudlark");

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
let mishaps = [];

after(() => browser.close());

// No test may make the page use the network, break its policy, or throw.
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const seen = mishaps;
  mishaps = [];
  assert.deepEqual(seen, []);
});

/** `first` runs in the page before its own code does. */
export async function open(address, { first, ...options } = {}) {
  const context = await browser.newContext({
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || mishaps.push(request.url()));
  if (first) await page.addInitScript(first);
  await page.goto(address.startsWith("file:") ? address : PAGE + address);
  return page;
}

export function mudlark(words, cwd = DATA) {
  const { stdout, error } = spawnSync(MUDLARK, words.split(" "), { cwd, encoding: "utf8" });
  assert.ifError(error);
  return stdout;
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: typeof name === "string" });
}

export function sees(page, text) {
  return page.getByText(text).first().waitFor();
}

export async function downloaded(page, label, encoding = "utf8") {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return readFile(await download.path(), { encoding });
}

export async function copiedLink(page) {
  await button(page, "Copy link").click();
  await sees(page, "Link copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function writeRules(page, text) {
  await page.getByLabel("Rule file").press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(text);
}
