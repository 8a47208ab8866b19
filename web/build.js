// Builds the playground as one file, dist/index.html.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const STACK_BYTES = 16 << 20;

/** @returns {Buffer} */
function engine() {
  const what = ["--lib", "--crate-type=cdylib", "--no-default-features", "--features=protocol"];
  const how = ["--locked", "--profile=web", `--target=${TARGET}`, "--message-format=json-render-diagnostics"];
  const command = ["rustc", ...what, ...how, "--", `-Clink-arg=-zstack-size=${STACK_BYTES}`];
  const messages = execFileSync("cargo", command, {
    cwd: "..",
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  const built = messages
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  return readFileSync(built.findLast((name) => name.endsWith(".wasm")));
}

/**
 * @param {string} entry
 * @returns {string}
 */
function bundle(entry) {
  return buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false }).outputFiles[0]?.text ?? "";
}

/**
 * @param {string} page
 * @param {string} tag
 * @param {string} replacement
 * @returns {string}
 */
function inline(page, tag, replacement) {
  if (!page.includes(tag)) throw new Error(`index.html has no ${tag}`);
  return page.replace(tag, () => replacement);
}

const main = bundle("playground/main.js");
const digest = createHash("sha256").update(main).digest("base64");
const policy = `default-src 'none'; script-src 'sha256-${digest}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:`;
const head = `<meta http-equiv="Content-Security-Policy" content="${policy}" /><style>${bundle("page/page.css")}</style>`;
const scripts = [
  `<!-- The editor is CodeMirror.\n${readFileSync("node_modules/@codemirror/view/LICENSE", "utf8")}-->`,
  `<!-- The engine is unpacked by brotli.js, © Devon Govett (MIT) and Google Inc. (Apache-2.0). -->`,
  `<script type="application/json" id="enclosed"></script>`,
  `<script type="text/plain" id="worker">${bundle("playground/worker.js")}</script>`,
  `<script type="text/plain" id="engine">${brotliCompressSync(engine()).toString("base64")}</script>`,
  `<script type="module">${main}</script>`,
];
const styled = inline(readFileSync("page/index.html", "utf8"), `<link rel="stylesheet" href="page.css" />`, head);
const page = inline(styled, `<script type="module" src="served.js"></script>`, scripts.join("\n"));

mkdirSync("dist", { recursive: true });
writeFileSync("dist/index.html", page);
console.log(`dist/index.html: ${(gzipSync(page).length / 1e6).toFixed(2)} MB compressed`);
