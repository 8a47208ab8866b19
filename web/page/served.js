// The page under `nugara serve`. The engines are the server's, and the description is watched for changes.

import { follow } from "./app.js";
import { Store, byId, element, say } from "./dom.js";
import { engineOver, unlessRefused } from "./protocol.js";
import { Table } from "./table.js";

/** @import { Engine } from "./protocol.js" */

/** In milliseconds. */
const POLL_TIME = 400;
const UNREACHABLE = "The server does not answer. Start `nugara serve` again, and the game goes on.";

const store = new Store("sessionStorage");
const tab = store.get("tab") ?? crypto.randomUUID();
store.set("tab", tab);

/**
 * The same name leads to the same engine after a reload.
 * @param {string} job
 * @returns {Engine}
 */
function connect(job) {
  return engineOver(async (body) => {
    const response = await fetch(`engine/${tab}-${job}`, { method: "POST", body }).catch(() => undefined);
    if (!response?.ok) throw new Error(response ? `The server refused: ${response.statusText}.` : UNREACHABLE);
    return response.text();
  });
}

const librarian = connect("library");
const table = new Table(connect("table"), connect("study"));
/** @type {{ file: string, stamp: string | undefined } | undefined} */
let watched;

/** @param {string} file */
async function stampOf(file) {
  return (await unlessRefused(librarian("stamp", { file })))?.stamp;
}

async function watch() {
  const before = watched;
  try {
    const stamp = before && (await stampOf(before.file));
    const wasUnreachable = byId("fault").textContent === UNREACHABLE;
    if (before && before === watched && (stamp !== before.stamp || wasUnreachable)) {
      watched = { ...before, stamp };
      if (wasUnreachable) table.open({ file: before.file });
      else table.reload({ file: before.file });
    }
  } catch (error) {
    say("fault", error);
  }
  setTimeout(watch, POLL_TIME);
}

byId("tools").append(element("a", { href: "catalogue/index.html" }, "Catalogue"));
follow(table, librarian, async (address) => {
  watched = undefined;
  const games = address.has("game") ? [] : (await librarian("games")).games;
  const file = address.get("game") ?? (games.length === 1 && games[0]?.file);
  if (!file) return games;
  watched = { file, stamp: await stampOf(file) };
  return { file };
});
watch();
