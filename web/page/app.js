// The page, on either host: the gallery, or the game that the address names.

import { byId, say } from "./dom.js";
import { showGallery } from "./gallery.js";

/** @import { Engine, Entry, Source } from "./protocol.js" */
/** @import { Table } from "./table.js" */

/**
 * Follows the address from now on.
 * @param {Table} table
 * @param {Engine} librarian
 * @param {(address: URLSearchParams) => Promise<Source | Entry[]>} find Gives the game, or else those of the gallery.
 */
export function follow(table, librarian, find) {
  const route = async () => {
    const { hash } = location;
    const found = await find(new URLSearchParams(hash.slice(1)));
    if (hash !== location.hash) return;
    byId("gallery").hidden = !Array.isArray(found);
    byId("table").hidden = Array.isArray(found);
    if (!Array.isArray(found)) return table.open(found);
    table.close();
    document.title = "Nugara";
    byId("name").textContent = "Games";
    showGallery(librarian, found);
  };
  const go = () => route().catch((error) => say("fault", error));
  addEventListener("hashchange", go);
  go();
}
