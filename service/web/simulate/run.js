// One simulation, kept up to date while it runs.

import { moduleOf } from "../games/index.js";
import { orProblem, request } from "../lib/api.js";
import { button, saveJson, select } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { ticketFor } from "../lib/memory.js";
import { playerNames } from "../lib/names.js";
import { Problem, announce } from "../lib/notices.js";
import { sleep } from "../lib/visit.js";
import { counted, figure, houseRules, inWords, percent } from "../lib/words.js";
import { seedAddress } from "../replay/addresses.js";
import { histogram, winRates } from "./charts.js";

const POLL_MS = 400; // not a long poll, which would hold one of the browser's few connections

export const runsAddress = (ids) => `#/simulate${ids.length ? `?runs=${ids}` : ""}`;

export const isUnderWay = ({ status }) => status === "queued" || status === "running";

export function missingRun(reason, href) {
  const header = h("div.spread", h("h2", "A missing simulation"), h("a", { href }, "Close"));
  return h("article.panel.stack.run", header, h("p", reason));
}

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
      examples(run),
    ];
    update(panel, heading(run, rules, closingAddress), progress(run), findings);
  }

  async function watch() {
    while (isUnderWay(run)) {
      await sleep(POLL_MS, signal);
      run = await request(`v1/simulations/${run.id}`, { signal }).catch(orProblem);
      if (run instanceof Problem) return panel.replaceWith(missingRun(run.message, closingAddress));
      draw();
    }
    announce(`The simulation of ${rules.name}: ${run.status}.`);
  }

  draw();
  if (isUnderWay(run)) watch();
  return panel;
}

export function runTags({ players, seed, options, shuffle_seats, layout }, rules) {
  const changes = houseRules(rules, options);
  const bots = players.map(({ kind }) => kind);
  return [
    rules.choices ? `Bots: ${bots.join(", ")}` : counted(bots.length, "player"),
    ...(changes.length ? changes : ["Standard rules"]),
    ...(shuffle_seats ? ["Seats shuffled"] : []),
    ...(layout ? ["From a layout"] : []),
    `Seed: ${seed}`,
  ];
}

function heading(run, rules, href) {
  const tags = runTags(run, rules);
  return h(
    "header",
    h("div.spread", h("h2", rules.name), h("a", { href }, "Close")),
    h(
      "ul.tags",
      tags.map((tag) => h("li", tag)),
    ),
  );
}

export function progressInWords({ games, games_done }) {
  return `${games_done < games ? `${figure(games_done)} of ` : ""}${counted(games, "game")}`;
}

function progress(run) {
  const { id, status, games, games_done, error } = run;
  const { owner } = ticketFor(id);
  const cancel = () => request(`v1/simulations/${id}/cancel`, { token: owner, body: {} });
  return h(
    "div",
    h("progress", { max: games, value: games_done, "aria-label": "Games played" }),
    h(
      "div.spread",
      h("p.status", h("b", inWords(status)), `: ${error ?? progressInWords(run)}`),
      owner && isUnderWay(run) && button("Stop", cancel),
    ),
  );
}

function standings({ players, summary, shuffle_seats, games_done }, { choices }) {
  // A rare outcome would round to 0.0%.
  const share = (count) =>
    count < games_done / 1000 ? counted(count, "game") : percent(count / games_done);
  const outcomes = Object.entries(summary.outcomes ?? {})
    .filter(([, count]) => count)
    .map(([outcome, count]) => `${inWords(outcome)}: ${share(count)}`);
  const withBot = (name, kind) => (choices && kind ? `${name}: ${kind}` : name);
  const names = playerNames(players).map((name, n) =>
    withBot(name, players[n].name && players[n].kind),
  );
  const seatNames = summary.seats?.map(({ kind }, seat) => withBot(`Seat ${seat + 1}`, kind));
  return h(
    "div",
    choices && winRates("Win rates, with 95% intervals", names, summary.players),
    (shuffle_seats || !choices) &&
      winRates("Win rates by seat, with 95% intervals", seatNames, summary.seats),
    h("p.quiet", outcomes.join(" · ")),
  );
}

/** Every distribution in the summary, by its title. Those that vary come first. */
function distributions({ game, summary, players }) {
  const title = (name) => moduleOf(game).TITLES?.[name] ?? inWords(name);
  const within = (part, suffix = "") =>
    Object.entries(part ?? {}).map(([name, value]) => [title(name) + suffix, value]);
  const [rounds, won] = [summary.rounds, summary.rounds_by_outcome?.won];
  const all = [
    ...within({ rounds, ...summary }),
    ["Rounds of the games won", won?.total === rounds?.total ? null : won],
    ...playerNames(players).flatMap((name, n) => within(summary.players?.[n], ` of ${name}`)),
  ];
  const varies = ([, { min, max }]) => min < max;
  return new Map(
    all.filter(([, found]) => found?.histogram?.length).sort((a, b) => varies(b) - varies(a)),
  );
}

function spread(run, chosen, onchange) {
  const all = distributions(run);
  if (!all.size) return null;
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

function examples({ game, summary }) {
  const { TITLES, isTooLong } = moduleOf(game);
  const won = Object.keys(summary.examples ?? {}).length > 2 ? " win" : ""; // if not all were won
  const titles = { shortest: `The shortest${won}`, longest: `The longest${won}` };
  const links = Object.keys({ ...titles, ...summary.examples }).map((name) => {
    const [body, label] = [
      summary.examples?.[name],
      titles[name] ?? TITLES?.[name] ?? inWords(name),
    ];
    if (!body) return null;
    if (!isTooLong?.(body.options)) {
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
  return links.some(Boolean) && h("div", h("h3", "Replay a game"), h("div.row", links));
}
