// The games that this browser has a ticket for, as they stand on the server.

import { request } from "../lib/api.js";
import { keepTicket, noteOnTicket, ticketFor, tickets } from "../lib/memory.js";
import { knownKey } from "../lib/player.js";

const MOST_VIEWS = 200; // in one request
const MOST_REMATCHED = 20; // games that are watched for a rematch, which adds no event

/** The `{id, view, problem}` for each `{id, token, after}`. */
async function fetchViews(wanted, signal) {
  const results = [];
  for (let from = 0; from < wanted.length; from += MOST_VIEWS) {
    const body = { games: wanted.slice(from, from + MOST_VIEWS) };
    results.push(...(await request("v1/views", { body, signal })).results);
  }
  return results;
}

const gameTickets = () => tickets().filter(({ game, token, owner }) => game && (token || owner));

/**
 * `{ticket, view}` for each, newest first, or `{ticket, problem}` for one that the server has but
 * cannot open. Pass the last list, and only changes are fetched. A friend's rematch joins the list.
 */
export async function ownGames(signal, last = []) {
  const views = new Map(last.map(({ ticket, view }) => [ticket.id, view]));
  const held = gameTickets();
  const wanted = held.map(({ id, token }, index) => {
    const { result, seq } = views.get(id) ?? {};
    return { id, token, after: result && index < MOST_REMATCHED ? null : seq };
  });
  const results = await fetchViews(wanted, signal);
  const games = results.flatMap(({ id, view, problem }, index) => {
    const ticket = held[index];
    if (view?.result || problem?.code === "not_found") noteOnTicket(id, { finished: true });
    if (problem) return problem.status >= 500 ? { ticket, problem } : [];
    return { ticket, view: view ?? views.get(id) };
  });
  const asked = games
    .slice(0, MOST_REMATCHED)
    .filter(({ view }) => view?.next_game && !ticketFor(view.next_game).id);
  for (const { ticket, view } of asked) {
    const { game, token, owner } = ticket;
    keepTicket(view.next_game, { game, token, owner, follows: view.id });
  }
  return asked.length ? ownGames(signal, games) : games;
}

/** A ticket for each game of the player's that this browser has not seen: the unfinished, and the latest. */
export async function fetchTickets(signal) {
  const key = await knownKey();
  for (const status of key ? ["", "&status=playing", "&status=waiting"] : []) {
    const { games } = await request(`v1/me/games?limit=${MOST_VIEWS}${status}`, {
      token: key,
      signal,
    });
    for (const { id, game, seat, is_owner, result, created_at } of games.toReversed()) {
      const { token, owner } = ticketFor(id);
      if (isToken(token) || isToken(owner)) continue;
      const access = { token: seat === null ? undefined : key, owner: is_owner ? key : undefined };
      keepTicket(id, { game, ...access, finished: Boolean(result), at: Date.parse(created_at) });
    }
  }
}

/** As against a player's key, which any game takes, if only to be watched. */
const isToken = (text) => Boolean(text) && !/^cf_\w{32}_/.test(text);

/** Tokens carry over to a rematch, and to its rematch. Returns whether one of ours fits here. */
export async function findCarriedTokens({ id, game }, signal) {
  const earlier = gameTickets().filter((ticket) => ticket.game === game && ticket.id !== id);
  const tokens = [
    ...new Set(earlier.flatMap(({ token, owner }) => [token, owner]).filter(isToken)),
  ];
  const results = await fetchViews(
    tokens.map((token) => ({ id, token })),
    signal,
  );
  for (const [index, { view }] of results.entries()) {
    if (view) keepTicket(id, { game, [view.seat === null ? "owner" : "token"]: tokens[index] });
  }
  return Boolean(ticketFor(id).token);
}
