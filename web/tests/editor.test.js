// Writing a game of one's own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, copiedLink, downloaded, drop, open, sees, writeRules } from "./browser.js";

const RULES = "// Deux dés.\nfn start() { #{} }\nfn step() { score(roll_total(2)); finish(); }\n";

test("a game is solved as it is typed, played, kept, saved and shared", async () => {
  const page = await open("#edit/");
  await writeRules(page, RULES);
  await sees(page, "= 35/6");
  await button(page, "Play it").click();
  await button(page, "Roll").click();
  await sees(page, "Your final score");
  await page.reload();
  await sees(page, "= 35/6");
  assert.equal(await downloaded(page, "Save"), RULES);
  await sees(await open(await copiedLink(page)), "= 35/6");
});

test("an address with no game opens the starter", async () => {
  const page = await open("#edit");
  await sees(page, "Std dev");
  assert.doesNotMatch(await page.locator("main").innerText(), /no draft|From the link/);
});

test("a mistake is marked on its line, and calls are completed", async () => {
  const page = await open("#edit/");
  await writeRules(page, RULES.replace("finish", "finnish"));
  await sees(page, /Line 3:.*finnish/);
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "finnish");
  await page.keyboard.type("roll_t");
  await page.getByRole("option", { name: /roll_total/ }).waitFor();
});

test("a number is not completed, a drop makes a new draft, and a draft says if it is in no file", async () => {
  const first = () => (navigator.storage.persist = async () => (window.isPersistent = true));
  const page = await open("#edit/farkle", { first });
  await page.getByText("10000").dblclick();
  await page.keyboard.type("10", { delay: 50 });
  // A completion is accepted only once it has been on show for a moment.
  await page.waitForTimeout(400);
  await page.keyboard.press("Enter");
  const chosen = () => page.locator(".file-bar option:checked").innerText();
  assert.equal(await chosen(), "Draft: farkle.rhai (in no file)");
  const edited = await downloaded(page, "Save");
  assert.match(edited, /limit: 10\s*\n/);
  page.on("dialog", (dialog) => dialog.accept("farkle"));
  await button(page, "Rename").click();
  assert.deepEqual(
    [await chosen(), await page.evaluate(() => window.isPersistent)],
    ["Draft: farkle.rhai", true],
  );
  await drop(page, ".cm-content", { "two.rhai": RULES });
  await sees(page, "= 35/6");
  await page.getByRole("combobox", { name: "File" }).selectOption("farkle.rhai");
  await button(page, "Delete").click();
  await button(page, "Undo").click();
  assert.equal(await downloaded(page, "Save"), edited);
});

test("a file that Notepad saved opens, and replaces no draft", async () => {
  const page = await open("#edit/");
  await writeRules(page, "// Mine.");
  const buffer = Buffer.from(`\ufeff${RULES.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.getByLabel("Open").setInputFiles({ name: "my-game.rhai", mimeType: "text/plain", buffer });
  await sees(page, "= 35/6");
  await page.getByRole("combobox", { name: "File" }).selectOption("my-game.rhai");
  await sees(page, "// Mine.");
});
