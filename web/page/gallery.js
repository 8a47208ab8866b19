// The games on offer, to search and choose from.

import { byId, element, imageAddress } from "./dom.js";
import { unlessRefused } from "./protocol.js";

/** @import { Engine, Entry } from "./protocol.js" */

/**
 * Without case or accents.
 * @param {string} text
 * @returns {string}
 */
function plain(text) {
  return text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();
}

/**
 * A picture is asked for only once its card is in sight.
 * @param {Engine} engine
 * @param {Entry[]} games
 */
export function showGallery(engine, games) {
  const observer = new IntersectionObserver(async (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
      observer.unobserve(target);
      const answer = await unlessRefused(engine("picture", { file: target.dataset.file }));
      if (answer) target.src = imageAddress(answer.picture);
    }
  });
  const cards = games.map(({ file, name, description, keywords }) => {
    const image = element("img", { alt: "" });
    image.dataset.file = file;
    observer.observe(image);
    const href = `#${new URLSearchParams({ game: file })}`;
    const card = element(
      "li",
      {},
      element("a", { href, title: file }, image, element("b", {}, name), element("small", {}, description ?? file)),
    );
    return { card, name: plain(name), words: plain([file, name, description, ...keywords].join(" ")) };
  });
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const filter = () => {
    const query = plain(search.value).trim();
    const found = cards.filter(({ words }) => query.split(/\s+/).every((word) => words.includes(word)));
    const rank = (/** @type {string} */ name) => Number(name !== query) + Number(!name.includes(query));
    found.sort((a, b) => rank(a.name) - rank(b.name) || a.name.localeCompare(b.name));
    byId("games").replaceChildren(...found.map(({ card }) => card));
    byId("found").textContent = `${found.length} of ${games.length} games`;
  };
  search.oninput = filter;
  filter();
}
