// Students and teachers who have nothing installed.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { button, DATA, downloaded, drop, keys, mudlark, open, PHONE, sees, tab, textOf } from "./browser.js";

const craps = (flags) => mudlark(`play craps --until losses=20 ${flags}`);
const transcript = (name) => readFileSync(join(DATA, `transcripts/${name}.txt`), "utf8");

test("a teacher's form makes a file and a link, which a student and the command line open alike", async () => {
  const page = await open("#assignments/craps?set=win=7");
  await sees(page, "What a win pays: 7 (usually 9)");
  await page.getByText("For teachers").click();
  await page.getByLabel("Title").fill('Spring "B"');
  await page.getByLabel("Hand in seed").fill("5");
  await page.getByLabel("Played until").fill("wins=3");
  await page.locator(".points input").last().fill("2.5");
  const [file, folder] = [await downloaded(page, "Save the file"), mkdtempSync(join(tmpdir(), "term"))];
  assert.match(file, /= 2\.5 /);
  writeFileSync(join(folder, "term.toml"), file);
  await button(page, "Link for students").click();
  const [linked, dropped] = [
    await open(await page.evaluate(() => navigator.clipboard.readText())),
    await open("#assignments/mud"),
  ];
  await drop(dropped, "main", { "term.toml": file });
  for (const student of [linked, dropped]) {
    await sees(student, 'Spring "B", with changed rules');
    assert.equal(
      await downloaded(student, "Download"),
      mudlark("play term.toml --rng glibc --seed 5 --until wins=3", folder),
    );
  }
});

test("an assignment file asks for its rule file, and takes it", async () => {
  const page = await open("#assignments/mud");
  await drop(page, "main", { "term.toml": 'assignment = "craps"\nrules = "own.rhai"\n' });
  await sees(page, "own.rhai` is missing");
  await drop(page, "main", { "own.rhai": readFileSync(join(DATA, "../../src/games/craps.rhai"), "utf8") });
  await sees(page, "The rules are those of own.rhai");
  assert.equal(await downloaded(page, "Download"), craps("--rng glibc --seed 614"));
});

test("a student's run is shown where it first differs, and why", async () => {
  const page = await open("#assignments/craps");
  const right = craps("--rng glibc --seed 614");
  for (const [run, words] of [
    [`$ ./craps\n${right}`, /same, line for line/],
    [
      craps("--rng glibc --seed 1").replace("Seed: 1", "Seed: 614"),
      /your line 3.*Yours 2 and 5.*Expected 4 and 5.*srand\(seed\)` is missing/,
    ],
    [craps("--rng msvc --seed 614"), /dice of rand\(\) on Windows/],
    [right.replace("You win $9", "You win $8"), /Yours You win \$8 Expected You win \$9/],
    [right.replaceAll("The target is", "Your point is"), /your line 4.*only in its wording/],
  ]) {
    await page.getByLabel("Is yours different?").fill(run);
    await page
      .locator(".difference", {
        hasText: new RegExp(words.source.split(".*").at(-1).replaceAll(" ", "\\s*")),
      })
      .waitFor();
    assert.match(await textOf(page, ".difference"), words);
  }
});

test("craps by hand, the seed and the platform outlive Enter, cards and other tabs", async () => {
  const page = await open("#assignments/mud?seed=7");
  await page.getByRole("combobox", { name: "Platform" }).selectOption("msvc");
  await page.getByRole("link", { name: /^Craps/ }).click();
  await button(page, "Play it").click();
  const place = await button(page, "r Roll").boundingBox();
  await keys(page, "r", "Enter");
  await page.getByRole("combobox", { name: "Platform" }).focus();
  await keys(page, "r", "r");
  assert.deepEqual(await button(page, "r Roll").boundingBox(), place);
  await button(page, "Start again").click();
  await button(page, "Undo").click();
  for (const name of ["Odds", "Check", "Assignments"]) await tab(page, name);
  const output = await downloaded(page, "Download");
  assert.equal(output.match(/for a value/g).length, 3);
  assert.ok(craps("--rng msvc --seed 7").startsWith(output));
});

test("a class is added to, shows shared dice, and keeps its accents in a spreadsheet", async () => {
  const page = await open("#check/mud", PHONE);
  const run = mudlark("play mud --seed 9 --until games=3");
  await drop(page, "main", { "Zoë.txt": run, "Ann.txt": run });
  await sees(page, "Same dice as Zoë.txt");
  const late = join(mkdtempSync(join(tmpdir(), "class")), "late.txt");
  writeFileSync(late, "");
  await page.getByLabel("Choose files").setInputFiles(late);
  await sees(page, "The file is empty");
  writeFileSync(late, run);
  await page.getByLabel("Paste").fill(" ");
  await button(page, /^Zoë/).click();
  const verdict = await page.getByRole("heading", { name: "Zoë.txt" }).boundingBox();
  assert.ok(verdict.y >= 0 && verdict.y < 740);
  assert.match(await downloaded(page, "Grade book (CSV)"), /^\ufefffile,.*Ann.*late.txt,unreadable.*Zoë/s);
});

test("a verdict goes when its text does, the seed stays, and the game is told", async () => {
  const page = await open("#check/mud?seed=9");
  await page.getByLabel("Paste").fill(transcript("underscores"));
  await page.locator("h2 .verdict.ok").waitFor();
  await page.getByLabel("Paste").fill(mudlark("play mud-strict --seed 9"));
  assert.equal(await page.locator("h2 .verdict.ok").count(), 0);
  await sees(page, "follows the rules of Stuck in the Mud, strict");
  await button(page, "Check it as that").click();
  await sees(page, "from seed 9");
  await page.getByRole("combobox", { name: "Game" }).selectOption("craps");
  assert.equal(await page.getByLabel("The seed that was used").inputValue(), "9");
  await page.getByLabel("Paste").fill(craps("--seed 9").replace(/^3: \d+/m, "3: 7777"));
  assert.match(await page.locator("tr.fault").first().innerText(), /3: 7777/);
});
