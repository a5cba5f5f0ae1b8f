// What somebody agrees to by sitting down at a table.

import { counted, duration, houseRules } from "../lib/words.js";

/** `{text, isWarning}` for each, for the viewer's seat, or else for any that is free. */
export function terms(view, rules) {
  const { players, seat, move_seconds, commitment, opening_moves, allow_autoplay } = view;
  const mayBeOurs = (other) => (seat === null ? players[other].kind === "open" : other === seat);
  const made = Math.max(0, ...opening_moves.filter((_, other) => mayBeOurs(other)));
  const warnings = [
    !commitment && "Whoever opened this table knows the cards.",
    made > 0 &&
      `${counted(made, "move")} will be made in your name at the deal, and may decide the game.`,
  ];
  const others = [
    move_seconds && `${duration(move_seconds)} for each move, or a random one is made for you.`,
    !allow_autoplay && "No bot may play for a person.",
    ...houseRules(rules, view.options).map((rule) => `${rule}.`),
  ];
  return [...warnings, ...others].flatMap((text, index) =>
    text ? { text, isWarning: index < warnings.length } : [],
  );
}
