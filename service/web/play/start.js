// Starting a game, and sitting down at it.

import { request } from "../lib/api.js";
import { keepTicket, recall } from "../lib/memory.js";
import { ownKey } from "../lib/player.js";
import { go } from "../lib/visit.js";

const BOT_NAMES = ["Noel", "Holly", "Robin", "Ivy", "Carol", "Nick"];

export const gameAddress = (id) => `#/game/${id}`;

export const me = (name = recall("name")) => ({ kind: "human", name: name ?? "" });

/** Bots get names, as "Holly takes gift 7" reads better than a seat's number. */
export function guest(seat, kind) {
  return { kind, name: kind === "open" ? null : BOT_NAMES[seat] };
}

/** `body` has one human seat, which becomes this browser's. */
export async function startGame(body) {
  const asPlayer = { token: await ownKey(), needsApiKey: true };
  const { id, game, tokens, owner_token } = await request("v1/games", { body, ...asPlayer });
  sitDown(id, { game, token: tokens.find(Boolean), owner: owner_token });
}

export function sitDown(id, ticket) {
  keepTicket(id, ticket);
  go(gameAddress(id));
}
