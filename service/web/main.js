// Shows the screen that the address names. Routes live in the hash, which no server sees.

import { contestScreen } from "./contests/contest.js";
import { contestsScreen } from "./contests/list.js";
import { learnGames } from "./games/index.js";
import { orProblem, request } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { ignoreDoubleClicks } from "./lib/double-clicks.js";
import { Problem, dismissProblem, lastWords, showProblem } from "./lib/notices.js";
import { beginVisit, sleep } from "./lib/visit.js";
import { gameScreen } from "./play/game.js";
import { homeScreen } from "./play/home.js";
import { meScreen } from "./play/me.js";
import { newGameScreen } from "./play/new-game.js";
import { chooserScreen } from "./replay/chooser.js";
import { replayScreen } from "./replay/player.js";
import { fromGame, fromRecord, fromSeed } from "./replay/sources.js";
import { simulateScreen } from "./simulate/screen.js";

const ROUTES = [
  [/^$/, "play", homeScreen],
  [/^\/new\/([^/]+)$/, "play", newGameScreen],
  [/^\/game\/(\w+)$/, "play", gameScreen],
  [/^\/me(?:\/([\w-]+))?$/, "play", meScreen],
  [/^\/contests$/, "contests", contestsScreen],
  [/^\/contests?\/(\w+)$/, "contests", contestScreen],
  [/^\/replay$/, "replay", chooserScreen],
  [/^\/replay\/game\/(\w+)$/, "replay", replayScreen(fromGame)],
  [/^\/replay\/seed$/, "replay", replayScreen(fromSeed)],
  [/^\/replay\/record\/([\w-]+)$/, "replay", replayScreen(fromRecord)],
  [/^\/simulate$/, "simulate", simulateScreen],
];

// What a link picks up from the sentence around it: marks, brackets, quotes and spaces.
const STRAY_END = /([./,;:!?)\]'*]|%(2[02]|3E|C2%BB|E[23]%80%\w\w))+$/;
const HEARTBEAT_MS = 5000;

const main = document.querySelector("main");
let rules;

async function openScreen(signal) {
  const [typedPath, ...search] = location.hash.slice(1).replace(STRAY_END, "").split("?");
  const path = typedPath.replace(STRAY_END, "");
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
  learnGames(games);
  return new Map(games.map((game) => [game.id, game]));
}

/** So that a screen with nothing to ask, or in a long poll, also notices a loss of contact. */
async function heartbeat(signal) {
  for (;;) {
    await sleep(HEARTBEAT_MS, signal);
    if (!document.hidden) await request("v1/rules", { method: "HEAD", signal }).catch(orProblem);
  }
}

function deadEnd(error) {
  if (!(error instanceof Problem)) throw error;
  return lastWords("That did not work", error.message);
}

/** The first screen leaves the focus at the top of the page, as any page does. */
async function navigate({ isFirst }) {
  const signal = beginVisit();
  dismissProblem();
  main.replaceChildren(h("p.loading", { role: "status" }, "Shuffling…"));
  const screen = await openScreen(signal).catch(deadEnd);
  if (signal.aborted) return;
  main.replaceChildren(screen);
  heartbeat(signal);
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · cardfold`;
  heading.tabIndex = -1;
  if (!isFirst) heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Handlers just await the API: whatever it refuses ends up here, and is shown in words.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem) showProblem(event.reason.message);
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
addEventListener("hashchange", () => navigate({ isFirst: false }));
ignoreDoubleClicks();
navigate({ isFirst: true });
