// The page under `nugara serve`, played by clicks.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Player, scratchFolder, serve } from "./browser.js";

/** A page on which people play both sides. */
async function twoPeople(t, game, settings) {
  const player = await Player.at(t, (await serve(t, game)).address, settings);
  await player.seat(2, "human");
  return player;
}

function saved(t, text) {
  const file = join(scratchFolder(t), "mine.lud");
  writeFileSync(file, text);
  return file;
}

const TIC_TAC_TOE = readFileSync("../games/tic_tac_toe.lud", "utf8");

test("a whole game of Dala", async (t) => {
  const player = await twoPeople(t, "dala");
  assert.match(await player.playOut(), /Player [12] wins/);
});

test("a whole game of Tap Urdy, with its sowing told", async (t) => {
  const player = await twoPeople(t, "tap_urdy");
  assert.match(await player.playOut(), /wins|drawn/);
  assert.match(await player.text("history"), /sows 4 from/);
});

test("a promotion in Chess, after moves by drag and by click", async (t) => {
  const player = await twoPeople(t, "chess", { reducedMotion: "no-preference" });
  await player.site("a2").dragTo(player.site("a4"));
  await player.click(
    "b7",
    "b5",
    "a4",
    "b5",
    "a7",
    "a6",
    "b5",
    "a6",
    "h7",
    "h6",
    "a6",
    "a7",
    "h6",
    "h5",
    "a7",
    "b8",
    "b8",
  );
  assert.equal(await player.page.locator("#chooser img").count(), 4);
  await player.press("b8=knight");
  await player.settle();
  assert.equal(await player.holds("b8"), "b8: Knight of Player 1");
});

test("a swap in Hex, on a board chosen in the options", async (t) => {
  const player = await twoPeople(t, "hex");
  await player.unfold("Options");
  await player.page.getByLabel("Board Size").selectOption("5x5");
  await player.settle();
  assert.equal(await player.page.locator("[data-site]").count(), 25);
  await player.click("c3");
  await player.seat(1, "human");
  await player.press("swap");
  await player.sees("history", "Player 2 plays swap");
});

test("Ur against the computer", async (t) => {
  const player = await Player.at(t, (await serve(t, "royal_game_of_ur")).address);
  await player.seat(2, "random");
  await player.click("hand1");
  const target = await player.page.locator(".offered").getAttribute("data-site");
  await player.click(target);
  assert.match(await player.holds("hand1"), /6 × Disc/);
  assert.match(await player.text("history"), new RegExp(`Player 1, with \\[.*plays ${target}`));
});

test("a game of stacks offers each height that may move", async (t) => {
  const game = `(game "Towers" (players 2) (equipment {(board (rectangle 1 3)) (piece "Disc" Each)})
    (rules (start (place Stack items:{"Disc1" "Disc2" "Disc1"} 0))
      (play (forEach Value min:1 max:(size Stack at:0) (move (from 0) (to (sites Empty)) count:(value) stack:True)))
      (end (if (is Empty 0) (result Mover Win)))))`;
  const player = await twoPeople(t, saved(t, game));
  await player.click("a1", "c1");
  await player.page.locator("#chooser button", { hasText: "count2" }).click();
  await player.settle();
  assert.deepEqual(
    [await player.holds("a1"), (await player.holds("c1")).split(", on ").length],
    ["a1: Disc of Player 1", 2],
  );
});

test("a saved edit takes effect, and a mistake keeps the last good game", async (t) => {
  const file = saved(t, TIC_TAC_TOE);
  const player = await twoPeople(t, file);
  await player.click("a1", "c3", "a2");
  writeFileSync(file, TIC_TAC_TOE.replace("Line", "Lin"));
  await player.sees("fault", "did you mean");
  assert.match(await player.holds("a2"), /Cross/);
  writeFileSync(file, TIC_TAC_TOE.replace("Line 3", "Line 2"));
  await player.sees("status", "Player 1 wins");
  assert.ok(await player.page.locator("#fault").isHidden());
});

test("an illegal click is explained, and a region is lit", async (t) => {
  const player = await twoPeople(t, "dala");
  await player.click("a1");
  assert.match(await player.text("answer"), /dala\.lud:\d+[^]*\(sites Centre\)/);
  await player.unfold("Ask the rules");
  await player.page.getByLabel("An expression").fill("(sites Top)");
  await player.press("Evaluate");
  await player.sees("answer", "6 sites");
  assert.equal(await player.page.locator(".lit").count(), 6);
});

test("a game outlasts a reload and a restart, and its record opens", async (t) => {
  const { server, address } = await serve(t, "tic_tac_toe");
  const player = await Player.at(t, address);
  await player.seat(2, "human");
  await player.click("a1", "b2");
  await player.page.reload();
  await player.sees("told", "plays b2");
  server.kill();
  await once(server, "exit");
  await player.sees("fault", "does not answer");
  await serve(t, "tic_tac_toe", new URL(address).port);
  await player.page.locator("#fault").waitFor({ state: "hidden" });
  await player.click("c3");
  const [download] = await Promise.all([player.page.waitForEvent("download"), player.press("Save record")]);
  await player.press("Undo");
  await player.sees("told", "plays b2");
  const [chooser] = await Promise.all([player.page.waitForEvent("filechooser"), player.press("Open record")]);
  await chooser.setFiles(await download.path());
  await player.sees("told", "plays c3");
  await player.press("Back");
  await player.sees("status", "after move 2 of 3");
  assert.equal(await player.holds("c3"), "c3: empty");
});

test("the keyboard alone makes a move", async (t) => {
  const player = await twoPeople(t, "tic_tac_toe");
  await player.page.getByRole("link", { name: "Catalogue" }).focus();
  for (const key of ["Tab", "ArrowUp", "ArrowRight", "Enter"]) await player.page.keyboard.press(key);
  await player.sees("told", "plays b2");
});

test("on a phone, a game is found in the gallery and played by touch", async (t) => {
  const settings = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
  const player = await Player.at(t, (await serve(t, "../games")).address, settings);
  await player.page.getByLabel("Search").fill("sudan");
  await player.sees("found", /^1 of/);
  await player.page.locator("#games a").tap();
  await player.settle();
  await player.site("c3").tap();
  await player.sees("history", "Player 2 plays");
  assert.equal(await player.page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a description's text stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const player = await twoPeople(
    t,
    saved(t, TIC_TAC_TOE.replace('Tic-Tac-Toe"', `${markup}"`).replace('(description "', `(description "${markup}`)),
  );
  assert.equal(await player.text("name"), markup);
  assert.ok((await player.text("rules")).includes(markup));
  assert.equal(await player.page.locator("img").count(), 0);
});
