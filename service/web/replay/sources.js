// The three things that can be replayed. Each gives `{events, record}`, with every card open.

import { request, requestLines } from "../lib/api.js";
import { readRecordAddress, readSeedAddress } from "./addresses.js";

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
  return { events, record };
}

export const fromSeed = (visit) => fromBody(readSeedAddress(visit.query), visit);

export const fromRecord = async (visit) => fromBody(await readRecordAddress(visit.id), visit);

async function fromBody(body, { rules, signal }) {
  const events = await requestLines("v1/replays", { body, signal });
  const { game, players, seed, deal, options, layout } = events[0];
  const { choices, bots } = rules.get(game);
  if (choices && !body.moves && players.every(({ kind }) => bots.includes(kind))) {
    return fromGame({ id: await letBotsPlay(body, signal), signal });
  }
  return { events, record: { ...body, game, players, seed, deal, options, layout } };
}

/** A replay runs no bots. A game of them does, and its seed fixes how it comes out. */
async function letBotsPlay(body, signal) {
  let view = await request("v1/games", { body, signal });
  while (view.status !== "finished")
    view = await request(`v1/games/${view.id}?wait=25`, { signal });
  return view.id;
}
