// Setting a table: who sits where, the house rules, and the clock.

import { field, form, select, typed } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { Problem } from "../lib/notices.js";
import { botChoices, grid, setupFields } from "../lib/setup-fields.js";
import { nameField } from "./name-field.js";
import { guest, me, startGame } from "./start.js";

const CLOCKS = [
  ["", "No clock"],
  [15, "15 seconds"],
  [30, "30 seconds"],
  [120, "2 minutes"],
  [86_400, "A day"],
];

const essence = (name) => name.toLowerCase().replace(/%20|[ _-]/g, "");

export function newGameScreen({ id, rules: allRules }) {
  const isMeant = (game) => [game.id, game.name].map(essence).includes(essence(id));
  const rules = allRules.get(id) ?? [...allRules.values()].find(isMeant);
  if (!rules) throw new Problem(`There is no game called “${id}”.`);
  const kinds = [["open", "A friend"], ...botChoices(rules)];
  const given = { players: Array(rules.players.min).fill({ kind: "open" }) };
  const setup = setupFields(rules, { kinds, reserved: 1, given });
  const name = nameField();
  const clock = select(CLOCKS, "", { name: "move_seconds" });
  const seed = h("input", { name: "seed", placeholder: "Random" });
  const listed = h("input", { type: "checkbox" });
  const autoplay = h("input", { type: "checkbox", checked: true });

  function deal() {
    const body = setup.read();
    const players = [me(name.read()), ...body.players.map((kind, index) => guest(index + 1, kind))];
    const table = { seed: typed(seed), move_seconds: typed(clock), listed: listed.checked };
    return startGame({ ...body, ...table, players, allow_autoplay: autoplay.checked });
  }

  return h(
    "section.panel.narrow",
    h("h1", rules.name),
    h("p.quiet", rules.summary),
    form(
      deal,
      name.element,
      setup.element,
      grid(
        field("Time for a move", clock, "When it runs out, a random move is made."),
        field("Seed", seed, "It fixes the cards, and your friends are told so."),
      ),
      field("List in the lobby", listed, "Anyone on this server can take a friend’s seat."),
      field("Allow stand-ins", autoplay, "A bot may play for somebody who asks, or has gone."),
      h("div.row", h("button.primary", "Open the table")),
    ),
  );
}
