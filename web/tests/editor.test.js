// Writing a game of one's own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, copiedLink, downloaded, open, sees, writeRules } from "./browser.js";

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

test("a file that Notepad saved opens, and replaces no draft", async () => {
  const page = await open("#edit/");
  await writeRules(page, "// Mine.");
  const buffer = Buffer.from(`\ufeff${RULES.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.getByLabel("Open").setInputFiles({ name: "my-game.rhai", mimeType: "text/plain", buffer });
  await sees(page, "= 35/6");
  await page.getByRole("combobox", { name: "File" }).selectOption("my-game.rhai");
  await sees(page, "// Mine.");
});
