// Accessibility, safety, and work that is too long or goes wrong.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { button, DATA, open, PAGE, PHONE, sees } from "./browser.js";

const rolled = async (page) => {
  await button(page, "Roll").click();
  await sees(page, "Roll 1:");
};
const SCREENS = [
  ["#play/mud?seed=1&player=Ann&player=Ben&hints=1", rolled],
  ["#play/shut-the-box?seed=1&hints=1", rolled],
  ["#play/chutes-and-ladders?seed=1&player=Ann&player=Ben", rolled],
  ["#assignments/craps?set=win=7&title=A", (page) => sees(page, "Save the file")],
  ["#play/farkle?real=1", (page) => sees(page, "tap or type")],
  ["#odds/mud?sweep=dice=1..3&until=games=2&at-least=9", (page) => sees(page, "Std dev")],
  ["#odds/pig?show=best&set=target=20", (page) => sees(page, "With best play")],
  ["#odds/2d", (page) => page.locator(".problem").waitFor()],
  ["#edit/farkle", (page) => sees(page, "Std dev")],
  ["#assignments/craps?rolls=4", (page) => sees(page, "You win")],
  [
    "#check/mud",
    async (page) => {
      const files = ["underscores", "stuck-dice-score"].map((name) => join(DATA, `transcripts/${name}.txt`));
      await page.getByLabel("Choose files").setInputFiles(files);
      await page.locator("tr.fault").first().waitFor();
    },
  ],
];

for (const [look, options] of Object.entries({
  "a dark phone": { ...PHONE, colorScheme: "dark" },
  "a light desktop": {},
})) {
  test(`every screen fits ${look}, with no axe violations`, async () => {
    for (const [address, ready] of SCREENS) {
      const page = await open(address, options);
      await ready(page);
      const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${address} ${id} ${html}`)),
        [],
      );
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), address);
      await page.close();
    }
  });
}

test("the dice tumble, unless motion is to be reduced", async () => {
  for (const reducedMotion of ["no-preference", "reduce"]) {
    const page = await open("", { reducedMotion });
    await rolled(page);
    const name = await page
      .locator(".rolled .face")
      .first()
      .evaluate((die) => getComputedStyle(die).animationName);
    assert.equal(name.includes("tumble"), reducedMotion !== "reduce");
  }
});

test("names and files stay text, under a strict policy", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await open(`#play/mud?player=${encodeURIComponent(markup)}&player=Ben`);
  await sees(page, `${markup}'s turn`);
  await page.getByRole("link", { name: "Check" }).click();
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: markup, mimeType: "text/plain", buffer: Buffer.from(markup) });
  await page.getByRole("heading", { name: markup }).waitFor();
  assert.equal(await page.locator("img").count(), 0);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  assert.match(policy, /^default-src 'none'/);
  assert.doesNotMatch(policy, /'unsafe-|http|\*/);
});

test("long work shows progress, and can be stopped", async () => {
  const page = await open("#odds/mud?show=simulation&trials=1e12");
  await page.locator("progress[value]").waitFor();
  await button(page, "Stop").click();
  await sees(page, "Stopped.");
  await page.getByLabel("Trials").fill("1000");
  await sees(page, "Simulated 1,000 games");
});

test("a trap restarts the worker, and the game goes on", async () => {
  // On demand, the worker is sent a module that traps as soon as it starts.
  const first = () => {
    const traps = [
      0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 8, 1, 0, 10, 5, 1, 3, 0, 0, 11,
    ];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (window.shouldTrap) post.call(this, { module: new WebAssembly.Module(Uint8Array.from(traps)) });
      window.shouldTrap = false;
      post.call(this, message);
    };
  };
  const page = await open("#play/mud?seed=9", { first });
  await rolled(page);
  await page.evaluate(() => (window.shouldTrap = true));
  await button(page, "Roll").click();
  await sees(page, "has been started again");
  await button(page, "Try again").click();
  await sees(page, "Score: 21");
});

test("the page is at most 5 MB, and has no look-behind, which an older Safari cannot parse", () => {
  assert.ok(statSync(new URL(PAGE)).size <= 5e6);
  assert.doesNotMatch(readFileSync(new URL(PAGE), "utf8"), /\/[^/\n]{0,40}\(\?<[=!]/);
});
