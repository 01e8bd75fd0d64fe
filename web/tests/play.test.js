// Playing, by touch and by key.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, copiedLink, mudlark, open, PHONE, sees } from "./browser.js";

function fact(page, label) {
  return page.locator(".facts div", { hasText: label }).locator("dd").innerText();
}

/** Waits until the table has changed. */
async function move(page, act) {
  const before = await page.locator(".felt").innerHTML();
  await act();
  await page.waitForFunction((old) => document.querySelector(".felt").innerHTML !== old, before);
}

test("it opens on Stuck in the Mud, ready to roll", async () => {
  const page = await open("", PHONE);
  await button(page, "Roll").tap();
  await sees(page, "Roll 1:");
  assert.equal(await page.getByRole("heading").innerText(), "Stuck in the Mud");
});

test("a seed has the command line's dice, through undo, a reload and a link", async () => {
  const events = mudlark("play mud --seed 9 --json").trim().split("\n").map(JSON.parse);
  const page = await open("#play/mud?seed=9");
  await button(page, "Roll").waitFor();
  for (let roll = 1; roll <= events.at(-1).rolls; roll++)
    await move(page, () => page.keyboard.press("Space"));
  await button(page, "Play again").waitFor();
  assert.equal(await page.locator(".die.stuck").count(), 5);
  await page.keyboard.press("u");
  await button(page, "Roll").waitFor();
  await page.reload();
  await move(page, () => button(page, "Roll").click());
  await sees(page, `Your final score: ${events.at(-1).score}`);
  const friend = await open(await copiedLink(page));
  await button(friend, "Roll").click();
  await sees(friend, `Roll 1: ${events[1].faces.join(", ")}`);
});

test("real dice keep a match's score, and a slip is asked for again", async () => {
  const page = await open("#play/mud-strict?player=Ann&player=Ben&to=1&real=1&set=dice=2", PHONE);
  await page.getByLabel("tap or type").fill("6 9");
  await page.keyboard.press("Enter");
  await page.locator(".felt [role=alert]").waitFor();
  for (const [first, second] of ["64", "25", "13", "22"]) {
    await button(page, `I rolled a ${first}`).tap();
    await button(page, `I rolled a ${second}`).tap();
    await sees(page, new RegExp(`Roll \\d: ${first}.*${second}`));
  }
  await sees(page, "Ann wins!");
  assert.match(await page.getByLabel("Scoreboard").first().innerText(), /Ann\s+10\s+Ben\s+4/);
});

test("tiles are shut by tapping them", async () => {
  const page = await open("#play/shut-the-box?real=1", PHONE);
  await page.getByLabel("tap or type").fill("3 4");
  await page.keyboard.press("Enter");
  await button(page, "Tile 2").tap();
  assert.equal(await button(page, "Tile 6").getAttribute("aria-disabled"), "true");
  await button(page, "Tile 5").tap();
  await move(page, () => button(page, /^Take/).tap());
  assert.deepEqual(await page.locator(".tile").allInnerTexts(), ["1", "", "3", "4", "", "6", "7", "8", "9"]);
});

test("dice are kept by tapping them", async () => {
  const page = await open("#play/farkle?real=1", PHONE);
  await page.getByLabel("tap or type").fill("1 5 2 2 3 6");
  await page.keyboard.press("Enter");
  await button(page, "Die showing 1").tap();
  await button(page, "Die showing 5").tap();
  await button(page, /^Take/).tap();
  await button(page, /^bank/i).waitFor();
  assert.equal(await fact(page, "Turn"), "150");
});

test("the computer takes its turn, and hints give each choice's worth", async () => {
  const page = await open("#play/pig?set=target=20&computer=2&hints=1&real=1");
  await button(page, "I rolled a 6").click();
  await button(page, /^roll.*to win \(best\)/i).waitFor();
  await button(page, /^hold/i).click();
  await button(page, "The computer is playing").waitFor();
  await sees(page, /Player 1's turn|Robot 2 wins/);
  assert.match(await page.getByLabel("Scoreboard").first().innerText(), /Player 1\s+6/);
});

test("every game can be played", async () => {
  const page = await open("");
  for (const { name, title } of JSON.parse(mudlark("games --json"))) {
    await page.getByRole("combobox", { name: "Game" }).selectOption(name);
    await page.getByRole("heading", { name: title, exact: true }).waitFor();
    await button(page, "Roll").click();
    await sees(page, "Roll 1:");
  }
});
