// The catalogue, as static files and under `nugara serve`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Player, program, scratchFolder, serve } from "./browser.js";

test("the index filters, a game steps through on a phone, and it can be played", async (t) => {
  const out = scratchFolder(t);
  execFileSync(program, ["site", "../games", "--out", out, "--playground", "dist/index.html"]);
  const player = await Player.at(t, pathToFileURL(join(out, "index.html")).href, {
    viewport: { width: 360, height: 700 },
  });
  const { page } = player;
  const shown = () => page.locator("#games li:visible a").allTextContents();
  await page.getByRole("searchbox").fill("NUGARA baggara");
  assert.deepEqual(await shown(), ["Dala"]);
  await page.locator('[data-value="Turkmenistan"]').dispatchEvent("click");
  assert.deepEqual(await shown(), ["Tap Urdy"]);
  await page.getByRole("link", { name: "Tap Urdy" }).click();
  await player.press("Next");
  await player.sees("sample", "Move 1. Player 1 plays");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.locator('#play[href*="text="]').click();
  await player.sees("name", "Tap Urdy");
});

test("the served page leads to the catalogue, and back to play", async (t) => {
  const player = await Player.at(t, (await serve(t, "../games")).address);
  for (const name of ["Catalogue", "Dala", "Measure its balance", "Play"]) {
    await player.page.getByRole("link", { name, exact: true }).click();
  }
  await player.sees("status", "to move");
});
