// Any game that has no module: its state as a table, its moves as buttons, its events as they
// are. It has no fold, so its positions come from the API.

import { h } from "../lib/dom.js";
import { capitalised, counted, inWords, listed } from "../lib/words.js";
import { back } from "../table/cards.js";

export const LISTS_MOVES = true;
export const PAUSES = {};
export const USUAL_PAUSE = 900;

/** Any JSON value, on one line. */
function spell(value, isInner = false) {
  if (value === null) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  const text = Array.isArray(value)
    ? value.map((item) => spell(item, true)).join(", ")
    : spellFields(value);
  return isInner ? `(${text})` : text || "–";
}

const spellFields = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `${name.replaceAll("_", " ")} ${spell(value)}`)
    .join("; ");

export function describe({ event, name, sees, live }) {
  const { seq, type, at, timed_out, seat, ...fields } = event;
  const who = Number.isInteger(seat) ? `${name(seat)}: ` : "";
  // A replay's events have every secret, and only the game's own code knows which those are.
  const details = live || sees(seat) ? spellFields(fields) : "";
  const what = type.replaceAll("_", " ");
  return `${who}${who ? what : capitalised(what)}${details && ` (${details})`}.`;
}

export function verdict({ result, name, does }) {
  const { outcome, winners, scores } = result;
  if (!winners.length) return `${inWords(outcome)}: nobody wins.`;
  if (winners.length > 1) return `${listed(winners.map(name))} share the win.`;
  return `${does(winners[0], "win")}${scores ? ` with ${counted(scores[winners[0]], "point")}` : ""}.`;
}

export const prompt = () => "Your move.";

export function moveLabel(scene, move = { type: "move" }) {
  const { type, ...fields } = move;
  const values = Object.values(fields);
  const details = values.length === 1 ? spell(values[0]) : spellFields(fields);
  return `${inWords(type)} ${details}`.trim();
}

export const howToPlay = () => [];

function fieldTable(label, fields) {
  const rows = fields.map(([name, value]) =>
    h("tr", h("th", { scope: "row" }, inWords(name)), h("td", spell(value))),
  );
  return h("div.state", { tabindex: 0 }, h("table", { "aria-label": label }, h("tbody", rows)));
}

/** A hand comes first, as a long table scrolls. */
export function centre({ state }) {
  const isHand = ([name]) => name === "hand";
  const fields = Object.entries(state ?? {}).sort((a, b) => isHand(b) - isHand(a));
  return fieldTable("State", fields);
}

export const spot = () => null;
export const holding = () => null;
export const standing = () => null;

const isBySeat = (value, seats) => Array.isArray(value) && value.length === seats;

/** Every list of the result that has an entry for each seat, with the scores last. */
export function score({ winners, scores, ...others }, seats) {
  const columns = Object.entries({ ...others, scores }).filter(([, of]) => isBySeat(of, seats));
  return Object.fromEntries(
    columns.map(([name, values]) => [inWords(name), values.map((value) => spell(value))]),
  );
}

/** What the score's columns leave out. */
export function aftermath({ result: { winners, ...result }, players }) {
  const rest = Object.entries(result).filter(([, value]) => !isBySeat(value, players.length));
  return fieldTable("Result", rest);
}

export const cover = () => [back(), back(), back()];
