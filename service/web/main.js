// Shows the screen that the address names. Routes live in the hash, which no server sees.

import { request } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { Problem, dismissProblem, showProblem } from "./lib/notices.js";
import { gameScreen } from "./play/game.js";
import { homeScreen } from "./play/home.js";
import { newGameScreen } from "./play/new-game.js";
import { chooserScreen } from "./replay/chooser.js";
import { replayScreen } from "./replay/player.js";
import { fromGame, fromRecord, fromSeed } from "./replay/sources.js";
import { simulateScreen } from "./simulate/screen.js";

const ROUTES = [
  [/^\/?$/, "play", homeScreen],
  [/^\/new\/(\w+)$/, "play", newGameScreen],
  [/^\/game\/(\w+)$/, "play", gameScreen],
  [/^\/replay$/, "replay", chooserScreen],
  [/^\/replay\/game\/(\w+)$/, "replay", replayScreen(fromGame)],
  [/^\/replay\/seed$/, "replay", replayScreen(fromSeed)],
  [/^\/replay\/record\/([\w-]+)$/, "replay", replayScreen(fromRecord)],
  [/^\/simulate$/, "simulate", simulateScreen],
];

const main = document.querySelector("main");
let rules;
let visit;

/** A screen is a function of the visit. Its `signal` ends all that the screen started. */
async function openScreen(signal) {
  const [path, ...search] = location.hash.slice(1).split("?");
  const [pattern, section, screen] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.id === section ? "page" : null;
  }
  if (!screen) throw new Problem("There is no page at this address.");
  rules ??= await loadRules(signal);
  const query = new URLSearchParams(search.join("?"));
  return screen({ id: path.match(pattern)[1], query, rules, signal });
}

async function loadRules(signal) {
  const { games } = await request("v1/rules", { signal });
  return new Map(games.map((game) => [game.id, game]));
}

function deadEnd(error) {
  if (!(error instanceof Problem)) throw error;
  return h(
    "section.panel.narrow",
    h("h1", "That did not work"),
    h("p", error.message),
    h("p", h("a.button", { href: "#/" }, "Back to the games")),
  );
}

async function navigate() {
  const isFirst = !visit;
  visit?.abort();
  const { signal } = (visit = new AbortController());
  dismissProblem();
  main.replaceChildren(h("p.loading", { role: "status" }, "Shuffling…"));
  const screen = await openScreen(signal).catch(deadEnd);
  if (signal.aborted) return;
  main.replaceChildren(screen);
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · cardfold`;
  heading.tabIndex = -1;
  if (!isFirst) heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Handlers just await the API: whatever it refuses ends up here, and is shown in words.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem) showProblem(event.reason);
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
addEventListener("hashchange", navigate);
navigate();
