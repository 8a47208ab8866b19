// Times random playouts in the playground's own worker: `node benchmark.js FILE.lud…`, after a build.

import { readFileSync } from "node:fs";

import { chromium } from "playwright-core";

import { findChromium } from "./chromium.js";

/**
 * Runs in the page. Gives the moves a second in the median of five windows.
 * @param {string} text
 * @returns {Promise<number>}
 */
async function measure(text) {
  const [script = "", packed = ""] = ["worker", "engine"].map((id) => document.getElementById(id)?.textContent);
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const unpacked = new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip")));
  const worker = new Worker(URL.createObjectURL(new Blob([script])));
  worker.postMessage(await WebAssembly.compile(await unpacked.arrayBuffer()));
  /** @type {(request: object) => Promise<{ moves: number }>} */
  const ask = (request) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(JSON.parse(data));
      worker.postMessage(JSON.stringify(request));
    });
  await ask({ op: "load", text });
  await ask({ op: "start" });
  const rates = [];
  while (rates.length < 5) {
    let [start, moves] = [performance.now(), 0];
    while (performance.now() - start < 1000) moves += (await ask({ op: "playouts", count: 500 })).moves;
    rates.push((1000 * moves) / (performance.now() - start));
  }
  return rates.sort((a, b) => a - b)[2] ?? 0;
}

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage();
await page.goto(new URL("dist/index.html", import.meta.url).href);
for (const file of process.argv.slice(2)) {
  console.log(
    `${file}: ${Math.round(await page.evaluate(measure, readFileSync(file, "utf8"))).toLocaleString("en")} moves a second`,
  );
}
await browser.close();
