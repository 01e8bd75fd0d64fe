// Links and the browser's storage. What a release wrote must open in every later one, so these samples never change.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { button, open, textOf, visit, sees, writeRules } from "./browser.js";

test("a link of version 1 opens", async () => {
  const rules = "eJxLy1MoLkksKtHQVKhWUK6uVahVSAMJpRaARYqT84tSNYryc3LiS_JLEnM0jDQ1rRXSMvMyizM0NK0VagGxWhT0";
  await sees(await open(`#odds/two.rhai?v=1&rules=${rules}&at-least=11`), "= 1/12");
  const page = await open(
    "#play/mud?v=1&set=dice%3D3&player=Ann&player=Ben&computer=2&end=first-to&to=50&seed=9",
  );
  await button(page, "Roll").click();
  await sees(page, "Roll 1: 1, 3, 1");
  await sees(page, "Ann's turn");
});

test("drafts and games of version 1 open", async () => {
  const first = () => {
    const text = "fn start() { #{} } fn step() { score(die(3)); finish(); }";
    localStorage.setItem(
      "mudlark.drafts",
      JSON.stringify({ version: 1, items: [{ name: "three.rhai", text }] }),
    );
    const game = {
      key: '[{"name":"mud","set":[]},0,false,null]',
      seed: "9",
      turns: [["roll"], [{ enter: "6 6 6 6 2" }]],
    };
    localStorage.setItem("mudlark.games", JSON.stringify({ version: 1, items: [game] }));
  };
  await sees(await open("#edit/three.rhai", { first }), "= 2/3");
  await sees(await open("", { first }), "Score: 34");
});

test("matches of version 1 open whole, at their addresses or from the list", async () => {
  const first = () => {
    const end = '{"kind":"rounds","number":"3"}';
    const items = [
      {
        key: `[{"name":"mud","set":[["dice","1"]]},2,${end},null]`,
        seed: "9",
        turns: [..."6242"].map((enter) => [{ enter }]),
      },
      {
        key: `[{"name":"pig","set":[["target","20"]]},2,${end},null]`,
        seed: "2",
        turns: [[{ enter: "6" }], [{ choose: 1 }, { enter: "2" }, "computer_chooses", { enter: "1" }]],
      },
      {
        key: `[{"name":"chutes-and-ladders","set":[]},2,${end},null]`,
        seed: "1",
        turns: [[{ enter: "1" }], [{ enter: "2" }]],
      },
    ];
    if (!location.hash.includes("match="))
      localStorage["mudlark.games"] = JSON.stringify({ version: 1, items });
  };
  const page = await open("#play/mud?v=1&set=dice%3D1&player=Ann&player=Ben", { first });
  await sees(page, "Ann's turn, round 2");
  await page.reload();
  assert.equal(await textOf(page, ".scoreboard"), "Ann 6 Ben 4");
  await visit(page, "#play/pig?v=1&set=target%3D20&computer=2");
  await sees(page, "loses the turn's 2 points");
  assert.equal(await textOf(page, ".scoreboard"), "Player 1 6 Robot 2 0");
  await page.getByText("Your other games").click();
  await page.getByRole("link", { name: "Chutes and Ladders" }).click();
  await page.getByRole("img", { name: "You on 40" }).waitFor();
});

test("Back and Forward retrace the steps", async () => {
  const page = await open("#play/craps");
  await page.getByRole("link", { name: "Odds" }).click();
  await button(page, "Table").click();
  await page.goBack();
  await page.locator(".chart").waitFor();
  await page.goBack();
  await button(page, "Roll").waitFor();
  await page.goForward();
  await sees(page, "-1297/1980");
});

const bomb = deflateSync(" ".repeat(50e6)).toString("base64url");
for (const [address, words] of [
  ["#play/mud?v=2", "later version"],
  ["#nowhere", "damaged"],
  ["#play/%E2%82", "damaged"],
  ["#edit/a.rhai?v=1&rules=eJxLy1Mo", "cut short"],
  [`#edit/a.rhai?v=1&rules=${bomb}`, "limit of 1 MB"],
  [`#odds/${"1+".repeat(150_000)}1`, "too long"],
  ["#odds/craps?v=1&until=up%3", "damaged at"],
  ["#odds/craps?v=1&amp;until=up%3D5", "has become &amp;"],
  ["#edit/a.rhai?v=1&rules=", "cannot be read"],
  [
    `#play/mud?seed=1&moves=${deflateSync('{"start":7,"steps":[[null]]}').toString("base64url")}`,
    "its moves cannot",
  ],
  ["#play/monopoly", "Unknown game"],
  ["#play/mud?set=dice=many", "whole number"],
]) {
  test(`a bad link says: ${words}`, async () => {
    await (await open(address)).getByRole("alert").filter({ hasText: words }).waitFor();
  });
}

test("storage that is full or blocked is reported, and play goes on", async () => {
  const refuse = `() => { throw new DOMException("refused"); }`;
  const full = `Storage.prototype.setItem = ${refuse}`;
  const blocked = `Object.defineProperty(window, "localStorage", { get: ${refuse} })`;
  for (const first of [full, blocked]) {
    const page = await open("", { first });
    await button(page, "Roll").click();
    await sees(page, "storage is full or blocked");
    await sees(page, "Roll 1:");
  }
});

test("drafts that are damaged, or from a later version, are not written over", async () => {
  for (const [stored, words] of [
    ["{cut", "damaged"],
    ['{"version":2}', "later version"],
  ]) {
    const page = await open("#edit/", {
      first: `localStorage.setItem("mudlark.drafts", ${JSON.stringify(stored)})`,
    });
    await sees(page, words);
    await writeRules(page, "// New.");
    assert.ok((await page.evaluate(() => Object.values(localStorage))).includes(stored));
  }
});
