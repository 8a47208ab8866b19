// The page with no server. The engine is WebAssembly inside it, so a copy of the page is a whole game.

import { decompress } from "brotli/decompress";

import { follow } from "../page/app.js";
import { Store, byId, download, element, pickFile, say } from "../page/dom.js";
import { engineOver, readText } from "../page/protocol.js";
import { Table } from "../page/table.js";
import { Editor } from "./editor.js";
import { fromBase64, pack, unpack } from "./packing.js";

/** @import { Engine, Entry, Source } from "../page/protocol.js" */

const FILE_BYTES = 2 ** 20;

// Taken before anything is shown, for the copies that are downloaded.
const blank = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const drafts = new Store("localStorage");
const script = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));
const module = WebAssembly.compile(new Uint8Array(decompress(fromBase64(byId("engine").textContent))));

/**
 * Its worker starts with its first request.
 * @returns {Engine}
 */
function connect() {
  /** @type {Worker | undefined} */
  let started;
  return engineOver(async (request) => {
    const worker = started ?? new Worker(script);
    if (!started) worker.postMessage(await module);
    started = worker;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => reject(new Error("This browser cannot run the engine."));
      worker.postMessage(request);
    });
  });
}

const librarian = connect();
const table = new Table(connect(), connect());
/** @type {{ file: string, text: string, draft: string } | undefined} The description as it came, and where its edits are kept. */
let original;

const editor = new Editor(byId("editor"), librarian, (text) => {
  if (!original) return;
  drafts.set(original.draft, text === original.text ? undefined : text);
  showTools();
  table.reload({ file: original.file, text });
});

/**
 * The description as it is in the editor, with the options that are being played.
 * @returns {Source}
 */
function current() {
  return { file: original?.file ?? "game.lud", text: editor.text, options: table.source?.options };
}

/** @param {string} extension */
function fileName(extension) {
  return `${current().file.replace(/\.lud$/i, "")}.${extension}`;
}

/**
 * @param {Source} source
 * @returns {Promise<string>}
 */
async function addressOf({ file, text = "", options = [] }) {
  return `#${new URLSearchParams([["game", file], ...options.map((option) => ["option", option]), ["text", await pack(text)]])}`;
}

async function share() {
  const link = new URL(await addressOf(current()), location.href).href;
  const isCopied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  const reach = location.protocol === "file:" ? "\nIt works only on this computer, so send a download instead." : "";
  say(
    "answer",
    `${isCopied ? "This link has been copied." : "Copy this link."} It holds the whole description.${reach}\n${link}`,
  );
}

function downloadPage() {
  const copy = /** @type {HTMLElement} */ (blank.cloneNode(true));
  // With no `<`, nothing in the text can end its element.
  copy.querySelector("#enclosed")?.replaceChildren(JSON.stringify(current()).replaceAll("<", "\\u003c"));
  download(fileName("html"), `<!doctype html>\n${copy.outerHTML}`);
}

/** @param {File} file */
async function openFile(file) {
  const text = await readText(librarian, file);
  if (original && text.startsWith("nugara record")) table.openRecord(file);
  else location.hash = await addressOf({ file: file.name, text });
}

/** @type {{ label: string, press: () => unknown, isShown: () => unknown }[]} */
const TOOLS = [
  { label: "Edit", press: () => (byId("editor").hidden = false), isShown: () => original && byId("editor").hidden },
  {
    label: "Close editor",
    press: () => (byId("editor").hidden = true),
    isShown: () => original && !byId("editor").hidden,
  },
  { label: "Format", press: () => editor.format(), isShown: () => original && !byId("editor").hidden },
  {
    label: "Revert edits",
    press: () => editor.replace(original?.text ?? ""),
    isShown: () => original && editor.text !== original.text,
  },
  {
    label: "Save .lud",
    press: () => download(fileName("lud"), editor.text),
    isShown: () => original && !byId("editor").hidden,
  },
  { label: "Open .lud", press: () => pickFile((file) => attempt(() => openFile(file))), isShown: () => true },
  { label: "Copy link", press: share, isShown: () => original },
  { label: "Download", press: downloadPage, isShown: () => original },
];
const buttons = TOOLS.map(({ label, press }) => element("button", { onclick: () => attempt(press) }, label));

function showTools() {
  buttons.forEach((button, place) => (button.hidden = !TOOLS[place]?.isShown()));
}

/** @param {() => unknown} task */
async function attempt(task) {
  try {
    await task();
  } catch (error) {
    say("fault", error);
  }
  showTools();
}

/**
 * The game that an address holds or names, or else the one in a downloaded page.
 * @param {URLSearchParams} address
 * @returns {Promise<Source | undefined>}
 */
async function sourceAt(address) {
  const [file, packed, options] = [address.get("game"), address.get("text"), address.getAll("option")];
  if (!file) return address.has("gallery") ? undefined : JSON.parse(byId("enclosed").textContent || "null");
  if (!packed) return { file, options, text: (await librarian("read", { file })).text };
  const bytes = await unpack(packed, FILE_BYTES).catch(() => {
    throw new Error("This link is damaged, or has been cut short.");
  });
  return { file, options, text: await readText(librarian, bytes) };
}

/**
 * @param {URLSearchParams} address
 * @returns {Promise<Source | Entry[]>}
 */
async function find(address) {
  original = undefined;
  const source = await sourceAt(address);
  if (source?.text !== undefined) {
    editor.open(source.text);
    original = { file: source.file, text: editor.text, draft: await pack(source.text) };
    editor.open(drafts.get(original.draft) ?? source.text);
  }
  showTools();
  return source ? { ...source, text: editor.text } : (await librarian("games")).games;
}

byId("home").setAttribute("href", "#gallery");
byId("tools").append(...buttons);
showTools();
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener(
  "drop",
  (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(() => openFile(file));
  },
  { capture: true },
);
follow(table, librarian, find);
