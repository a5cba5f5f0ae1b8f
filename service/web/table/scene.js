// A scene is a position as somebody looks at it: whose cards they see, and what seats are called.

import { moduleOf } from "../games/index.js";
import { playerNames, visibleName } from "../lib/names.js";

/** `viewer` is the seat that is looked from, and `you` the reader's own. Each can be null. */
export function sceneOf(position, { viewer, you, open, live = false }) {
  const names = playerNames(position.players);
  const isYou = (seat) => seat === you && (live || !visibleName(position.players[seat].name));
  const name = (seat) => (isYou(seat) ? "you" : names[seat]);
  const conjugated = (verb) => verb + (verb.endsWith("s") ? "es" : "s");
  return {
    ...position,
    rules: moduleOf(position.game),
    cloth: moduleOf(position.game).CLOTH ?? position.game,
    viewer,
    you,
    open,
    live,
    names,
    near: viewer ?? 0,
    name,
    does: (seat, verb) => `${name(seat)} ${isYou(seat) ? verb : conjugated(verb)}`,
    sees: (seat) => open || seat === viewer,
  };
}
