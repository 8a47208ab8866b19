// Small helpers for the document. Text only ever goes in as text.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Shows a text in a box, or hides the box if there is none.
 * @param {string} id
 * @param {unknown} text
 */
export function say(id, text) {
  const box = byId(id);
  box.textContent = text instanceof Error ? text.message : String(text);
  box.hidden = box.textContent === "";
}

/**
 * @param {string} svg
 * @returns {string}
 */
export function imageAddress(svg) {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {(file: File) => void} take */
export function pickFile(take) {
  const input = element("input", { type: "file", onchange: () => input.files?.[0] && take(input.files[0]) });
  input.click();
}

/** Texts that outlast a reload. A browser may refuse to keep them, and the page then works without. */
export class Store {
  /** @param {"sessionStorage" | "localStorage"} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /**
   * @param {string} key
   * @returns {string | undefined}
   */
  get(key) {
    try {
      return window[this.kind].getItem(`nugara ${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * @param {string} key
   * @param {string | undefined} text
   */
  set(key, text) {
    try {
      window[this.kind].removeItem(`nugara ${key}`);
      if (text !== undefined) window[this.kind].setItem(`nugara ${key}`, text);
    } catch {
      // It is full, or switched off.
    }
  }
}
