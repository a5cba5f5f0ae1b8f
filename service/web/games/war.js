// War: the highest card takes the pot, and seats that tie fight on.

import { h } from "../lib/dom.js";
import { change } from "../lib/lists.js";
import { counted, figure, listed, withArticle } from "../lib/words.js";
import { back, cardName, frenchCard, frenchChip, pile, rankName } from "../table/cards.js";

const ROUNDS_OVER_HTTP = 20_000;

export const MOVES = ["flipped"];
export const HEADLINES = ["round_won", "war_declared", "stalemate"];
export const PAUSES = { flipped: 350, round_won: 1100, war_declared: 1500, stalemate: 1800 };

export function evolve(state, event) {
  switch (event.type) {
    case "dealt":
      return deal(event);
    case "flipped":
      return flip(state, event);
    case "war_declared": {
      const contenders = event.contenders.filter((seat) => !event.short.includes(seat));
      return { ...state, contenders, owed: event.owed, at_war: true, wars: state.wars + 1 };
    }
    case "round_won":
      return closeRound(takePot(state, event), event.winner);
    case "stalemate":
      return closeRound(setPotAside(state), null);
  }
}

function deal({ stack_sizes, set_aside_size, hands, set_aside }) {
  const counts = { rounds: 0, wars: 0, wars_won: stack_sizes.map(() => 0), last_round: null };
  return openRound({ stack_sizes, set_aside_size, hands, set_aside, ...counts });
}

function flip(state, { seat, up, down, down_size }) {
  const shown = up ? [up] : [];
  const faces = [...Array(down_size).fill(null), ...shown];
  return {
    ...state,
    stack_sizes: change(state.stack_sizes, seat, (size) => size - faces.length),
    laid: change(state.laid, seat, (laid) => [...laid, ...faces]),
    owed: state.owed.with(seat, 0),
    hands: state.hands && change(state.hands, seat, (stack) => stack.slice(faces.length)),
    pot: state.pot && change(state.pot, seat, (laid) => [...laid, ...down, ...shown]),
  };
}

function takePot(state, { winner, pot, pot_size }) {
  return {
    ...state,
    stack_sizes: change(state.stack_sizes, winner, (size) => size + pot_size),
    wars_won: change(state.wars_won, winner, (won) => won + state.at_war),
    hands: state.hands && change(state.hands, winner, (stack) => [...stack, ...pot]),
  };
}

function setPotAside(state) {
  const set_aside_size = state.set_aside_size + state.laid.flat().length;
  return { ...state, set_aside_size, set_aside: state.set_aside?.concat(...state.pot) };
}

function closeRound(state, winner) {
  return openRound({
    ...state,
    rounds: state.rounds + 1,
    last_round: { winner, laid: state.laid },
  });
}

function openRound(state) {
  const owed = state.stack_sizes.map((size) => Math.min(size, 1));
  const laid = owed.map(() => []);
  const pot = state.hands && laid;
  return { ...state, owed, laid, pot, contenders: owing(owed), at_war: false };
}

const owing = (owed) => owed.flatMap((cards, seat) => (cards ? [seat] : []));

export const toMove = (state) => owing(state.owed);

export function describe(scene) {
  const { event, does } = scene;
  switch (event.type) {
    case "flipped": {
      const down = event.down_size ? ` ${counted(event.down_size, "card")} face down` : "";
      if (!event.up) return `${does(event.seat, "lay")}${down}, too few to fight.`;
      const up = `the ${cardName(event.up)}`;
      return `${does(event.seat, down ? "lay" : "flip")}${down && `${down}, then`} ${up}.`;
    }
    case "war_declared":
      return describeWar(scene);
    case "round_won":
      return describeWin(scene) + describeLosers(scene);
    case "stalemate":
      return `Round ${figure(event.round)}: nobody can fight on, so the pot is set aside.${describeLosers(scene)}`;
  }
}

function describeWar({ event, state, name }) {
  const ranks = new Set(event.contenders.map((seat) => `${rankName(state.laid[seat].at(-1))}s`));
  const fighters = listed(event.contenders.map(name));
  const others = state.laid.filter((cards) => cards.length).length > event.contenders.length;
  const short = event.short.length
    ? ` Too few cards to fight: ${listed(event.short.map(name))}.`
    : "";
  const tie = `${fighters} tie with ${listed([...ranks])} and go to war`;
  return `${tie}${others ? ", without the others" : ""}.${short}`;
}

function describeWin({ event, state, does }) {
  const { laid } = state.last_round;
  const card = withArticle(rankName(laid[event.winner].at(-1)));
  const prize = counted(event.pot_size, "card");
  const wonWar = laid.some((cards) => cards.length > 1);
  const how = wonWar ? `the war and ${prize} with ${card}` : `${prize} with ${card}`;
  return `Round ${figure(event.round)}: ${does(event.winner, wonWar ? "win" : "take")} ${how}.`;
}

