// Choosing what to replay: a seed, a file, or a game played here.

import { field, form, numberInput, typed } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { rowsPanel } from "../lib/rows.js";
import { anyGameFields, grid } from "../lib/setup-fields.js";
import { gameRow } from "../play/game-row.js";
import { ownGames } from "../play/own-games.js";
import { recordAddress, seedAddress } from "./addresses.js";
import { readRecord } from "./record-file.js";
import { replayView } from "./sources.js";

export function chooserScreen({ rules, signal }) {
  return h(
    "div.stack.wide",
    h(
      "header.intro",
      h("h1", "Watch it again"),
      h("p", "Step through any game, with all cards open or as one player saw it."),
    ),
    h(
      "div.pair",
      h("section.panel", h("h2", "From a seed"), seedForm(rules)),
      h(
        "div.stack",
        h("section.panel", h("h2", "From a file"), fileForm()),
        finishedGames(rules, signal),
      ),
    ),
  );
}

function finishedGames(rules, signal) {
  const panel = rowsPanel(
    "Your finished games",
    "Games that you finish in this browser show up here.",
  );
  const replayRow = (game) =>
    gameRow(game, rules, { href: `#/replay/game/${game.view.id}`, label: "Replay" });
  ownGames(signal).then((games) =>
    panel.show(games.filter(({ view }) => view?.result).map(replayRow)),
  );
  return panel.element;
}

function seedForm(rules) {
  const setup = anyGameFields(rules);
  const seed = h("input", { name: "seed", value: "42", required: true });
  const deal = numberInput("deal", 0);
  async function open() {
    const body = { ...setup.read(), seed: seed.value, deal: typed(deal) };
    await replayView(body, "at=1"); // so that a refusal comes while the form is still here
    location.hash = seedAddress(body);
  }
  return form(
    open,
    setup.element,
    grid(field("Seed", seed, "Any text."), field("Deal", deal, "Which of the seed’s games.")),
    h("div.row", h("button.primary", "Replay this seed")),
  );
}

function fileForm() {
  const input = h("input", { type: "file", accept: ".json,application/json" });
  input.onchange = () => input.form.requestSubmit();
  async function open() {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again once it is mended
    if (!file) return;
    const record = await readRecord(file);
    await replayView(record, "");
    location.hash = await recordAddress(record);
  }
  return form(
    open,
    field("Record", input, "A JSON file, as “Save the record” or the API gives it."),
  );
}
