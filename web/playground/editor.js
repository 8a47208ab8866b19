// CodeMirror, with the engine's colours, diagnostics, completion and hover.

import { autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, linter } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";

import { element } from "../page/dom.js";

/** @import { CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { Diagnostic } from "@codemirror/lint" */
/** @import { StateEffectType } from "@codemirror/state" */
/** @import { DecorationSet, Tooltip } from "@codemirror/view" */
/** @import { Engine } from "../page/protocol.js" */

/** In milliseconds: how long typing must pause before the text is checked and played. */
const PAUSE = 400;

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  ".cm-scroller": { overflow: "auto" },
  ".cm-diagnostic, .manual": { whiteSpace: "pre-wrap" },
  ".manual": { maxWidth: "36rem", maxHeight: "18rem", padding: "0.4rem", overflow: "auto" },
  ".comment": { color: "#6b6459", fontStyle: "italic" },
  ".text": { color: "#00704f" },
  ".number, .keyword": { color: "#9a4b00" },
  ".structure": { color: "#7b3294", fontWeight: "bold" },
  ".ludeme, .operator": { color: "#0a5ea8" },
  ".label": { color: "#566573" },
  ".define": { color: "#7b3294" },
  ".parameter, .option": { color: "#b3261e" },
});

/** @type {StateEffectType<DecorationSet>} */
const recolour = StateEffect.define();
/** @type {StateField<DecorationSet>} */
const colours = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * The manual is in Markdown, of which only code is set apart.
 * @param {string} markdown
 * @returns {HTMLElement}
 */
function manual(markdown) {
  const parts = markdown
    .replace(/```\w*\n([^]*?)\n?```/g, "`$1`")
    .replaceAll("**", "")
    .split("`");
  return element(
    "div",
    { className: "manual" },
    ...parts.map((part, place) => (place % 2 ? element("code", {}, part) : part)),
  );
}

export class Editor {
  #engine;
  #view;
  #extensions;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {HTMLElement} parent
   * @param {Engine} engine
   * @param {(text: string) => void} edited
   */
  constructor(parent, engine, edited) {
    this.#engine = engine;
    this.#view = new EditorView({ parent });
    this.#extensions = [
      [
        theme,
        colours,
        lineNumbers(),
        lintGutter(),
        history(),
        bracketMatching(),
        closeBrackets(),
        indentUnit.of("    "),
      ],
      EditorState.languageData.of(() => [
        { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "{", '"'] } },
      ]),
      EditorView.contentAttributes.of({ "aria-label": "The game's description" }),
      EditorView.lineWrapping,
      keymap.of([
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...completionKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      linter(this.#lint, { delay: PAUSE }),
      autocompletion({ override: [this.#complete], icons: false }),
      hoverTooltip(this.#hover),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => {
          this.#colour();
          edited(this.text);
        }, PAUSE);
      }),
    ];
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /**
   * Starts on another description.
   * @param {string} doc
   */
  open(doc) {
    clearTimeout(this.#timer);
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#colour();
  }

  /**
   * As an edit, which can be undone.
   * @param {string} insert
   */
  replace(insert) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  async format() {
    const before = this.text;
    const { text } = await this.#engine("format", { text: before });
    if (this.text === before && text !== before) this.replace(text);
  }

  async #colour() {
    const text = this.text;
    const found = (await this.#engine("colours", { text })).colours.filter(({ span }) => span[0] < span[1]);
    if (text !== this.text) return;
    const marks = found.map(({ span, kind }) => Decoration.mark({ class: kind }).range(...span));
    this.#view.dispatch({ effects: recolour.of(Decoration.set(marks, true)) });
  }

  /** @type {(view: EditorView) => Promise<Diagnostic[]>} */
  #lint = async (view) => {
    const { doc } = view.state;
    const { diagnostics } = await this.#engine("check", { text: doc.toString() });
    return diagnostics.map(({ span: [from, to], replaces, severity, code, message, help, fix }) => {
      const apply = () =>
        replaces &&
        view.state.doc === doc &&
        view.dispatch({ changes: { from: replaces[0], to: replaces[1], insert: fix?.text } });
      const actions = replaces ? [{ name: "Fix", apply }] : [];
      return { from, to, severity, source: code, message: help ? `${message}\nhelp: ${help}` : message, actions };
    });
  };

  /** @type {(context: CompletionContext) => Promise<CompletionResult | null>} */
  #complete = async (context) => {
    if (!context.explicit && !context.matchBefore(/[\w("<]/)) return null;
    const { span, completions } = await this.#engine("complete", {
      text: context.state.doc.toString(),
      offset: context.pos,
    });
    return {
      from: span[0],
      options: completions.map(({ label, detail, documentation, text: [before, after] }) => ({
        label,
        detail,
        info: documentation ? () => manual(documentation) : undefined,
        apply: (view, _, from, to) => {
          const changes = { from, to: to + Math.max(0, span[1] - context.pos), insert: before + after };
          view.dispatch({ changes, selection: { anchor: from + before.length }, userEvent: "input.complete" });
        },
      })),
    };
  };

  /** @type {(view: EditorView, offset: number) => Promise<Tooltip | null>} */
  #hover = async (view, offset) => {
    const { span, text } = await this.#engine("hover", { text: view.state.doc.toString(), offset });
    return span && text ? { pos: span[0], end: span[1], create: () => ({ dom: manual(text) }) } : null;
  };
}
