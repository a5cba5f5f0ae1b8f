// The README's game, replay and simulation, with types from /openapi.json.
//
// npm install && npm start

import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type View = components["schemas"]["View"];
type Json = "application/json" | "application/problem+json"; // a replay can also be had as NDJSON

const api = createClient<paths, Json>({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

function ok<T>(reply: { data?: T; error?: { detail: string } }): T {
  if (reply.data === undefined) throw new Error(reply.error?.detail);
  return reply.data;
}

/** `game` decides the types of a view's state and options. */
function describe(view: View): string {
  switch (view.game) {
    case "war":
      return `Round ${view.state.rounds + 1} of at most ${view.options.max_rounds.toFixed()}`;
    case "twelve_days":
      return `Day ${view.state.day}: ${view.state.phase} one of ${view.state.hand?.join(" ")}`;
    default:
      return `Turn ${view.turn}`;
  }
}

const game = ok(
  await api.POST("/v1/games", {
    body: { game: "twelve_days", players: ["human", "greedy", "random"], seed: 42 },
  }),
);
const view = ok(
  await api.POST("/v1/games/{id}/moves", {
    params: { path: { id: game.id }, query: { wait: 25 } },
    headers: { Authorization: `Bearer ${game.tokens[0]}` },
    body: { type: "give", card: 12 },
  }),
);
console.log(describe(view));

const replay = ok(await api.POST("/v1/replays", { body: { game: "war", players: 2, seed: 42 } }));
console.log(`Seat ${replay.result?.winners[0]} wins in round ${replay.result?.rounds}`);

const { id } = ok(
  await api.POST("/v1/simulations", {
    body: { game: "war", players: 2, games: 1_000_000, seed: "bench" },
  }),
);
let simulation;
do {
  const params = { path: { id }, query: { wait: 25 } };
  simulation = ok(await api.GET("/v1/simulations/{id}", { params }));
} while (simulation.status === "queued" || simulation.status === "running");
console.log(`Half of all games end by round ${simulation.summary.rounds.median}`);
