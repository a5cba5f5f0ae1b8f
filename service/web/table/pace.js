// How long the page dwells on each event. Bots answer at once, which nobody could follow.

import { moduleOf } from "../games/index.js";
import { field, select } from "../lib/controls.js";
import { recall, remember } from "../lib/memory.js";
import { inWords } from "../lib/words.js";

const PACES = { slow: 1.8, normal: 1, fast: 0.3, instant: 0 };
const LEAST_ROUND_MS = 500;

const pace = () => recall("pace") ?? "normal";

export function pauseAfter(game, event) {
  const { PAUSES, USUAL_PAUSE = 0 } = moduleOf(game);
  return (PAUSES[event.type] ?? USUAL_PAUSE) * PACES[pace()];
}

/** About how long it takes to show a move of each seat, and what comes of them. */
export function pauseForRound({ game, players }) {
  const { MOVES = [], HEADLINES = [] } = moduleOf(game);
  const ofMove = pauseAfter(game, { type: MOVES[0] });
  const ofNews = Math.max(ofMove, ...HEADLINES.map((type) => pauseAfter(game, { type })));
  return Math.round(Math.max(LEAST_ROUND_MS, players.length * ofMove + ofNews));
}

export function paceField(onChange) {
  const choices = Object.keys(PACES).map((name) => [name, inWords(name)]);
  function onchange({ target }) {
    remember("pace", target.value);
    onChange?.();
  }
  return field("Pace", select(choices, pace(), { onchange }));
}
