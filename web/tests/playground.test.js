// The built playground, opened from disk with no network.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { Player, scratchFolder } from "./browser.js";

const PAGE = pathToFileURL("dist/index.html").href;
const TIC_TAC_TOE = readFileSync("../games/tic_tac_toe.lud", "utf8");

async function editing(t) {
  const player = await Player.at(t, `${PAGE}#game=tic_tac_toe`, { offline: true });
  await player.seat(2, "human");
  await player.press("Edit");
  return player;
}

async function rewrite(player, text) {
  await player.page.locator(".cm-content").focus();
  await player.page.keyboard.press("ControlOrMeta+a");
  await player.page.keyboard.insertText(text);
}

test("it is at most 2.5 MB compressed", () => {
  assert.ok(gzipSync(readFileSync("dist/index.html")).length <= 2.5e6);
});

test("the editor marks a mistake, mends it, and the new rule takes effect", async (t) => {
  const player = await editing(t);
  await player.click("a1", "c3", "a2");
  await rewrite(player, TIC_TAC_TOE.replace("Line 3", "Lin 2"));
  await player.page.locator(".cm-lintRange-error").hover();
  await player.page.locator(".cm-diagnosticAction").click();
  await player.sees("status", "Player 1 wins");
  await player.page.reload();
  await player.sees("status", "Player 1 wins");
});

test("the editor completes, explains and formats", async (t) => {
  const player = await editing(t);
  await player.page.locator(".ludeme", { hasText: "Line" }).first().hover();
  await player.page.locator(".manual", { hasText: "(is Line" }).waitFor();
  await rewrite(
    player,
    '(game "T" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)}) (rules (play (move Add (to (sites Em',
  );
  await player.page.keyboard.type("p");
  await player.page.getByRole("option", { name: /^Empty/ }).click();
  await player.page.keyboard.insertText(")))) (end (if (is Full) (result Mover Win)))))");
  await player.press("Format");
  await player.page.locator(".cm-line", { hasText: /^ {4}\(players 2\)$/ }).waitFor();
  await player.sees("name", /^T$/);
});

test("a dropped file in UTF-16 is played, studied and shared as a link", async (t) => {
  const player = await Player.at(t, PAGE, { offline: true });
  await player.page.locator("#games img[src]").first().waitFor();
  const bytes = [...Buffer.from(`\ufeff${TIC_TAC_TOE.replace('"Tic-Tac-Toe"', '"Trois é"')}`, "utf16le")];
  await player.page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "mine.lud"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, bytes);
  await player.sees("name", "Trois é");
  await player.unfold("Balance");
  await player.press("1,000 random games");
  await player.sees("study", "Player 1 wins");
  await player.press("Copy link");
  await player.sees("answer", "file:");
  const colleague = await Player.at(t, (await player.text("answer")).split("\n").at(-1), { offline: true });
  await colleague.sees("name", "Trois é");
});

test("a downloaded game opens from disk, and the computer plays", async (t) => {
  const [player, file] = [await editing(t), join(scratchFolder(t), "sent.html")];
  await rewrite(player, `// </script><!--\n${TIC_TAC_TOE.replace("square 3", "square 4")}`);
  await player.site("d4").waitFor();
  const [download] = await Promise.all([player.page.waitForEvent("download"), player.press("Download")]);
  await download.saveAs(file);
  const colleague = await Player.at(t, pathToFileURL(file).href, { offline: true });
  await colleague.click("d4");
  await colleague.sees("history", "Player 2 plays");
});
