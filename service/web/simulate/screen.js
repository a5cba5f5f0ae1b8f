// The screen for simulations: the form, and the last two runs side by side.

import { orProblem, request } from "../lib/api.js";
import { field, form, numberInput, typed } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { keepTicket } from "../lib/memory.js";
import { Problem } from "../lib/notices.js";
import { anyGameFields, grid } from "../lib/setup-fields.js";
import { ownRunsPanel } from "./own-runs.js";
import { missingRun, runPanel, runsAddress } from "./run.js";

export async function simulateScreen({ query, rules, signal }) {
  const ids = (query.get("runs")?.match(/\w+/g) ?? []).slice(-2);
  const fetchRun = (id) => request(`v1/simulations/${id}`, { signal }).catch(orProblem);
  const replies = await Promise.all(ids.map(fetchRun));
  const panels = replies.map((run, index) => {
    const closing = runsAddress(ids.toSpliced(index, 1));
    if (run instanceof Problem) return missingRun(run.message, closing);
    if (!rules.has(run.game)) return missingRun("This server no longer has its game.", closing);
    return runPanel(run, rules.get(run.game), closing, signal);
  });
  const runs = replies.filter((run) => rules.has(run.game));
  const hint = runs.length
    ? "Change something and run again, to see the two side by side."
    : "Run a simulation to see who wins, how long games last, and whether they end at all.";
  return h(
    "div.lab",
    { class: { "has-runs": panels.length > 0 } },
    h(
      "section.panel.stack",
      h("header", h("h1", "Simulate"), h("small", "Bots play thousands of deals in a moment.")),
      simulationForm(rules, runs.at(-1)),
    ),
    h(
      "div.stack.results",
      h("div.runs", panels, panels.length < 2 && h("p.vacancy", hint)),
      ownRunsPanel(
        rules,
        runs.map(({ id }) => id),
        signal,
      ),
    ),
  );
}

/** It starts from the last run's settings, as a comparison changes one thing at a time. */
function simulationForm(rules, last) {
  const setup = anyGameFields(rules, last);
  const games = numberInput("games", last?.games ?? 10_000);
  const seed = h("input", { name: "seed", value: last?.seed, placeholder: "Random" });
  const shuffle = h("input", { type: "checkbox", checked: last?.shuffle_seats });
  const layout = h("input", { type: "checkbox", name: "layout.hands", checked: true });

  async function run() {
    const series = { games: typed(games), seed: typed(seed), shuffle_seats: shuffle.checked };
    const body = { ...setup.read(), ...series };
    if (body.game === last?.game) {
      Object.assign(body, {
        first_deal: last.first_deal,
        layout: layout.checked ? last.layout : null,
      });
    }
    const { id, owner_token } = await request("v1/simulations", { body });
    keepTicket(id, { owner: owner_token });
    location.hash = runsAddress(last ? [last.id, id] : [id]);
  }

  return form(
    run,
    setup.element,
    grid(field("Games", games), field("Seed", seed)),
    field("Shuffle the seats", shuffle, "So that no bot gains from where it sits."),
    last?.layout &&
      field("Keep the layout", layout, "Start from the last run’s cards, if it is the same game."),
    h("div.row", h("button.primary", "Run")),
  );
}
