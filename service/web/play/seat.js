// Taking a seat and giving it up, such that nobody gets two, and nobody loses theirs.

import { ignoring, randomKey, request } from "../lib/api.js";
import { keepTicket, ticketFor } from "../lib/memory.js";
import { Problem } from "../lib/notices.js";
import { knownKey, ownKey, player } from "../lib/player.js";
import { go } from "../lib/visit.js";
import { findCarriedTokens } from "./own-games.js";

export const gamePath = (id) => `v1/games/${id}`;

/** The game as this browser's seat sees it, if it has one or can get it back. */
export async function openView(id, signal) {
  if (ticketFor(id).joining)
    await join(id).catch(ignoring("game_full", "game_over", "already_seated"));
  const { token } = ticketFor(id);
  const view = await request(gamePath(id), { token, signal }).catch((error) => {
    if (!token || error.code !== "unauthorized") throw error;
    forgetSeat(id);
  });
  if (!view) return openView(id, signal);
  if (token) keepTicket(id, { game: view.game });
  if (!token && (await findOwnSeat(view, signal))) return openView(id, signal);
  const mayBeRematch = !token && view.status !== "waiting";
  return mayBeRematch && (await findCarriedTokens(view, signal)) ? openView(id, signal) : view;
}

/** One that this player has taken on another device, or been given in a contest. */
async function findOwnSeat({ id, game, player_ids }, signal) {
  const token = player_ids?.includes(player()?.id) && (await knownKey());
  signal.throwIfAborted();
  if (token) keepTicket(id, { game, token });
  return Boolean(token);
}

/** Every tab and every retry joins with this one key, and so gets the same seat. */
export function prepareToJoin({ id, game }) {
  if (!ticketFor(id).key) keepTicket(id, { game, key: randomKey() });
}

export async function takeSeat(view, name) {
  prepareToJoin(view);
  if (!ticketFor(view.id).token) await join(view.id, name).catch(ignoring("already_seated"));
  go();
}

/** The body is kept until it is answered, as a repeat must be the same, even after a reload. */
async function join(id, name) {
  const { key, joining = { name: name ?? "" } } = ticketFor(id);
  keepTicket(id, { joining });
  try {
    const { token } = await request(`${gamePath(id)}/seats`, {
      body: joining,
      key,
      token: await ownKey(),
    });
    keepTicket(id, { token, joining: undefined });
  } catch (error) {
    if (error instanceof Problem) keepTicket(id, { joining: undefined });
    throw error;
  }
}

export async function leaveSeat(id) {
  const leaving = request(`${gamePath(id)}/leave`, { token: ticketFor(id).token, body: {} });
  await leaving.catch(ignoring("unauthorized")); // an earlier try arrived after all
  forgetSeat(id);
  go();
}

/** The key goes too, as it would bring the void token back. */
const forgetSeat = (id) => keepTicket(id, { token: undefined, key: undefined });
