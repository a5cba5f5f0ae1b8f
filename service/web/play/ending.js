// Below the final score: who had help, and what to do next.

import { request } from "../lib/api.js";
import { primaryButton } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ticketFor } from "../lib/memory.js";
import { counted } from "../lib/words.js";
import { gameAddress, sitDown } from "./start.js";

const SETTLE_MS = 1200;

/** Calls back once the user has stopped tapping and typing, as they were to make moves. */
export function whenSettled(callback, signal) {
  const settled = new AbortController();
  let timer;
  function restart() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      settled.abort();
      if (!signal.aborted) callback();
    }, SETTLE_MS);
  }
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, restart, { signal: settled.signal });
  }
  restart();
}

export function ending(game, rules, scene, isSettled) {
  const next = h("div.row.next", { inert: !isSettled }, nextSteps(game, rules));
  return [standIns(game.view, scene), next];
}

function standIns({ stand_in_moves }, { name }) {
  const lines = stand_in_moves.map(
    (moves, seat) =>
      moves > 0 && h("li", `A bot or the clock made ${counted(moves, "move")} for ${name(seat)}.`),
  );
  return h("ul.stand-ins", lines);
}

function nextSteps({ path, access, view }, { analysable }) {
  async function rematch() {
    const { id, token } = await request(`${path}/rematch`, { ...access, body: {} });
    sitDown(id, { game: view.game, token, owner: ticketFor(view.id).owner, follows: view.id });
  }
  const link = (href, label) => h("a.button", { href }, label);
  const again = view.contest
    ? link(`#/contest/${view.contest}`, "Back to the contest")
    : view.seat === null
      ? view.next_game && link(gameAddress(view.next_game), "Watch the rematch")
      : primaryButton(view.next_game ? "Join the rematch" : "Rematch", rematch);
  const replay = `#/replay/game/${view.id}`;
  const analyse = analysable && link(`${replay}?at=${view.seq}&analysis=new`, "Analyse");
  return [again, link(replay, "Watch the replay"), analyse];
}
