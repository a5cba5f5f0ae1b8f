// The screen for simulations: the form, and the last two runs side by side.

import { request } from "../lib/api.js";
import { field, form, numberInput, typed } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { keepTicket } from "../lib/memory.js";
import { anyGameFields, grid } from "../lib/setup-fields.js";
import { runPanel } from "./run.js";

const address = (ids) => `#/simulate${ids.length ? `?runs=${ids}` : ""}`;

export async function simulateScreen({ query, rules, signal }) {
  const ids = (query.get("runs")?.match(/\w+/g) ?? []).slice(-2);
  const runs = await Promise.all(ids.map((id) => request(`v1/simulations/${id}`, { signal })));
  const panels = runs.map((run) => {
    const closing = address(ids.filter((id) => id !== run.id));
    return runPanel(run, rules.get(run.game), closing, signal);
  });
  const hint = runs.length
    ? "Change something and run again, to see the two side by side."
    : "Run a simulation to see who wins, how long games last, and whether they end at all.";
  return h(
    "div.lab",
    { class: { "has-runs": runs.length > 0 } },
    h(
      "section.panel.stack",
      h("header", h("h1", "Simulate"), h("small", "Bots play thousands of deals in a moment.")),
      simulationForm(rules, runs.at(-1)),
    ),
    h("div.runs", panels, runs.length < 2 && h("p.vacancy", hint)),
  );
}

/** It starts from the last run's settings, as a comparison changes one thing at a time. */
function simulationForm(rules, last) {
  const setup = anyGameFields(rules, last);
  const games = numberInput(last?.games ?? 10_000);
  const seed = h("input", { value: last?.seed, placeholder: "Random" });
  const shuffle = h("input", { type: "checkbox", checked: last?.shuffle_seats });

  async function run() {
    const series = { games: typed(games), seed: typed(seed), shuffle_seats: shuffle.checked };
    const body = { ...setup.read(), ...series };
    const { id, owner_token } = await request("v1/simulations", { body });
    keepTicket(id, { owner: owner_token });
    location.hash = address(last ? [last.id, id] : [id]);
  }

  return form(
    run,
    setup.element,
    grid(field("Games", games), field("Seed", seed)),
    field("Shuffle the seats", shuffle, "So that no bot gains from where it sits."),
    h("div.row", h("button.primary", "Run")),
  );
}
