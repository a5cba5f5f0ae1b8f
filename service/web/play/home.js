// The first screen: a game against bots in one click, the lobby, and all there is to go back to.

import { moduleOf } from "../games/index.js";
import { request } from "../lib/api.js";
import { primaryButton } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { range } from "../lib/lists.js";
import { ticketFor } from "../lib/memory.js";
import { playerNames } from "../lib/names.js";
import { row, rowsPanel } from "../lib/rows.js";
import { usualBot } from "../lib/setup-fields.js";
import { sleep } from "../lib/visit.js";
import { counted, listed } from "../lib/words.js";
import { ownRunsPanel } from "../simulate/own-runs.js";
import { byUrgency, gameRow } from "./game-row.js";
import { fetchTickets, ownGames } from "./own-games.js";
import { gameAddress, guest, me, startGame } from "./start.js";
import { terms } from "./terms.js";

const REFRESH_MS = 4000;
const ROUNDS_TO_FETCH = 5;

export function homeScreen({ rules, signal }) {
  const lobby = rowsPanel(
    "Open tables",
    "Nobody is waiting. Open a table with “Friends & options”.",
  );
  const own = rowsPanel("Your games", "Games that you play in this browser show up here.");
  own.element.append(h("a", { href: "#/me" }, "Take them to another device"));
  watchLobby(lobby, rules, signal);
  watchOwnGames(own, rules, signal);
  return h(
    "div.stack.wide",
    h(
      "header.intro",
      h("h1", "Pull up a chair"),
      h("p", "Card games, against bots or friends. No account needed."),
    ),
    h("div.shelf", [...rules.values()].map(gameBox)),
    h("div.pair", own.element, lobby.element, ownRunsPanel(rules, [], signal)),
  );
}

function gameBox(rules) {
  const { id, name, summary, players } = rules;
  const bots = range(1, players.min - 1).map((seat) => guest(seat, usualBot(rules)));
  const play = () => startGame({ game: id, players: [me(), ...bots] });
  const fewest = players.min < players.max ? `${players.min}–` : "";
  return h(
    "article.box",
    { "aria-label": name },
    h(
      "div.cover",
      { "data-game": moduleOf(id).CLOTH ?? id, "aria-hidden": true },
      moduleOf(id).cover(),
    ),
    h("header", h("h2", name), h("small", fewest + counted(players.max, "player"))),
    h("p", summary),
    h(
      "div.row",
      primaryButton("Play now", play),
      h("a.button", { href: `#/new/${id}` }, "Friends & options"),
    ),
  );
}

async function watchOwnGames(panel, rules, signal) {
  for (let games, round = 0; ; await sleep(REFRESH_MS, signal)) {
    if (round++ % ROUNDS_TO_FETCH === 0) await fetchTickets(signal);
    games = await ownGames(signal, games);
    panel.show(games.toSorted(byUrgency).map((game) => gameRow(game, rules)));
  }
}

async function watchLobby(panel, rules, signal) {
  for (; ; await sleep(REFRESH_MS, signal)) {
    const views = [];
    for (let after = ""; after !== null;) {
      const page = await request(`v1/games?limit=100${after && `&after=${after}`}`, { signal });
      views.push(...page.games.filter(({ game }) => rules.has(game)));
      after = page.next;
    }
    panel.show(views.map((view) => lobbyRow(view, rules.get(view.game))));
  }
}

function lobbyRow(view, rules) {
  const { id, players } = view;
  const seated = playerNames(players).filter((_, seat) => players[seat].kind !== "open");
  const free = counted(players.length - seated.length, "free seat");
  const notes = [
    seated.length ? `${free}, with ${listed(seated)}` : free,
    terms(view, rules)
      .map(({ text }) => text)
      .join(" "),
  ];
  const label = ticketFor(id).token ? "Open" : "Join";
  return row({ title: rules.name, notes, href: gameAddress(id), label });
}
