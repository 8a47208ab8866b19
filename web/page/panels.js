// What stands beside the board: the seats, the options, the rules and the moves so far.

import { byId, element } from "./dom.js";

/** @import { About, MoveCount, PlayerNumber, Position } from "./protocol.js" */

const AGENTS = new Map([
  ["human", "Person"],
  ["random", "Computer, at random"],
  ["mcts:100", "Computer, easy"],
  ["auto:1s", "Computer, 1 second"],
  ["auto:5s", "Computer, 5 seconds"],
]);
/** A longer game lists only the turns around the one that is shown. */
const MOST_TURNS = 400;

/**
 * @param {Iterable<[string, string]>} choices Each value, with its label.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @returns {HTMLSelectElement}
 */
function menu(choices, chosen, choose) {
  const options = [...choices].map(([value, label]) => element("option", { value, selected: value === chosen }, label));
  const select = element("select", { onchange: () => choose(select.value) }, ...options);
  return select;
}

/**
 * Leaves a form alone if it would be the same, so that an open menu stays open.
 * @param {string} id
 * @param {unknown} contents
 * @param {() => Node[]} build
 */
function fill(id, contents, build) {
  const [form, key] = [byId(id), JSON.stringify(contents)];
  if (form.dataset.key === key) return;
  const focused = [...form.children].findIndex((row) => row.contains(document.activeElement));
  form.dataset.key = key;
  form.replaceChildren(...build());
  form.children[focused]?.querySelector("select")?.focus();
}

/**
 * @param {string[]} agents By seat.
 * @param {PlayerNumber[]} seats For each player, the seat that plays them, from 1.
 * @param {(agents: string[]) => void} reseat
 */
export function showSeats(agents, seats, reseat) {
  fill("seats", [agents, seats], () =>
    seats.map((seat, place) => {
      const agent = agents[seat - 1] ?? "human";
      const choices = AGENTS.has(agent) ? AGENTS : new Map([...AGENTS, [agent, agent]]);
      return element(
        "label",
        {},
        `Player ${place + 1}`,
        menu(choices, agent, (other) => reseat(agents.with(seat - 1, other))),
      );
    }),
  );
}

/**
 * @param {About} about
 * @returns {string[]}
 */
export function chosenOptions({ options }) {
  return options.flatMap(({ items }) => items.filter((item) => item.chosen).map((item) => item.option));
}

/**
 * @param {About} about
 * @param {(choice: { options: string[], ruleset?: string }) => void} choose
 */
export function showAbout(about, choose) {
  document.title = `${about.name} · Nugara`;
  byId("name").textContent = about.name;
  const texts = [
    about.description,
    about.rules ?? "The description does not give the rules in words.",
    about.source && `Source: ${about.source}`,
  ];
  byId("rules").replaceChildren(...texts.flatMap((text) => (text ? [element("p", {}, text)] : [])));

  byId("options-panel").hidden = about.options.length === 0;
  fill("options", [about.options, about.rulesets], () => {
    const rows = about.options.map(({ heading, items }) => {
      const chosen = items.find((item) => item.chosen);
      const others = chosenOptions(about).filter((option) => option !== chosen?.option);
      const select = menu(
        items.map((item) => [item.option, item.name]),
        chosen?.option ?? "",
        (option) => choose({ options: [...others, option] }),
      );
      return element("label", {}, heading, select, element("small", {}, chosen?.description ?? ""));
    });
    if (about.rulesets.length === 0) return rows;
    const chosen = about.rulesets.find((ruleset) => ruleset.chosen)?.name ?? "";
    const names = [...(chosen ? [] : [""]), ...about.rulesets.map(({ name }) => name)];
    const select = menu(
      names.map((name) => [name, name || "None"]),
      chosen,
      (ruleset) => choose({ options: [], ruleset }),
    );
    return [element("label", {}, "Ruleset", select), ...rows];
  });
}

/**
 * @param {Position} position
 * @param {(at: MoveCount) => void} visit
 */
export function showHistory({ history, at }, visit) {
  const list = /** @type {HTMLOListElement} */ (byId("history"));
  const current = at === 0 ? -1 : history.findIndex((turn) => turn.at >= at);
  const first = Math.max(0, Math.min(current - MOST_TURNS / 2, history.length - MOST_TURNS));
  const hadFocus = list.contains(document.activeElement);
  const buttons = history.slice(first, first + MOST_TURNS).map((turn, place) => {
    const ariaCurrent = first + place === current ? "step" : null;
    return element(
      "button",
      { ariaCurrent, tabIndex: ariaCurrent ? 0 : -1, onclick: () => visit(turn.at) },
      [turn.text, ...turn.notes].join(" "),
    );
  });
  list.start = first + 1;
  list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
  const button = buttons[current - first];
  list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / 2;
  if (hadFocus) button?.focus({ preventScroll: true });
  byId("told").textContent = button?.textContent ?? "";
}
