// The three things that can be replayed. Each gives `{events, record}`, with every card open, and
// `fetchView`, which gets the API's position for a query such as `at=5&seat=1`. A game that was
// played in this browser also gives its seat, as `you`.

import { orProblem, request, requestLines } from "../lib/api.js";
import { ticketFor } from "../lib/memory.js";
import { readRecordAddress, readSeedAddress } from "./addresses.js";

const WAIT_SECONDS = 25;

/** Reads only, so that a shared address needs no API key either. */
export async function fromGame({ id, signal }) {
  const record = await request(`v1/games/${id}/record`, { signal });
  const events = [];
  for (let more = true; more;) {
    const page = await request(`v1/games/${id}/events?after=${events.length}&limit=1000`, {
      signal,
    });
    events.push(...page.events);
    more = page.more;
  }
  const fetchView = (query) => request(`v1/games/${id}/replay?${query}`, { signal });
  const { token } = ticketFor(id);
  const own = token && (await request(`v1/games/${id}`, { token, signal }).catch(orProblem));
  return { events, record, fetchView, you: own?.seat };
}

export const fromSeed = (visit) => fromBody(readSeedAddress(visit.query), visit);

export const fromRecord = async (visit) => fromBody(await readRecordAddress(visit.id), visit);

export const replayView = (body, query, signal) =>
  request(`v1/replays?${query}&limit=1`, { body, signal, seconds: WAIT_SECONDS });

async function fromBody(body, { rules, signal }) {
  const events = await requestLines("v1/replays", { body, signal, seconds: WAIT_SECONDS });
  const { game, players, seed, deal, options, layout } = events[0];
  const { choices, bots } = rules.get(game);
  if (choices && !body.moves && players.every(({ kind }) => bots.includes(kind))) {
    return fromGame({ id: await letBotsPlay(body, signal), signal });
  }
  const record = { ...body, game, players, seed, deal, options, layout };
  return { events, record, fetchView: (query) => replayView(body, query, signal) };
}

/** A replay runs no bots. A game of them does, and its seed fixes how it comes out. */
async function letBotsPlay(body, signal) {
  let view = await request("v1/games", { body, signal });
  while (view.status !== "finished")
    view = await request(`v1/games/${view.id}?wait=${WAIT_SECONDS}`, {
      signal,
      seconds: WAIT_SECONDS,
    });
  return view.id;
}
