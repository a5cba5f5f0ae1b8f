// How long the page dwells on each event. Bots answer at once, which nobody could follow.

import { moduleOf } from "../games/index.js";
import { field, select } from "../lib/controls.js";
import { recall, remember } from "../lib/memory.js";
import { inWords } from "../lib/words.js";

const PACES = { slow: 1.8, normal: 1, fast: 0.3, instant: 0 };

const pace = () => recall("pace") ?? "normal";

export function pauseAfter(game, event) {
  const { PAUSES, USUAL_PAUSE = 0 } = moduleOf(game);
  return (PAUSES[event.type] ?? USUAL_PAUSE) * PACES[pace()];
}

export function paceField() {
  const choices = Object.keys(PACES).map((name) => [name, inWords(name)]);
  const onchange = ({ target }) => remember("pace", target.value);
  return field("Pace", select(choices, pace(), { onchange }));
}
