// Turns clicks, drags and keys into moves. It knows only the sites of each legal move, and no rule.

import { byId, element, imageAddress } from "./dom.js";
import { Picture } from "./picture.js";

/** @import { Move, Position, SiteName } from "./protocol.js" */

/** A pointer that has gone fewer pixels than this is clicking, not dragging. */
const DRAG_DISTANCE = 8;

/** @type {Record<string, { x: number, y: number } | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @param {EventTarget | null} target
 * @returns {SiteName | undefined}
 */
function siteOf(target) {
  return target instanceof Element
    ? (target.closest("[data-site]")?.getAttribute("data-site") ?? undefined)
    : undefined;
}

export class Board {
  /** @type {Picture | undefined} */
  picture;
  /** @type {Move[]} */
  #moves = [];
  /** @type {string[]} */
  #pieces = [];
  /** @type {SiteName | undefined} */
  #selected;
  /** @type {SiteName | undefined} The site that Tab leads to. */
  #cursor;
  /** @type {{ site: SiteName, x: number, y: number, piece?: SVGElement, isDrag?: boolean } | undefined} */
  #press;
  #play;
  #question;

  /**
   * @param {(move: string) => void} play
   * @param {(move: string) => void} question Is given a move that is not legal.
   */
  constructor(play, question) {
    this.#play = play;
    this.#question = question;
    const frame = byId("board");
    frame.addEventListener("pointerdown", (event) => this.#pressed(event));
    frame.addEventListener("pointerover", (event) => this.#preview(this.#leadingTo(siteOf(event.target))));
    frame.addEventListener("keydown", (event) => this.#typed(event));
    // A screen reader clicks with no pointer.
    frame.addEventListener("click", (event) => event.detail === 0 && this.#point(siteOf(event.target)));
    addEventListener("pointermove", (event) => this.#dragged(event));
    addEventListener("pointerup", (event) => this.#released(document.elementFromPoint(event.clientX, event.clientY)));
    addEventListener("pointercancel", () => this.#released(null));
    byId("stage").addEventListener("keydown", (event) => event.key === "Escape" && this.#select(undefined));
  }

  /** @param {Position} position */
  show({ picture, moves, pieces, last }) {
    const hadFocus = byId("stage").contains(document.activeElement);
    [this.picture, this.#moves, this.#pieces, this.#press] = [new Picture(picture), moves, pieces, undefined];
    byId("board").replaceChildren(this.picture.svg);
    this.picture.highlight("last", last);
    this.#select(undefined);
    const { sites } = this.picture;
    this.#moveCursor(
      [this.#cursor, moves[0]?.sites.at(-1), ...sites.keys()].find((name) => name && sites.has(name)),
      hadFocus,
    );
  }

  /** Offers no move until the next position is shown. */
  freeze() {
    this.#moves = [];
    this.#select(undefined);
  }

  /** @param {HTMLElement} curtain What to show in its place. */
  hide(curtain) {
    this.picture = undefined;
    this.freeze();
    byId("board").replaceChildren(curtain);
  }

  /**
   * @param {Move} move
   * @returns {HTMLButtonElement}
   */
  buttonFor(move) {
    const [picture, preview] = [this.#pieces[move.piece ?? -1], () => this.#preview([move])];
    const image = picture ? [element("img", { src: imageAddress(picture), alt: "" })] : [];
    return element(
      "button",
      { onclick: () => this.#play(move.text), onpointerenter: preview, onfocus: preview },
      ...image,
      move.text,
    );
  }

  /**
   * The moves that pointing at a site would complete. A piece from a hand needs no choosing first.
   * @param {SiteName | undefined} site
   * @returns {Move[]}
   */
  #leadingTo(site) {
    const from = this.#selected;
    const moves = this.#moves.filter(({ sites }) => site && sites.at(-1) === site);
    return moves.filter(({ sites, drop }) => (from ? sites[0] === from : sites.length === 1 || drop));
  }

  /** @param {SiteName} site */
  #isStart(site) {
    return this.#moves.some(({ sites }) => sites.length === 2 && sites[0] === site);
  }

  /**
   * Any cell under a large piece stands for that piece.
   * @param {SiteName} site
   * @returns {SiteName}
   */
  #pileAt(site) {
    return this.picture?.sites.get(site)?.dataset.under ?? site;
  }

  /** @param {SiteName | undefined} site */
  #point(site) {
    if (!site || this.#moves.length === 0) return;
    const [from, pile, moves] = [this.#selected, this.#pileAt(site), this.#leadingTo(site)];
    const couldStart =
      this.picture?.piles.has(pile) && this.#moves.some(({ sites, drop }) => sites.length === 2 && !drop);
    this.#moveCursor(site, false);
    if (moves.length > 0 && (from || !this.#isStart(site))) this.#choose(moves);
    else if (pile === from) this.#select(undefined);
    else if (this.#isStart(pile) || (!from && couldStart)) this.#select(pile);
    else if (from && this.#moves.some(({ sites, drop }) => sites.at(-1) === site && (sites.length === 1 || drop))) {
      this.#select(undefined);
    } else {
      this.#select(undefined);
      this.#question(
        from && !this.#moves.some(({ sites, drop }) => drop && sites[0] === from) ? `${from}-${site}` : site,
      );
    }
  }

  /** @param {Move[]} moves */
  #choose(moves) {
    if (moves.length === 1 && moves[0]) return this.#play(moves[0].text);
    const cancel = element("button", { onclick: () => this.#select(undefined) }, "Cancel");
    const buttons = moves.map((move) => this.buttonFor(move));
    byId("chooser").replaceChildren(...buttons, cancel);
    buttons[0]?.focus({ preventScroll: true });
  }

  /** @param {SiteName | undefined} site */
  #select(site) {
    this.#selected = site;
    const moves = this.#moves.filter(({ sites }) => !site || sites[0] === site);
    const next = moves.flatMap(({ sites, drop }) => (site ? sites.slice(1) : drop ? sites : sites.slice(0, 1)));
    this.picture?.offer(new Set(next));
    this.picture?.highlight("selected", site ? [site] : []);
    this.#preview([]);
    const complete = moves.filter(({ sites }) => sites.length === (site ? 1 : 0));
    byId("chooser").replaceChildren(...complete.map((move) => this.buttonFor(move)));
  }

  /** @param {Move[]} moves */
  #preview(moves) {
    this.picture?.highlight("covered", (moves.length === 1 && moves[0]?.covers) || []);
  }

  /**
   * @param {SiteName | undefined} site
   * @param {boolean} takesFocus
   */
  #moveCursor(site, takesFocus) {
    this.picture?.sites.get(this.#cursor ?? "")?.setAttribute("tabindex", "-1");
    this.#cursor = site;
    const group = this.picture?.sites.get(site ?? "");
    group?.setAttribute("tabindex", "0");
    if (takesFocus) group?.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #typed(event) {
    const [site, way] = [siteOf(event.target), ARROWS[event.key]];
    if (site && way) this.#moveCursor(this.picture?.beside(site, way), true);
    else if (event.key === "Enter" || event.key === " ") this.#point(site);
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #pressed(event) {
    const site = siteOf(event.target);
    this.#press = site && event.button === 0 ? { site, x: event.clientX, y: event.clientY } : undefined;
  }

  /** @param {PointerEvent} event */
  #dragged(event) {
    const press = this.#press;
    if (!press || !this.picture) return;
    const [x, y, pile] = [event.clientX - press.x, event.clientY - press.y, this.#pileAt(press.site)];
    if (!press.isDrag && Math.hypot(x, y) >= DRAG_DISTANCE && this.#isStart(pile)) {
      this.#select(pile);
      [press.isDrag, press.piece] = [true, this.picture.lift(pile)];
    }
    const scale = this.picture.svg.getScreenCTM()?.a ?? 1;
    if (press.piece) press.piece.style.translate = `${x / scale}px ${y / scale}px`;
  }

  /** @param {Element | null} under */
  #released(under) {
    const [press, site] = [this.#press, siteOf(under)];
    this.#press = undefined;
    // A piece that is dropped where it can go stays there until the move is made.
    if (press?.piece && this.#leadingTo(site).length !== 1) press.piece.style.translate = "";
    if (press && (press.isDrag ? site !== press.site : site === press.site)) this.#point(site);
  }
}
