// Any game that has no module: its state as a table, its moves as buttons, its events as they
// are. It has no fold, so its positions come from the API.
import { h } from "../lib/dom.js";
import { capitalised, counted, inWords, listed } from "../lib/words.js";
import { anyCard, back } from "../table/cards.js";

const OF_SEATS = /(^|_)(winner|loser|seat|leader|dealer|player|mover|declarer|target)s?$/;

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

const spellFields = (fields, how = (_, value) => spell(value)) =>
  Object.entries(fields)
    .map(([name, value]) => `${name.replaceAll("_", " ")} ${how(name, value)}`)
    .join("; ");

const isBySeat = (value, seats) => Array.isArray(value) && value.length === seats;

/** The same for a field, with seats by their names. `part` is "state", or an event's type. */
export function spellField({ rules, names, name }, part, field, value) {
  const isSeat = (seat) => Number.isInteger(seat) && seat in names;
  if (rules.BY_SEAT.includes(`${part}.${field}`) && isBySeat(value, names.length))
    return value.map((item, seat) => `${name(seat)} ${spell(item, true)}`).join(", ");
  if (!OF_SEATS.test(field)) return spell(value);
  if (value === null) return "nobody";
  return [value].flat().every(isSeat) ? listed([value].flat().map(name)) || "–" : spell(value);
}

function describe(scene) {
  const { event, name, sees, live } = scene;
  const { seq, type, at, timed_out, seat, ...fields } = event;
  const who = Number.isInteger(seat) ? `${name(seat)}: ` : "";
  const given = Object.fromEntries(Object.entries(fields).filter(([, it]) => !who || it !== null));
  // A replay's events have every secret, and only the game's own code knows which those are.
  const how = (field, value) => spellField(scene, type, field, value);
  const details = live || sees(seat) ? spellFields(given, how) : "";
  const what = type.replaceAll("_", " ");
  return `${capitalised(who || what)}${who && what}${details && ` (${details})`}.`;
}

export function verdict({ result, name, does }) {
  const { outcome, winners, scores } = result;
  if (!winners.length) return `${inWords(outcome)}: nobody wins.`;
  if (winners.length > 1) return `${listed(winners.map(name))} share the win.`;
  const points = scores ? ` with ${counted(scores[winners[0]], "point")}` : "";
  return `${does(winners[0], "win")}${points}.`;
}

function moveLabel(scene, move = { type: "move" }) {
  const { type, ...fields } = move;
  const given = Object.entries(fields).filter(([, value]) => value !== null);
  const how = (field, value) => spellField(scene, type, field, value);
  const details =
    given.length === 1 ? how(...given[0]) : spellFields(Object.fromEntries(given), how);
  return `${inWords(type)} ${details}`.trim();
}

export function fieldTable(scene, part, fields) {
  const row = ([name, value]) =>
    h(
      "tr",
      h("th", { scope: "row" }, inWords(name)),
      h("td", spellField(scene, part, name, value)),
    );
  const table = h("table", { "aria-label": inWords(part) }, h("tbody", fields.map(row)));
  return fields.length > 0 && h("div.state", { tabindex: 0 }, table);
}

/** A hand comes first, as a long table scrolls. */
function centre(scene) {
  const isHand = ([name]) => name === "hand";
  const fields = Object.entries(scene.state ?? {}).sort((a, b) => isHand(b) - isHand(a));
  return fieldTable(scene, "state", fields);
}

/** What the last event that told of every seat, such as a reveal, showed of this one. */
function spot({ revealed, rules, live, open, players }, seat) {
  const [, values] =
    Object.entries(revealed ?? {}).find(
      ([name, value]) =>
        rules.BY_SEAT.includes(`${revealed.type}.${name}`) && isBySeat(value, players.length),
    ) ?? [];
  const cards = [values?.[seat] ?? []].flat();
  if (!(live || open) || cards.length > 4 || cards.some((card) => typeof card === "object"))
    return null;
  const isDecided = Number.isInteger(revealed?.winner);
  const marks = { won: revealed?.winner === seat, lost: isDecided && revealed.winner !== seat };
  return values && h("div.laid", { class: marks }, cards.map(anyCard));
}

/** Every list of the result that has an entry for each seat, with the scores last. */
function score({ winners, scores, ...others }, seats) {
  const columns = Object.entries({ ...others, scores }).filter(([, of]) => isBySeat(of, seats));
  return Object.fromEntries(
    columns.map(([name, values]) => [inWords(name), values.map((value) => spell(value))]),
  );
}

/** What the verdict and the score's columns leave out. */
export function restOfResult(scene) {
  const { winners, outcome, ...result } = scene.result;
  const rest = Object.entries(result).filter(([, value]) => !isBySeat(value, scene.players.length));
  return fieldTable(
    scene,
    "result",
    outcome === "won" ? rest : [["ending", inWords(outcome)], ...rest],
  );
}

export const plainModule = ({ move_events, by_seat }) => ({
  LISTS_MOVES: true,
  MOVES: move_events,
  BY_SEAT: by_seat,
  PAUSES: Object.fromEntries(move_events.map((type) => [type, 600])),
  USUAL_PAUSE: 1100,
  describe,
  verdict,
  moveLabel,
  centre,
  spot,
  score,
  prompt: () => "Your move.",
  howToPlay: () => [],
  holding: () => null,
  standing: () => null,
  aftermath: (scene) => [restOfResult(scene), centre(scene)],
  cover: () => [back(), back(), back()],
});
