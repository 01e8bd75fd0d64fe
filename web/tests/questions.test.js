// What is shown belongs to the question that is shown.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  copiedLink,
  downloaded,
  drop,
  open,
  PHONE,
  sees,
  settled,
  tab,
  textOf,
  visit,
  writeRules,
} from "./browser.js";

const die = (sides) => `fn start() { #{} } fn step() { score(die(${sides})); finish(); }`;

test("a link carries both of two drafts, whatever its reader has under their names", async () => {
  const page = await open("#edit/");
  await drop(page, "main", { "a.rhai": die(4), "b.rhai": die(10) });
  await sees(page, "= 11/2");
  await tab(page, "Odds");
  await button(page, "Compare with another").click();
  await page.getByLabel("Compared with").fill("a.rhai");
  await sees(page, "2.5");
  const drafts = JSON.stringify({
    version: 1,
    items: ["a.rhai", "b.rhai"].map((name) => ({ name, text: die(100) })),
  });
  const friend = await open(await copiedLink(page), {
    first: `localStorage["mudlark.drafts"] = ${JSON.stringify(drafts)}`,
  });
  await sees(friend, "Median");
  assert.match(await textOf(friend, ".report table"), /b.rhai 5.5.*a.rhai 2.5/);
});

test("a draft follows the user, is new after Back, and comes back after a stray letter", async () => {
  const page = await open("#edit/");
  await writeRules(page, die(4));
  await tab(page, "Odds");
  await sees(page, "= 5/2");
  await tab(page, "Your game");
  await writeRules(page, die(10));
  await page.goBack();
  await sees(page, "Exact odds");
  await sees(page, "= 11/2");
  await page.getByLabel("Type dice").press("End");
  await page.keyboard.type("x");
  await page.locator(".problem").waitFor();
  await page.keyboard.press("Backspace");
  await page.locator(".report:not(.stale)", { hasText: "= 11/2" }).waitFor();
  await tab(page, "Play");
  await page.getByRole("heading", { name: "my-game" }).waitFor();
});

test("a setting that does not count says why", async () => {
  const page = await open("#odds/pig?set=target=10&players=2&end=first-to&to=50");
  await sees(page, "Pig is for two");
  assert.ok(await page.getByLabel("Score", { exact: true }).isDisabled());
  await visit(page, "#odds/craps?until=losses=2&show=best");
  await page
    .locator("details[open]", { hasText: "A series or a match" })
    .getByText("Strategy is for one game by itself")
    .waitFor();
  await button(page, "Chart").click();
  await page.getByLabel("Type dice").fill("3d6");
  await sees(page, "= 21/2");
});

test("an old answer is marked while the next is worked out, and a bar tells its range", async () => {
  const page = await open("#odds/craps?until=losses=20");
  await page.locator(".chart svg").hover();
  assert.match(await textOf(page, ".legend"), /^From -?\d+ to -?\d+/);
  await page.getByLabel("Or a game").selectOption("pig");
  await page.locator(".stale [inert]", { hasText: "losses" }).waitFor();
  assert.equal(await button(page, "CSV").count(), 0);
});

test("stopped work offers no download, and the next question is answered", async () => {
  const page = await open("#odds/mud?show=simulation&trials=1000");
  await button(page, "CSV").waitFor();
  await page.getByLabel("Trials").fill("1e12");
  await button(page, "Stop").click();
  assert.equal(await button(page, "CSV").count(), 0);
  await button(page, "Table").click();
  assert.match(await downloaded(page, "CSV"), /^\w+,/);
  assert.equal(await button(page, "SVG").count(), 0);
});

test("a damaged link leaves the other tabs alone, and an emptied box is the usual rule", async () => {
  const page = await open("#odds/a.rhai?v=1&rules=eJxLy1Mo");
  await tab(page, "Odds");
  await page.getByText("House rules").click();
  await page.getByLabel("dice", { exact: true }).fill("");
  await settled(page);
  assert.deepEqual(
    [await page.locator(".problem, .stale").count(), await page.locator(".chart").count()],
    [0, 1],
  );
});

test("on a phone a comparison shows every column, and calls no dice money", async () => {
  const page = await open("#odds/3d6?vs=4d6kh3&at-least=15", PHONE);
  await sees(page, "At least 15");
  assert.ok(
    await page
      .locator(".report .scrolls")
      .first()
      .evaluate((box) => box.scrollWidth <= box.clientWidth),
  );
  await visit(page, "#odds/craps?vs=3d6");
  assert.doesNotMatch(await textOf(page, ".report table, .axis"), /money/);
});
