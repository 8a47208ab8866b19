// A game on the page. The engine keeps it; this asks for each change, and shows the answer.

import { Board } from "./board.js";
import { Store, byId, download, element, pickFile, say } from "./dom.js";
import { chosenOptions, showAbout, showHistory, showSeats } from "./panels.js";
import { Refusal, readText, unlessRefused } from "./protocol.js";

/** @import { About, Action, Engine, MoveCount, Source, View } from "./protocol.js" */

/** In milliseconds. A person needs a moment to see each move that they did not make. */
const PAUSE = 250;
const records = new Store("sessionStorage");

export class Table {
  /** @type {Source | undefined} None while the gallery is shown. */
  #source;
  /** @type {About | undefined} None until the description has loaded. */
  #about;
  /** @type {View | undefined} */
  #view;
  /** @type {Source | undefined} The last that loaded. */
  #sound;
  /** @type {Promise<void>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #engine;
  #board = new Board(
    (move) => this.#play(move),
    (move) => this.#inquire("why", { move }),
  );

  /**
   * @param {Engine} engine
   * @param {Engine} student Another, so that a study does not hold up the game.
   */
  constructor(engine, student) {
    this.#engine = engine;
    /** @type {Record<string, () => unknown>} */
    const buttons = {
      undo: () => this.#act("undo"),
      restart: () => this.#act("sit", { agents: this.#view?.agents }),
      hint: () => this.#enqueue(() => this.#hint()),
      first: () => this.#act("view", { at: 0 }),
      back: () => this.#act("view", { at: this.#at() - 1 }),
      next: () => this.#act("view", { at: this.#at() + 1 }),
      last: () => this.#act("view"),
      branch: () => this.#act("rewind", { at: this.#at() }),
      save: () => this.#enqueue(async () => download(`${this.#about?.name}.record`, (await engine("record")).record)),
      open: () => pickFile((file) => this.openRecord(file)),
      trace: () => this.#inquire("trace", {}),
      ending: () => this.#inquire("why", {}),
      "study-random": () => this.#study(student, 1000, "random"),
      "study-search": () => this.#study(student, 100, "mcts:100"),
    };
    for (const [id, press] of Object.entries(buttons)) byId(id).addEventListener("click", press);
    byId("inquiry").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#evaluate(/** @type {HTMLInputElement} */ (byId("expression")).value);
    });
  }

  /** The description that last loaded, with the options in force. */
  get source() {
    return this.#sound && this.#about && { ...this.#sound, options: chosenOptions(this.#about) };
  }

  /**
   * Shows a game: the one that the engine still holds, or else the one that was stored, or else a new one.
   * @param {Source} source
   */
  open(source) {
    this.close();
    this.#source = source;
    this.#board.hide(element("p", {}, "Loading…"));
    this.#enqueue(() => this.#begin(source), "fault");
  }

  close() {
    this.#source = this.#about = this.#view = this.#sound = undefined;
    for (const box of ["fault", "answer", "study"]) say(box, "");
  }

  /**
   * Goes on under a changed description. One with a mistake leaves the last good game.
   * @param {Source} source
   */
  reload(source) {
    this.#source = source;
    this.#enqueue(async () => {
      if (this.#source !== source) return;
      if (!this.#about) return this.#begin(source);
      const view = await this.#engine("reload", { ...source, options: undefined });
      await this.#adopt(source, view);
      if (view.dropped)
        say("answer", `The new rules forbid move ${view.length + 1},\nso the game has gone back to before it.`);
    }, "fault");
  }

  /** @param {File} file */
  openRecord(file) {
    this.#enqueue(async () => {
      const view = await this.#engine("open", { record: await readText(this.#engine, file) });
      if (this.#sound) await this.#adopt(this.#sound, view);
    });
  }

  /** @param {Source} source */
  async #begin(source) {
    const engine = this.#engine;
    const isHeld =
      (await unlessRefused(engine("about")))?.file === source.file && (await unlessRefused(engine("view")));
    if (isHeld) return this.#adopt(source, await engine("reload", { ...source, options: undefined }));
    byId("name").textContent = source.file;
    this.#board.hide(element("p", {}, "The game appears here once its description loads."));
    await engine("load", source);
    const record = records.get(source.file);
    await this.#adopt(source, (record && (await unlessRefused(engine("open", { record })))) || (await engine("sit")));
  }

  /**
   * Shows the first view of a description that has loaded.
   * @param {Source} source
   * @param {View} view
   */
  async #adopt(source, view) {
    const about = await this.#engine("about");
    if (this.#source?.file !== source.file) return;
    [this.#about, this.#sound] = [about, source];
    for (const box of ["fault", "study"]) say(box, "");
    showAbout(about, (choice) => this.#enqueue(() => this.#vary(choice), "fault"));
    await this.#show(view);
  }

  /** @param {{ options: string[], ruleset?: string }} choice */
  async #vary(choice) {
    if (!this.#sound) return;
    await this.#engine("load", { ...this.#sound, ...choice });
    await this.#adopt(this.#sound, await this.#engine("sit", { agents: this.#view?.agents }));
  }

  /**
   * Runs a task after those before it. When none is left, a move that needs no person is asked for.
   * @param {() => Promise<unknown>} task
   * @param {string} box Where a failure is shown.
   */
  #enqueue(task, box = "answer") {
    clearTimeout(this.#timer);
    this.#waiting += 1;
    byId("table").ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      await task().catch((error) => say(box, error));
      this.#waiting -= 1;
      if (this.#waiting > 0) return;
      if (this.#view?.automatic) this.#timer = setTimeout(() => this.#respond(), PAUSE);
      else byId("table").ariaBusy = "false";
    });
  }

  #respond() {
    this.#enqueue(async () => {
      if (!this.#view) return;
      // If the rules fail, the move is not asked for again and again.
      this.#view.automatic = false;
      await this.#request("respond", {});
    }, "fault");
  }

  /**
   * @param {Action} op
   * @param {object} fields
   */
  #act(op, fields = {}) {
    this.#enqueue(() => this.#request(op, fields));
  }

  /**
   * @param {Action} op
   * @param {object} fields
   */
  async #request(op, fields) {
    try {
      await this.#show(await this.#engine(op, fields));
    } catch (error) {
      // The server may have been restarted, and have lost the game.
      const isLost = error instanceof Refusal && !(await unlessRefused(this.#engine("about")));
      if (isLost && this.#sound) return this.#begin(this.#sound);
      if (this.#view && "picture" in this.#view) this.#board.show(this.#view);
      throw error;
    }
  }

  /** @param {string} move */
  #play(move) {
    if (this.#waiting > 0) return;
    this.#board.freeze();
    this.#act("choose", { move });
  }

  /** @returns {MoveCount} */
  #at() {
    return this.#view && "at" in this.#view ? this.#view.at : 0;
  }

  /** @param {View} view */
  async #show(view) {
    if ("motions" in view) await this.#board.picture?.animate(view.motions);
    if (!this.#about) return;
    this.#view = view;
    say("answer", "");
    const [at, length] = "at" in view ? [view.at, view.length] : [0, 0];
    const enabled = {
      undo: length > 0,
      hint: "moves" in view && view.moves.length > 0,
      first: at > 0,
      back: at > 0,
      next: at < length,
      last: at < length,
    };
    for (const [id, isEnabled] of Object.entries(enabled)) byId(id).toggleAttribute("disabled", !isEnabled);
    byId("branch").hidden = at === length;
    if ("handover" in view) {
      const { handover } = view;
      const curtain = element("button", { onclick: () => this.#act("view", { handover }) }, `I am Player ${handover}`);
      this.#board.hide(curtain);
      byId("status").textContent = `Hand the screen to Player ${handover}.`;
      for (const id of ["told", "history", "legal"]) byId(id).replaceChildren();
    } else {
      this.#board.show(view);
      const task =
        at < length
          ? `This is after move ${at} of ${length}.`
          : view.automatic
            ? "Thinking…"
            : view.task && `You must ${view.task}.`;
      byId("status").textContent = `${view.status} ${task ?? ""}`.trim();
      byId("legal").replaceChildren(...view.moves.map((move) => this.#board.buttonFor(move)));
      showSeats(view.agents, view.seats, (agents) => this.#act("seat", { agents }));
      showHistory(view, (moves) => this.#act("view", { at: moves }));
    }
    records.set(this.#about.file, (await unlessRefused(this.#engine("record")))?.record);
  }

  async #hint() {
    say("answer", "Thinking…");
    const { move, text } = await this.#engine("hint");
    const moves = this.#view && "moves" in this.#view ? this.#view.moves : [];
    this.#board.picture?.light(moves.find((legal) => legal.text === move)?.sites ?? []);
    say("answer", text);
  }

  /**
   * @param {"why" | "trace"} op
   * @param {object} fields
   */
  #inquire(op, fields) {
    this.#enqueue(async () => say("answer", (await this.#engine(op, { ...fields, at: this.#at() })).rendered));
  }

  /** @param {string} expression */
  #evaluate(expression) {
    this.#enqueue(async () => {
      const { rendered, type, value } = await this.#engine("eval", { expression, at: this.#at() });
      this.#board.picture?.light(type === "region" && Array.isArray(value) ? value : []);
      say("answer", rendered);
    });
  }

  /**
   * @param {Engine} student
   * @param {number} games
   * @param {string} agent
   */
  async #study(student, games, agent) {
    say("study", "Playing, for up to ten seconds…");
    const studied = student("load", this.source).then(() => student("study", { games, agents: [agent] }));
    say("study", await studied.then(({ text }) => text).catch((error) => error));
  }
}
