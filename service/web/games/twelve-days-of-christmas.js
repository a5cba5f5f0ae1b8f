// 12 Days of Christmas: shed singles, sets and runs. The lowest card leads next.

import { h } from "../lib/dom.js";
import { counted, withArticle } from "../lib/words.js";
import { carolCard } from "../table/cards.js";
import { dealt, describeDraw, draw, lay, stock } from "./hands.js";

export { holding } from "./hands.js";

export const MOVES = ["played", "passed"];
export const MAY_PASS = true;
export const COMBINES = true;
export const HEADLINES = ["played", "passed", "round_won"];
export const PAUSES = { played: 900, passed: 700, round_won: 1700, drew: 400 };

export function evolve(state, event, viewer) {
  switch (event.type) {
    case "dealt":
      return { ...dealt(event), round: 1, leader: 0, trick: [], past_tricks: [] };
    case "played":
    case "passed": {
      const { seat, cards = [] } = event;
      return { ...lay(state, seat, cards, viewer), trick: [...state.trick, { seat, cards }] };
    }
    case "round_won": {
      const past_tricks = [...state.past_tricks, state.trick];
      return { ...state, round: state.round + 1, leader: event.winner, trick: [], past_tricks };
    }
    case "drew":
      return draw(state, event.seats, event);
  }
}

export function toMove({ leader, trick, hand_sizes }, event) {
  const seats = hand_sizes.length;
  if (event.draw || trick.length === seats || hand_sizes.includes(0)) return [];
  return [(leader + trick.length) % seats];
}

function kindOf(cards) {
  if (cards.length === 1) return "single card";
  return cards[0] === cards[1] ? "set" : "run";
}

function spell(cards) {
  if (cards.length === 1) return withArticle(cards[0]);
  return `the ${kindOf(cards)} ${cards.join(" ")}`;
}

export function describe(scene) {
  const { event, state, does } = scene;
  switch (event.type) {
    case "played":
      return `${does(event.seat, state.trick.length > 1 ? "play" : "lead")} ${spell(event.cards)}.`;
    case "passed":
      return `${does(event.seat, "pass")}.`;
    case "round_won": {
      if (scene.rules.IS_HOUSE_RULE) return `${does(event.winner, "lead")} next.`;
      const equals = state.past_tricks.at(-1).filter(({ cards }) => cards[0] === event.lowest);
      const why = equals.length > 1 ? "the first of the lowest" : "the lowest card";
      return `The ${event.lowest} is ${why}, so ${does(event.winner, "lead")} next.`;
    }
    case "drew":
      return describeDraw(scene, event.seats);
  }
}

export function verdict({ result, does }) {
  return `${does(result.winners[0], "win")} after ${counted(result.rounds, "round")}.`;
}

export function howToPlay({ draw_after_trick }) {
  const draws = draw_after_trick
    ? "Then everyone draws a card, while the stock lasts."
    : "Nobody draws.";
  return [
    ["The aim", "Be the first to empty your hand."],
    ["The deck", "One 1, two 2s, and so on up to twelve 12s."],
    [
      "Leading",
      "Play a single card, a set of equal cards (5 5 5), or a run of two or more in a row (4 5 6).",
    ],
    [
      "Following",
      "The others have one turn each. Play the same kind, of any length, with a lowest card no higher than the leader’s. Or pass, which you always may.",
    ],
    ["The next round", `Whoever played the lowest card leads it; of equals, the first. ${draws}`],
  ];
}

export function prompt({ state, rules }, moves) {
  const lead = state.trick[0]?.cards;
  if (rules.IS_HOUSE_RULE) return "Your move.";
  if (!lead) return "Lead a single card, a set or a run.";
  const [kind, low] = [kindOf(lead), lead[0]];
  const limit = { set: `of ${low}s`, run: `that starts at ${low}` }[kind] ?? `of ${low}`;
  const wanted = `${kind} ${limit}${low > 1 ? " or lower" : ""}`;
  return moves.length > 1 ? `Play a ${wanted}, or pass.` : `You have no ${wanted}, so pass.`;
}

export const moveLabel = (scene, move) => `Play ${move?.cards.join(" ") ?? "cards"}`;

export const stage = ({ round }) => `Round ${round}`;

export function centre({ state, event }) {
  return [h("p.stage", stage(event?.type === "round_won" ? event : state)), stock(state)];
}

export function spot({ state, event }, seat) {
  const ended = event?.type === "round_won";
  const play = (ended ? state.past_tricks.at(-1) : state.trick).find((play) => play.seat === seat);
  const marks = { won: ended && event.winner === seat, lost: ended && event.winner !== seat };
  const cards = play?.cards.map((value) => carolCard(value));
  return h("div.laid", { class: marks }, cards?.length === 0 ? h("span.pass", "Pass") : cards);
}

export function standing({ state }, seat) {
  return `${counted(state.hand_sizes[seat], "card")}${state.leader === seat ? " · leads" : ""}`;
}

export const score = ({ cards_left }) => ({ "Cards left": cards_left });

export const MEASURE = { label: "Cards in hand", of: ({ hand_sizes }) => hand_sizes };

export const cover = () => [3, 4, 5].map((value) => carolCard(value));
