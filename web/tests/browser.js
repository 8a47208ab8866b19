// A headless Chromium, a server to point it at, and the gestures of a player.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import assert from "node:assert/strict";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { findChromium } from "../chromium.js";

export const program = process.env.NUGARA ?? "../target/release/nugara";
const browser = await chromium.launch({ executablePath: findChromium() });
after(() => browser.close());

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "nugara-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function serve(test, path, port = 0) {
  const server = spawn(program, ["serve", path, "--port", port], { stdio: ["ignore", "pipe", "inherit"] });
  test.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return { server, address: String(line).match(/http:\S+/)[0] };
}

export class Player {
  /** The test fails if the page throws, or breaks its own policy. */
  static async at(test, address, settings = {}) {
    const context = await browser.newContext({
      reducedMotion: "reduce",
      viewport: { width: 1400, height: 900 },
      ...settings,
    });
    const player = Object.assign(new Player(), { page: await context.newPage() });
    const errors = [];
    player.page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    player.page.on("pageerror", (error) => errors.push(error));
    player.page.on("console", (message) => /Content Security/.test(message.text()) && errors.push(message.text()));
    test.after(() => context.close().then(() => assert.deepEqual(errors, [])));
    await player.page.goto(address);
    return player;
  }

  async settle() {
    await this.page.locator('#table[aria-busy="false"]').waitFor();
  }

  site(name) {
    return this.page.locator(`[data-site="${name}"]`);
  }

  async click(...sites) {
    for (const name of sites) {
      await this.settle();
      await this.site(name).click();
    }
    await this.settle();
  }

  async press(label) {
    await this.page.getByRole("button", { name: label, exact: true }).first().click();
  }

  async unfold(heading) {
    await this.page.locator("summary", { hasText: heading }).first().click();
  }

  async seat(player, agent) {
    await this.settle();
    await this.page
      .locator("#seats select")
      .nth(player - 1)
      .selectOption(agent);
    await this.settle();
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  async sees(id, text) {
    await this.page.locator(`#${id}`, { hasText: text }).waitFor();
  }

  /** What stands on a site, in words. */
  holds(name) {
    return this.site(name).locator("title").textContent();
  }

  /** Clicks marked sites at random (MINSTD) until the game ends. */
  async playOut() {
    let seed = 15;
    for (let click = 0; click < 2000; click += 1) {
      seed = (seed * 48271) % 2147483647;
      await this.settle();
      if (!(await this.text("status")).includes("to move")) return this.text("status");
      const marked = this.page.locator(".offered");
      const box = await marked.nth(seed % (await marked.count())).boundingBox();
      await this.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    }
    assert.fail("the game does not end");
  }
}
