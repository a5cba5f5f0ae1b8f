// What players are called. Names are stored as typed, and shown by the rule of the transcript.

import { inWords } from "./words.js";

// Persian words and families of emoji need their joiners, and Scotland's flag its tags.
const UNSEEN = /(?![\s\u200c\u200d\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Cs}]|\ufeff/gu;
const BLANK_LETTERS = /[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0]/g;
const EDGES = /^[ \u200c\u200d]+|[ \u200c\u200d]+$/g;
const VISIBLE = /[^\p{C}\p{M}\p{Z}]/u;

/** Without what cannot be seen, or null if that is all of it. */
export function visibleName(typed) {
  const kept = (typed ?? "").replace(UNSEEN, "").replace(BLANK_LETTERS, "");
  const name = kept.replace(/\s+/g, " ").replace(EDGES, "");
  return VISIBLE.test(name) ? name : null;
}

const look = (name) =>
  name
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\p{Cf}\ufe0e\ufe0f]/gu, "");

/** For a list of seats, of which one may be the reader's. */
export function seatLabels(players, you) {
  const own = (name) => (visibleName(players[you].name) ? `${name} (you)` : "You");
  return playerNames(players).map((name, seat) => (seat === you ? own(name) : name));
}

/** One for each seat, and no two alike. */
export function playerNames(players) {
  const unnamed = (kind, seat) => `${kind === "human" ? "Player" : inWords(kind)} ${seat + 1}`;
  const names = players.map(({ kind, name }, seat) => visibleName(name) ?? unnamed(kind, seat));
  const numbered = names.map((name, seat) => `${name} (${seat + 1})`);
  const isShared = (name, all) => all.filter((other) => look(other) === look(name)).length > 1;
  const shown = names.map((name, seat) => (isShared(name, names) ? numbered[seat] : name));
  return shown.some((name) => isShared(name, shown)) ? numbered : shown;
}
