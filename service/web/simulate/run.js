// One simulation, kept up to date while it runs.

import { persist, request } from "../lib/api.js";
import { button, saveJson, select } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { ticketFor } from "../lib/memory.js";
import { announce } from "../lib/notices.js";
import { counted, figure, houseRules, inWords, percent } from "../lib/words.js";
import { seedAddress } from "../replay/addresses.js";
import { playerName } from "../table/scene.js";
import { histogram, winRates } from "./charts.js";

const POLL_SECONDS = 0.5;
const ROUNDS_OVER_HTTP = 20_000;
const EXAMPLES = {
  shortest: "The shortest",
  longest: "The longest",
  endless: "An endless one",
  draw: "A draw",
  round_limit: "At the round limit",
};

const isUnderWay = ({ status }) => status === "queued" || status === "running";

export function runPanel(run, rules, closingAddress, signal) {
  const panel = h("article.panel.stack.run", { "aria-label": `Simulation of ${rules.name}` });
  let chosen;

  function choose({ target }) {
    chosen = target.value;
    draw();
  }

  function draw() {
    const findings = run.games_done > 0 && [
      standings(run, rules),
      spread(run, chosen, choose),
      examples(run.summary.examples),
    ];
    update(panel, heading(run, rules, closingAddress), progress(run), findings);
  }

  async function watch() {
    const path = `v1/simulations/${run.id}?wait=${POLL_SECONDS}`;
    while (isUnderWay(run)) {
      run = await persist(() => request(path, { signal }));
      draw();
    }
    announce(`The simulation of ${rules.name}: ${run.status}.`);
  }

  draw();
  if (isUnderWay(run)) watch();
  return panel;
}

function heading({ seed, options, shuffle_seats, layout }, rules, href) {
  const changes = houseRules(rules, options);
  const tags = [
    ...(changes.length ? changes : ["Standard rules"]),
    ...(shuffle_seats ? ["Seats shuffled"] : []),
    ...(layout ? ["From a layout"] : []),
    `Seed: ${seed}`,
  ];
  return h(
    "header",
    h("div.spread", h("h2", rules.name), h("a", { href }, "Close")),
    h(
      "ul.tags",
      tags.map((tag) => h("li", tag)),
    ),
  );
}

function progress(run) {
  const { id, status, games, games_done, error } = run;
  const { owner } = ticketFor(id);
  const cancel = () => request(`v1/simulations/${id}/cancel`, { token: owner, body: {} });
  const done = `${games_done < games ? `${figure(games_done)} of ` : ""}${counted(games, "game")}`;
  return h(
    "div",
    h("progress", { max: games, value: games_done, "aria-label": "Games played" }),
    h(
      "div.spread",
      h("p.status", h("b", inWords(status)), `: ${error ?? done}`),
      owner && isUnderWay(run) && button("Stop", cancel),
    ),
  );
}

function standings({ players, summary, shuffle_seats, games_done }, { choices }) {
  // A rare outcome would round to 0.0%.
  const share = (count) =>
    count < games_done / 1000 ? counted(count, "game") : percent(count / games_done);
  const outcomes = Object.entries(summary.outcomes)
    .filter(([, count]) => count)
    .map(([outcome, count]) => `${inWords(outcome)}: ${share(count)}`);
  const seatNames = players.map((_, seat) => `Seat ${seat + 1}`);
  return h(
    "div",
    choices && winRates("Win rates, with 95% intervals", players.map(playerName), summary.players),
    (shuffle_seats || !choices) &&
      winRates("Win rates by seat, with 95% intervals", seatNames, summary.seats),
    h("p.quiet", outcomes.join(" · ")),
  );
}

/** Every distribution in the summary, by its title. Those that vary come first. */
function distributions({ summary, players }) {
  const { rounds, rounds_by_outcome, wars, cycle_length } = summary;
  const all = [
    ["Rounds", rounds],
    [
      "Rounds of the games won",
      rounds_by_outcome.won?.total !== rounds.total && rounds_by_outcome.won,
    ],
    ["Wars", wars],
    ["Length of the endless cycles", cycle_length],
    ...summary.players.map(({ score }, n) => [`Score of ${playerName(players[n], n)}`, score]),
  ];
  const varies = ([, { min, max }]) => min < max;
  return new Map(all.filter(([, found]) => found).sort((a, b) => varies(b) - varies(a)));
}

function spread(run, chosen, onchange) {
  const all = distributions(run);
  const titles = [...all.keys()];
  const title = all.has(chosen) ? chosen : titles[0];
  const choices = titles.map((each) => [each, each]);
  const chooser = select(choices, title, {
    onchange,
    "aria-label": "Histogram",
    "data-key": titles,
  });
  return h("div", h("div.spread", h("h3", "Histogram"), chooser), histogram(title, all.get(title)));
}

function examples(bodies) {
  const links = Object.entries(EXAMPLES).map(([name, label]) => {
    const body = bodies[name];
    if (!body) return null;
    if (!(body.options.max_rounds > ROUNDS_OVER_HTTP)) {
      return h("a.button", { href: seedAddress(body) }, label);
    }
    return h(
      "p.too-long",
      button(`${label}: save it`, () => saveJson(`${name}.json`, body)),
      h(
        "small",
        "Too long for this page. Read it with ",
        h("code", `cardfold replay ${name}.json`),
      ),
    );
  });
  return h("div", h("h3", "Replay a game"), h("div.row", links));
}