function describeLosers({ state, does }) {
  const isNewlyOut = (cards, seat) => cards.length && isOut(state, seat);
  const told = (cards, seat) => (isNewlyOut(cards, seat) ? ` ${does(seat, "drop")} out.` : "");
  return state.last_round.laid.map(told).join("");
}

export function verdict({ result, options, does }) {
  const { outcome, winners, wars_won, cycle_length } = result;
  const rounds = counted(result.rounds, "round");
  switch (outcome) {
    case "draw":
      return `A draw: after ${rounds}, nobody has a card.`;
    case "endless":
      return `This game never ends: it repeats every ${counted(cycle_length, "round")}.`;
    case "round_limit":
      return `No winner within the limit of ${rounds}.`;
  }
  const wars = wars_won[winners[0]];
  const how = wars === options.wars_to_win ? `, as the first to win ${counted(wars, "war")}` : "";
  return `${does(winners[0], "win")} after ${rounds}${how}.`;
}

export function howToPlay({ jokers, wars_to_win, face_down, when_short, ties, max_rounds }) {
  const orWars = wars_to_win ? `, or be the first to win ${counted(wars_to_win, "war")}` : "";
  const tie =
    ties === "any"
      ? "Any tie starts a war, and even a higher card outside it loses"
      : "A tie for the highest card starts a war";
  const down =
    face_down === "by_rank"
      ? "one card fewer than the tied card is worth (a court card 10, an ace 11)"
      : counted(face_down, "card");
  const short = when_short === "lose" ? "you lose the war" : "your last one fights";
  return [
    ["The aim", `Take all the cards${orWars}. After ${counted(max_rounds, "round")}, nobody wins.`],
    [
      "The deck",
      `${jokers ? "54 cards, from the 2s up to the aces and the jokers" : "52 cards, from the 2s up to the aces"}. Suits mean nothing.`,
    ],
    ["Each round", "Everyone flips their top card, and the highest takes them all."],
    [
      "War",
      `${tie}. Those who tied ${face_down ? `lay ${down} face down and ` : ""}flip again, for all that lies on the table. With too few cards, ${short}.`,
    ],
  ];
}

export function prompt({ state, viewer }) {
  if (!state.at_war) return "Flip your top card.";
  return `To war: lay ${counted(state.owed[viewer], "card")}.`;
}

export const moveLabel = () => "Flip";

/** Between rounds the last one stays on the table, so that one can see who won it. */
const isBetweenRounds = ({ laid, last_round }) => last_round && !laid.flat().length;

export const stage = (state) => `Round ${figure(state.rounds + !isBetweenRounds(state))}`;

export const isOut = (state, seat) => !state.stack_sizes[seat] && !state.laid[seat].length;

export function centre({ state }) {
  const aside = state.set_aside_size > 0 && h("small", `${state.set_aside_size} set aside`);
  const title = state.at_war ? "War!" : stage(state);
  return h("div.labelled", h("p.stage", { class: { alarm: state.at_war } }, title), aside);
}

export function spot({ state, open }, seat) {
  const past = isBetweenRounds(state);
  const faces = (past ? state.last_round : state).laid[seat];
  const hidden = (open && !past && state.pot[seat]) || [];
  const cards = faces.map((card, index) => {
    if (card) return frenchCard(card);
    return hidden[index] ? frenchCard(hidden[index], { secret: true }) : back();
  });
  const won = past && state.last_round.winner === seat;
  const lost = past ? !won : !state.contenders.includes(seat);
  return [pile(state.stack_sizes[seat], "Stack"), h("div.laid", { class: { won, lost } }, cards)];
}

export function holding({ state, open }, seat) {
  return open && h("div.chips", state.hands[seat].map(frenchChip));
}

export function standing({ state, options }, seat) {
  if (isOut(state, seat)) return "Out";
  const won = state.wars_won[seat];
  return options.wars_to_win
    ? `${won} of ${options.wars_to_win} wars`
    : `${counted(won, "war")} won`;
}

export const score = ({ wars_won, cards_left }) => ({ "Wars won": wars_won, Cards: cards_left });

export const MEASURE = {
  label: "Cards held",
  of: ({ stack_sizes, laid }) => stack_sizes.map((size, seat) => size + laid[seat].length),
};

export const TITLES = {
  cycle_length: "Length of the endless cycles",
  endless: "An endless one",
  draw: "A draw",
  round_limit: "At the round limit",
};

export const isTooLong = ({ max_rounds }) => max_rounds > ROUNDS_OVER_HTTP;

export const cover = () => ["7D", "KH", "AS"].map((card) => frenchCard(card));
