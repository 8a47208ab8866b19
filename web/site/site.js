// What the pages of a catalogue do: filter the index, step through a game, and hand one to the playground.

/** @typedef {{ lines: string[], frames: [caption: string, runs: [first: number, count: number][]][] }} Film */

/**
 * Without case or accents, so that "dala" finds "Dâla".
 * @param {string} text
 * @returns {string}
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {HTMLFormElement} form */
function filterIndex(form) {
  const games = Array.from(document.querySelectorAll("#games li"), (item) => {
    const card = /** @type {HTMLElement} */ (item);
    const facts = /** @type {Record<string, string[]>} */ (JSON.parse(card.dataset.facts ?? "{}"));
    return { card, facts, words: plain(card.dataset.words ?? "") };
  });
  const apply = () => {
    const { words = "", ...facets } = Object.fromEntries(new FormData(form));
    const [wanted, chosen] = [plain(String(words)).split(/\s+/), Object.entries(facets).filter(([, value]) => value)];
    for (const game of games) {
      const hasFacts = chosen.every(([facet, value]) => game.facts[facet]?.includes(String(value)));
      game.card.hidden = !hasFacts || !wanted.every((word) => game.words.includes(word));
    }
    const shown = games.filter((game) => !game.card.hidden).length;
    document.querySelector("#games [role=status]")?.replaceChildren(`${shown} of ${games.length} shown`);
  };
  form.hidden = false;
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A browser brings back what was chosen when it returns to the page.
  addEventListener("pageshow", apply);
  for (const link of document.querySelectorAll("[data-filter]")) {
    link.addEventListener("click", () => {
      form.reset();
      const menu = form.elements.namedItem(link.getAttribute("data-filter") ?? "");
      if (menu instanceof HTMLSelectElement) menu.value = link.getAttribute("data-value") ?? "";
      apply();
    });
  }
}

/**
 * @param {HTMLElement} figure
 * @param {HTMLInputElement} slider
 */
function stepThrough(figure, slider) {
  const { lines, frames } = /** @type {Film} */ (JSON.parse(figure.querySelector("script")?.textContent ?? ""));
  const show = () => {
    const [caption, runs] = frames[slider.valueAsNumber] ?? ["", []];
    const picture = runs.flatMap(([first, count]) => lines.slice(first, first + count)).join("\n");
    figure
      .querySelector("div")
      ?.replaceChildren(new DOMParser().parseFromString(picture, "image/svg+xml").documentElement);
    figure.querySelector("figcaption")?.replaceChildren(caption);
  };
  slider.addEventListener("input", show);
  for (const button of figure.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      slider.stepUp(Number(button.dataset.step));
      show();
    });
  }
  show();
}

/**
 * The playground takes a description in its address, compressed and in base 64.
 * @param {HTMLAnchorElement} link
 */
async function addDescription(link) {
  const text = new Blob([document.querySelector(".code")?.textContent ?? ""]);
  const bytes = await new Response(text.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const packed = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  link.hash = new URLSearchParams({ game: link.dataset.file ?? "", text: packed }).toString();
}

const [form, sample, play] = [document.forms[0], document.getElementById("sample"), document.getElementById("play")];
const slider = sample?.querySelector("input");
if (form) filterIndex(form);
if (sample && slider) stepThrough(sample, slider);
if (play instanceof HTMLAnchorElement) addDescription(play);
