// The engine protocol, as far as the page uses it. docs/engine.md describes it.

/**
 * @typedef {string} SiteName
 * @typedef {number} MoveCount
 * @typedef {number} PlayerNumber
 * @typedef {[number, number]} Span In UTF-16 code units.
 * @typedef {{ text: string, sites: SiteName[], drop?: boolean, covers?: SiteName[], piece?: number | null }} Move
 * @typedef {{ kind: "move" | "sow", from: SiteName, to: SiteName } | { kind: "take", from: SiteName }} Motion
 * @typedef {{ at: MoveCount, text: string, notes: string[] }} Turn
 * @typedef {{ agents: string[], length: MoveCount, automatic: boolean, dropped?: MoveCount }} Sitting
 * @typedef {{
 *   picture: string, status: string, task: string | null, seats: PlayerNumber[], at: MoveCount, moves: Move[],
 *   pieces: string[], last: SiteName[], motions: Motion[], history: Turn[],
 * }} Position
 * @typedef {Sitting & (Position | { handover: PlayerNumber })} View
 * @typedef {{ name: string, option: string, description: string, chosen: boolean }} Item
 * @typedef {{
 *   file: string, name: string, description: string | null, rules: string | null, source: string | null,
 *   options: { heading: string, items: Item[] }[], rulesets: { name: string, chosen: boolean }[],
 * }} About
 * @typedef {{ file: string, name: string, description: string | null, keywords: string[] }} Entry
 * @typedef {{ file: string, text?: string, options?: string[], ruleset?: string }} Source
 * @typedef {{
 *   span: Span, replaces: Span | null, severity: "error" | "warning", code: string, message: string,
 *   help: string | null, fix?: { text: string },
 * }} Diagnostic
 * @typedef {{ kind: string, label: string, text: [string, string], detail: string, documentation: string }} Completion
 */

/**
 * @typedef {"sit" | "open" | "reload" | "view" | "seat" | "choose" | "respond" | "rewind" | "undo"} Action
 * @typedef {Record<Action, View> & Record<"why" | "trace", { rendered: string }> & {
 *   load: object,
 *   about: About,
 *   hint: { move: string, text: string },
 *   record: { record: string },
 *   eval: { rendered: string, type: string, value: unknown },
 *   games: { games: Entry[] },
 *   stamp: { stamp: string },
 *   picture: { picture: string },
 *   read: { text: string },
 *   study: { text: string },
 *   check: { diagnostics: Diagnostic[] },
 *   complete: { span: Span, completions: Completion[] },
 *   hover: { span: Span | null, text: string | null },
 *   colours: { colours: { span: Span, kind: string }[] },
 *   format: { text: string },
 * }} Answers
 * @typedef {<Op extends keyof Answers>(op: Op, fields?: object) => Promise<Answers[Op]>} Engine
 * @typedef {(request: string) => Promise<string>} Transport
 */

/** An answer that is not `ok`. Its message has the lines at fault, if there are any. */
export class Refusal extends Error {}

/**
 * Requests are sent one at a time, so they are answered in order.
 * @param {Transport} send
 * @returns {Engine}
 */
export function engineOver(send) {
  /** @type {Promise<unknown>} */
  let previous = Promise.resolve();
  return async (op, fields) => {
    const sent = previous.then(() => send(JSON.stringify({ op, ...fields })));
    previous = sent.catch(() => undefined);
    const answer = JSON.parse(await sent);
    if (!answer.ok) throw new Refusal(answer.rendered ?? answer.error);
    return answer;
  };
}

/**
 * Gives nothing in place of a refusal.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | undefined>}
 */
export async function unlessRefused(answer) {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/**
 * The text of a file, decoded as the command line would.
 * @param {Engine} engine
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export async function readText(engine, file) {
  if (file.size > 2 ** 20) throw new Refusal("The file is larger than the limit of 1 MiB.");
  return (await engine("read", { bytes: [...new Uint8Array(await file.arrayBuffer())] })).text;
}
