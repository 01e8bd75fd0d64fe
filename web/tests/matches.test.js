// A match is never lost, and points stay with their players.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  copiedLink,
  downloaded,
  keys,
  mudlark,
  open,
  PAGE,
  sees,
  settled,
  tab,
  textOf,
  visit,
} from "./browser.js";

const THREE = "#play/mud?set=dice=1&real=1&player=Ann&player=Ben&player=Cy";
const scores = (page) => textOf(page, ".scoreboard");

/** With one die, each face is a roll, and a 2 ends the turn. */
function rollEach(page, faces) {
  return keys(page, ...[...faces].flatMap((face) => [face, "Enter"]), "Escape");
}

test("Undo takes half a roll first, Redo brings a roll back, and a new game has no half", async () => {
  const page = await open("#play/mud?real=1");
  const box = page.getByLabel("tap or type");
  await keys(page, ..."64431", "Enter", "Escape");
  for (const face of "361") await button(page, `I rolled a ${face}`).click();
  await button(page, "Backspace").click();
  await page.reload();
  assert.equal(await box.inputValue(), "3 6");
  await keys(page, "u");
  assert.deepEqual([await box.inputValue(), await textOf(page, ".facts dd")], ["", "18"]);
  await keys(page, "u", "y", "1");
  assert.equal(await textOf(page, ".facts dd"), "18");
  await button(page, "New game").click();
  await settled(page);
  assert.equal(await box.inputValue(), "");
});

test("New game is undone and redone, and a link's seed keeps its dice", async () => {
  const page = await open("#play/mud?seed=9");
  await keys(page, "Space");
  const first = await textOf(page, ".stage");
  await button(page, "New game").click();
  await keys(page, "u");
  assert.equal(await textOf(page, ".stage"), first);
  await keys(page, "y");
  assert.equal(await textOf(page, ".facts dd"), "0");
  await visit(page, "#play/mud?seed=9");
  await keys(page, "Space");
  assert.equal(await textOf(page, ".stage"), first);
});

test("points stay with their players, and each change can be undone", async () => {
  const page = await open(THREE);
  await rollEach(page, "6621242");
  await button(page, "Remove seat 1").click();
  assert.equal(await scores(page), "Ben 1 Cy 4");
  await button(page, "Remove seat 2").click();
  await button(page, "Add a player").click();
  await page.getByRole("textbox", { name: "Seat 2" }).fill("Di");
  assert.equal(await scores(page), "Ben 1 Di 0");
  await keys(page, "Enter", "u");
  assert.equal(await scores(page), "Ann 12 Ben 1 Cy 4");
});

test("the target is raised in mid-match, or after its end, and other house rules keep the totals", async () => {
  const page = await open(`${THREE}&end=first-to&to=20`);
  await rollEach(page, "6623");
  await page.getByLabel("Score", { exact: true }).fill("");
  await page.keyboard.type("15");
  await keys(page, "Enter");
  await rollEach(page, "62232");
  await sees(page, "Ann wins!");
  await page.getByLabel("Score", { exact: true }).fill("150");
  await page.getByLabel("dice", { exact: true }).fill("2");
  await sees(page, "Roll 2 dice");
  assert.match(await textOf(page, ".felt"), /Ann 15 Ben 9 Cy 0 Ben's turn, round 2, to 150/);
});

test("a match outlives the other screens, the logo, another's link, and a second tab", async () => {
  const page = await open(THREE);
  await rollEach(page, "62");
  for (const name of ["Odds", "Your game", "Check", "Assignments", "Play"]) await tab(page, name);
  assert.equal(await scores(page), "Ann 6 Ben 0 Cy 0");
  const second = await page.context().newPage();
  await second.goto(PAGE + THREE.replace("Ann", "Di"));
  await sees(second, "Di's turn");
  await rollEach(second, "42");
  assert.equal(await scores(second), "Di 4 Ben 0 Cy 0");
  await page.bringToFront();
  await rollEach(page, "32");
  await page.getByRole("link", { name: "mudlark" }).click();
  await page.getByText("Your other games").click();
  await sees(page, "Di 4, Ben 0, Cy 0");
  await page.getByRole("link", { name: "Go on with Stuck in the Mud: Ann 6, Ben 3" }).click();
  const friend = await open(await copiedLink(page));
  await sees(friend, "Cy's turn");
  assert.equal(await scores(friend), "Ann 6 Ben 3 Cy 0");
});

test("the computer plays a game that is too large to solve, and says how", async () => {
  const page = await open("#play/pig?set=target=5000&computer=1&seed=2");
  await page.getByText("the computer chooses at random").waitFor({ timeout: 120_000 });
  await sees(page, "Player 2's turn");
});

for (const seed of [1, 2]) {
  test(`random walk ${seed} loses no move, and its figures are the command line's`, async () => {
    let state = seed;
    const pick = (items) => items[(state = (state * 48271) % 2147483647) % items.length];
    const page = await open(`${THREE}&to=99`);
    // The model: each player's points, and who is up. A move is a whole turn.
    const players = ["Ann", "Ben", "Cy"].map((name) => ({ name, total: 0 }));
    let [up, joined] = [0, 0];
    const turn = async () => {
      const face = pick([1, 3, 4, 6]);
      await rollEach(page, `${face}2`);
      players[up].total += face;
      up = (up + 1) % players.length;
    };
    const steps = [
      turn,
      turn,
      () => keys(page, "u", "y"),
      () => page.reload(),
      async () => {
        await button(page, "Add a player").click();
        players.push({ name: `New${++joined}`, total: 0 });
        await page.getByRole("textbox", { name: `Seat ${players.length}` }).fill(players.at(-1).name);
        await keys(page, "Enter");
        await turn();
      },
      async () => {
        if (players.length < 3) return;
        const seat = pick([...players.keys()]);
        await button(page, `Remove seat ${seat + 1}`).click();
        players.splice(seat, 1);
        up = (up - Number(seat < up)) % players.length;
        await turn();
      },
      async () => {
        await tab(page, pick(["Your game", "Assignments", "Check"]));
        await pick([() => page.goBack(), () => tab(page, "Play")])();
      },
      async () => {
        await pick([button(page, "New game"), page.getByRole("link", { name: "mudlark" })]).click();
        await page.goBack();
      },
      async () => {
        await tab(page, "Odds");
        const least = pick(["3", "7", "12"]);
        // The fold opens by itself once it is in use, so it must be drawn before it is looked at.
        const fold = page.getByText("Ask for more");
        await fold.waitFor();
        if (!(await page.getByLabel("Chance of at least").isVisible())) await fold.click();
        await page.getByLabel("Chance of at least").fill(least);
        await settled(page);
        assert.deepEqual(
          JSON.parse(await downloaded(page, "JSON")),
          JSON.parse(mudlark(`odds mud --set dice=1 --at-least ${least} --json`)),
        );
        await pick([() => page.goBack(), () => tab(page, "Play")])();
      },
    ];
    await turn();
    for (let step = 0; step < 40; step++) {
      await pick(steps)();
      await sees(page, `${players[up].name}'s turn`);
      assert.equal(await scores(page), players.map(({ name, total }) => `${name} ${total}`).join(" "));
    }
  });
}
