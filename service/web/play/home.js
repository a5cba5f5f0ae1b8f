// The first screen: a game against bots in one click, the lobby, and the games to go back to.

import { GAMES } from "../games/index.js";
import { persist, request, sleep } from "../lib/api.js";
import { primaryButton } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { range } from "../lib/lists.js";
import { counted, listed } from "../lib/words.js";
import { playerName } from "../table/scene.js";
import { gameRow, orElse, ticketRows } from "./game-rows.js";
import { gameAddress, guest, me, startGame } from "./start.js";

const LOBBY_REFRESH_MS = 5000;

export function homeScreen({ rules, signal }) {
  const lobby = h("ul.rows");
  watchLobby(lobby, rules, signal);
  return h(
    "div.stack.wide",
    h(
      "header.intro",
      h("h1", "Pull up a chair"),
      h("p", "Three card games, against bots or friends. No account needed."),
    ),
    h("div.shelf", [...rules.values()].map(gameBox)),
    h(
      "div.pair",
      h("section.panel", h("h2", "Open tables"), lobby),
      h("section.panel", h("h2", "Your games"), h("ul.rows", ownGames(rules))),
    ),
  );
}

function gameBox({ id, name, summary, players }) {
  const bots = range(1, players.min - 1).map((seat) => guest(seat));
  const play = () => startGame({ game: id, players: [me(), ...bots] });
  return h(
    "article.box",
    { "aria-label": name },
    h("div.cover", { "data-game": id, "aria-hidden": true }, GAMES[id].cover()),
    h("header", h("h2", name), h("small", `${players.min}–${players.max} players`)),
    h("p", summary),
    h(
      "div.row",
      primaryButton("Play now", play),
      h("a.button", { href: `#/new/${id}` }, "Friends & options"),
    ),
  );
}

async function watchLobby(list, rules, signal) {
  while (!signal.aborted) {
    const { games } = await persist(() => request("v1/games?limit=20", { signal }));
    const rows = games.map((game) => lobbyRow(game, rules));
    update(list, orElse(rows, "Nobody is waiting. Open a table with “Friends & options”."));
    await sleep(LOBBY_REFRESH_MS);
  }
}

function lobbyRow({ id, game, players }, rules) {
  const seated = players.flatMap((p, seat) => (p.kind === "open" ? [] : playerName(p, seat)));
  const free = counted(players.length - seated.length, "free seat");
  const note = seated.length ? `${free}, with ${listed(seated)}` : free;
  return gameRow(rules.get(game).name, note, [gameAddress(id), "Join"]);
}

function ownGames(rules) {
  const linkOf = ({ id, finished }) => [gameAddress(id), finished ? "Result" : "Resume"];
  return ticketRows(rules, linkOf, "Games that you play in this browser show up here.");
}
