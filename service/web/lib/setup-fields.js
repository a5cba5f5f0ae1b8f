// The part of a form that sets a game up: who plays, and the options that /v1/rules describes.

import { field, select, typed } from "./controls.js";
import { h } from "./dom.js";
import { range } from "./lists.js";
import { inWords } from "./words.js";

const MOST_CHOICES = 30; // more are typed, not picked

export const usualBot = ({ bots }) => ["greedy", "search", "random"].find((bot) => bots.includes(bot));

/** Where a game has no choices, all bots play alike. */
export function botChoices(rules) {
  if (!rules.choices) return [[usualBot(rules), "A bot"]];
  return rules.bots.map((bot) => [bot, `${inWords(bot)} bot`]);
}

/**
 * `{element, read}` for one game. `kinds` are what a seat can be. The first `reserved` seats are
 * the caller's to fill, and `read` leaves them out.
 */
export function setupFields(rules, { kinds = botChoices(rules), reserved = 0, given = {} } = {}) {
  const seats = seatFields(rules, kinds, reserved, given.players);
  const options = Object.entries(rules.options).map(([name, schema]) => {
    const control = optionControl(schema, given.options?.[name] ?? schema.default);
    control.name = `options.${name}`;
    const hint = schema.description?.replace(/\w+_\w+/g, (value) => `“${inWords(value)}”`);
    return { name, control, element: field(inWords(name), control, hint) };
  });
  const fields = options.map(({ element }) => element);
  const houseRules = fields.length > 0 && h("details", h("summary", "House rules"), grid(fields));
  return {
    element: h("div.stack", seats.element, houseRules),
    read: () => ({
      game: rules.id,
      players: seats.read(),
      options: Object.fromEntries(options.map(({ name, control }) => [name, valueOf(control)])),
    }),
  };
}

/** The same, with a choice of game. */
export function anyGameFields(allRules, given = {}, more = {}) {
  const names = [...allRules.values()].map(({ id, name }) => [id, name]);
  const game = select(names, given.game, { name: "game" });
  let setup = setupFields(allRules.get(game.value), { given, ...more });
  game.onchange = () => {
    const previous = setup.element;
    setup = setupFields(allRules.get(game.value), more);
    previous.replaceWith(setup.element);
  };
  return { element: h("div.stack", field("Game", game), setup.element), read: () => setup.read() };
}

export const grid = (...fields) => h("div.fields", fields);

function seatFields(rules, kinds, reserved, players = []) {
  const { min, max } = rules.players;
  const counts = range(min, max).map((count) => [count, count]);
  const count = select(counts, players.length || min, {
    name: "players",
    onchange: hideSpareSeats,
  });
  const seats = range(reserved, max - 1).map((seat) => {
    const control = select(kinds, players[seat]?.kind ?? usualBot(rules), {
      name: `players.${seat}.kind`,
    });
    return { seat, control, element: field(`Seat ${seat + 1}`, control) };
  });
  function hideSpareSeats() {
    for (const { seat, element } of seats) element.hidden = seat >= count.value;
  }
  hideSpareSeats();
  const fields = kinds.length > 1 && seats.map(({ element }) => element);
  return {
    element: grid(field("Players", count), fields),
    read: () => seats.filter(({ element }) => !element.hidden).map(({ control }) => control.value),
  };
}

function optionControl(schema, value) {
  if (schema.type === "boolean") return h("input", { type: "checkbox", checked: value });
  const values = (schema.anyOf ?? [schema]).flatMap(valuesOf);
  if (values.includes(undefined)) {
    const inputmode = [schema.type].flat().includes("integer") ? "numeric" : null;
    return h("input", { inputmode, value, placeholder: String(schema.default ?? "Off") });
  }
  const choices = values.map((choice) => [choice ?? "", inWords(choice ?? "off")]);
  return select(choices, value ?? "");

  /** Undefined stands for too many to list. A lone number is typed too. */
  function valuesOf({ enum: listed, minimum, maximum }) {
    if (listed) return listed;
    return schema.anyOf && maximum - minimum < MOST_CHOICES ? range(minimum, maximum) : undefined;
  }
}

const valueOf = (control) => (control.type === "checkbox" ? control.checked : typed(control));
