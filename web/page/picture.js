// The engine's picture of a position: its sites, the marks on them, and pieces in motion.

/** @import { Motion, SiteName } from "./protocol.js" */
/** @typedef {{ x: number, y: number }} Point In the picture's own units. */

const SVG = "http://www.w3.org/2000/svg";
/** In milliseconds: one motion at its slowest, and a whole move. */
const MOTION_TIME = 220;
const MOVE_TIME = 1100;

export class Picture {
  /** @param {string} text */
  constructor(text) {
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    this.svg = /** @type {SVGSVGElement} */ (/** @type {Element} */ (document.importNode(parsed, true)));
    this.svg.setAttribute("role", "group");
    // A board of a few sites is not blown up to fill the window.
    this.svg.style.maxWidth = `${1.9 * this.svg.viewBox.baseVal.width}px`;
    this.sites = this.#named("site");
    this.piles = this.#named("pile");
    for (const site of this.sites.values()) {
      site.setAttribute("role", "button");
      site.setAttribute("tabindex", "-1");
    }
  }

  /**
   * @param {string} key
   * @returns {Map<SiteName, SVGGElement>}
   */
  #named(key) {
    const groups = /** @type {NodeListOf<SVGGElement>} */ (this.svg.querySelectorAll(`[data-${key}]`));
    return new Map([...groups].map((group) => [group.dataset[key] ?? "", group]));
  }

  /**
   * @param {SiteName} name
   * @returns {Point}
   */
  centre(name) {
    const place = this.sites.get(name)?.dataset;
    return { x: Number(place?.x ?? 0), y: Number(place?.y ?? 0) };
  }

  /**
   * The nearest site that lies more or less in a direction.
   * @param {SiteName} name
   * @param {Point} way
   * @returns {SiteName}
   */
  beside(name, way) {
    const from = this.centre(name);
    let [nearest, least] = [name, Infinity];
    for (const other of this.sites.keys()) {
      const [x, y] = [this.centre(other).x - from.x, this.centre(other).y - from.y];
      const along = x * way.x + y * way.y;
      const cost = along + 1.5 * Math.abs(x * way.y - y * way.x);
      if (along > 1 && cost < least) [nearest, least] = [other, cost];
    }
    return nearest;
  }

  /**
   * Gives a class to these sites, and takes it from all others.
   * @param {string} style
   * @param {Iterable<SiteName>} names
   */
  highlight(style, names) {
    for (const site of this.svg.querySelectorAll(`[data-site].${style}`)) site.classList.remove(style);
    for (const name of names) this.sites.get(name)?.classList.add(style);
  }

  /**
   * A dot on each empty site, and a ring round each piece. They lie on top, so that no other site is in their way.
   * @param {Set<SiteName>} names
   */
  offer(names) {
    this.highlight("offered", names);
    for (const mark of this.svg.querySelectorAll(".mark:not(.lit)")) mark.remove();
    for (const [name, site] of this.sites) {
      site.setAttribute("aria-description", names.has(name) ? "can be chosen" : "");
      if (!names.has(name)) continue;
      const isRing = this.piles.has(name);
      site.append(this.#circle(this.centre(name), isRing ? 25.5 : 6, isRing ? "mark ring" : "mark"));
    }
  }

  /** @param {SiteName[]} names */
  light(names) {
    this.highlight("region", names);
    for (const mark of this.svg.querySelectorAll(".lit")) mark.remove();
    for (const name of names) {
      const [mark, { x, y }] = [document.createElementNS(SVG, "path"), this.centre(name)];
      mark.setAttribute("d", `M${x} ${y - 11}l11 11l-11 11l-11 -11z`);
      mark.setAttribute("class", "mark lit");
      this.sites.get(name)?.append(mark);
    }
  }

  /**
   * @param {Point} at
   * @param {number} radius
   * @param {string} style
   * @returns {SVGElement}
   */
  #circle(at, radius, style) {
    const circle = document.createElementNS(SVG, "circle");
    for (const [name, value] of Object.entries({ cx: at.x, cy: at.y, r: radius, class: style })) {
      circle.setAttribute(name, String(value));
    }
    return circle;
  }

  /**
   * The top piece of a site, brought in front of all others.
   * @param {SiteName} name
   * @returns {SVGElement | undefined}
   */
  lift(name) {
    const pile = this.piles.get(name);
    if (pile) this.svg.append(pile);
    return /** @type {SVGElement | null | undefined} */ (pile?.querySelector(".top")) ?? undefined;
  }

  /**
   * Acts a move out. The picture is then spoilt, and the next one takes its place.
   * @param {Motion[]} motions
   */
  async animate(motions) {
    if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const duration = Math.min(MOTION_TIME, MOVE_TIME / motions.length);
    const seen = motions.filter(
      (motion) => this.sites.has(motion.from) && (motion.kind === "take" || this.sites.has(motion.to)),
    );
    const animations = seen.map((motion, place) => {
      /** @type {KeyframeAnimationOptions} */
      const timing = { duration, delay: place * duration, fill: "forwards", easing: "ease-in-out" };
      if (motion.kind === "take") return this.piles.get(motion.from)?.animate({ opacity: 0 }, timing).finished;
      const [from, to] = [this.centre(motion.from), this.centre(motion.to)];
      const piece =
        (motion.kind === "move" && this.lift(motion.from)) || this.svg.appendChild(this.#circle(from, 6, "seed"));
      return piece.animate({ translate: `${to.x - from.x}px ${to.y - from.y}px` }, timing).finished;
    });
    await Promise.allSettled(animations);
  }
}
