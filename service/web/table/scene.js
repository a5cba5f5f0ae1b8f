// A scene is a position as somebody looks at it: whose cards they see, and what seats are called.

import { moduleOf } from "../games/index.js";
import { playerNames } from "../lib/names.js";

/** `viewer` is a seat or null. In a `live` game, that seat is "you". */
export function sceneOf(position, { viewer, open, live = false }) {
  const names = playerNames(position.players);
  const isYou = (seat) => live && seat === viewer;
  const name = (seat) => (isYou(seat) ? "you" : names[seat]);
  const conjugated = (verb) => verb + (verb.endsWith("s") ? "es" : "s");
  return {
    ...position,
    rules: moduleOf(position.game),
    viewer,
    open,
    live,
    names,
    near: viewer ?? 0,
    isYou,
    name,
    does: (seat, verb) => `${name(seat)} ${isYou(seat) ? verb : conjugated(verb)}`,
    sees: (seat) => open || seat === viewer,
  };
}
