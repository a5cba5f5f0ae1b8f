// 12 Days: give a card to the left, then bid for the day's gift. Equal bids cancel.

import { h } from "../lib/dom.js";
import { change, countOf, range, sorted, sum } from "../lib/lists.js";
import { capitalised, counted, listed, withArticle } from "../lib/words.js";
import { back, carolCard, gift } from "../table/cards.js";
import { dealt, describeDraw, draw, holding as heldCards, lay, receive, stock } from "./hands.js";

export { verdict } from "./plain.js";

const DAYS = 12;
const LOW_BID = 4;
const NUMBER_WORDS = { 2: "two", 3: "three", 4: "four", 5: "five", 6: "six" };

export const MOVES = ["gave", "bid"];
export const HEADLINES = ["exchanged", "revealed"];
export const PAUSES = { gave: 250, bid: 250, exchanged: 700, revealed: 2600, drew: 400 };

const seatsOf = (state) => [...state.hand_sizes.keys()];

export function evolve(state, event, viewer) {
  switch (event.type) {
    case "dealt":
      return deal(event);
    case "gave":
    case "bid":
      return {
        ...lay(state, event.seat, [event.card], viewer),
        laid: event.seat === viewer ? event.card : state.laid,
        laid_by_seat: state.laid_by_seat?.with(event.seat, event.card),
      };
    case "exchanged":
      return exchange(state, event);
    case "revealed":
      return award(state, event);
    case "reshuffled":
      return reshuffle(state, event);
    case "drew":
      return nextDay(draw(state, seatsOf(state), event));
  }
}

function deal(event) {
  const gifts = event.hand_sizes.map(() => []);
  const seen = { gave: event.hand && [], got: event.hand && [], exchanges: event.hands && [] };
  const past = { gifts, auctions: [], discards: [], reshuffles: 0, ...seen };
  return startPhase({ ...dealt(event), ...past, day: 1, on_offer: [1] }, "give");
}

function startPhase(state, phase) {
  return { ...state, phase, laid: state.hand && null, laid_by_seat: state.hands?.map(() => null) };
}

function exchange(state, { cards, got }) {
  const fromTheRight = cards?.map((_, seat) => cards.at(seat - 1));
  return {
    ...startPhase(receive(state, seatsOf(state), fromTheRight, got), "bid"),
    gave: state.gave?.concat(state.laid),
    got: state.got?.concat(got),
    exchanges: state.exchanges?.concat([cards]),
  };
}

function award(state, { day, bids, winner, gifts, carried_over }) {
  return {
    ...state,
    phase: "draw",
    gifts: winner === null ? state.gifts : change(state.gifts, winner, (won) => won.concat(gifts)),
    on_offer: carried_over ? gifts : [],
    auctions: [...state.auctions, { day, bids, winner, gifts }],
  };
}

function reshuffle(state, { size, cards }) {
  return {
    ...state,
    stock: state.stock?.concat(cards),
    stock_size: state.stock_size + size,
    discards: [],
    reshuffles: state.reshuffles + 1,
  };
}

function nextDay(state) {
  const discards = sorted([...state.discards, ...state.auctions.at(-1).bids]);
  if (state.day === DAYS) return startPhase({ ...state, discards }, "score");
  const day = state.day + 1;
  return startPhase({ ...state, discards, day, on_offer: [...state.on_offer, day] }, "give");
}

export function toMove(state, event, before) {
  if (MOVES.includes(event.type)) return before.filter((seat) => seat !== event.seat);
  return ["give", "bid"].includes(state.phase) ? seatsOf(state) : [];
}

const neighbour = ({ players, viewer }, step) => (viewer + step + players.length) % players.length;

/** Without the reason, which the house rule may have changed. */
function describeOutcome({ event: { bids, winner, gifts }, does }) {
  const prize = `${gifts.length > 1 ? "gifts" : "gift"} ${listed(gifts)}`;
  if (winner === null) return `Nobody takes ${prize}.`;
  return `${does(winner, "take")} ${prize} with ${withArticle(bids[winner])}.`;
}

export function describe(scene) {
  const { event, state, does, sees } = scene;
  const card = sees(event.seat) ? withArticle(event.card) : "a card";
  switch (event.type) {
    case "gave":
      return `${does(event.seat, "give")} ${card}.`;
    case "bid":
      return `${does(event.seat, "bid")} ${card}.`;
    case "exchanged":
      return describeExchange(scene);
    case "revealed":
      return scene.rules.IS_HOUSE_RULE ? describeOutcome(scene) : describeAuction(scene);
    case "reshuffled":
      return "The discards are shuffled into a new stock.";
    case "drew":
      return describeDraw(scene, seatsOf(state));
  }
}

function describeExchange(scene) {
  const { event, viewer, name, does } = scene;
  if (viewer === null) return "The cards pass to the left.";
  const giver = neighbour(scene, -1);
  const card = withArticle(event.got ?? event.cards[giver]);
  return `${does(viewer, "get")} ${card} from ${name(giver)}.`;
}

function describeAuction({ event, name }) {
  const { bids, cancelled, winner, gifts, carried_over } = event;
  const prize = `${gifts.length > 1 ? "gifts" : "gift"} ${listed(gifts)}`;
  const equals = cancelled.map((bid) => `the ${NUMBER_WORDS[countOf(bids, bid)]} ${bid}s`);
  const cause = capitalised(`${listed(equals)} cancel`);
  if (winner === null) {
    const fate = carried_over ? `tomorrow’s winner also takes ${prize}` : `nobody takes ${prize}`;
    return `${cause}, so ${fate}.`;
  }
  const win = `takes ${prize} for ${name(winner)}`;
  if (bids[winner] === Math.min(...bids))
    return `The ${bids[winner]} is the lowest bid, and ${win}.`;
  return `${cause}, so the ${bids[winner]} ${win}.`;
}

export function howToPlay({ unwon_gift }) {
  const unwon = unwon_gift === "discard" ? "is lost" : "joins tomorrow’s";
  return [
    ["The aim", "Score the most points in twelve days, from gifts and from majorities."],
    ["The deck", "One 1, two 2s, and so on up to twelve 12s, and two 0s."],
    [
      "Each day",
      "Give a card to your left, bid a card face down for the day’s gift, then draw one.",
    ],
    [
      "Gifts",
      `A gift is worth its day: 1 point on day 1, and 12 on day 12. Equal bids cancel, and the lowest of the rest wins. If all cancel, the gift ${unwon}.`,
    ],
    [
      "Majorities",
      "At the end you score each value of which you hold the most cards, or tie for most: the most 9s are worth 9 points. So low cards win gifts, and high ones are worth collecting.",
    ],
  ];
}

export function sequel({ state: { hands }, name, rules }, { seat, move: { type, card } }) {
  if (type !== "give" || rules.IS_HOUSE_RULE) return null;
  const left = (seat + 1) % hands.length;
  if (card <= LOW_BID) return `That handed ${name(left)} a low card to bid with.`;
  const held = (who) => `${countOf(hands[who], card)} for ${name(who)}`;
  return `That left the race for the most ${card}s at ${held(seat)} and ${held(left)}.`;
}

export const stage = ({ day }) => `Day ${day}`;

export function prompt(scene) {
  const why = scene.rules.IS_HOUSE_RULE ? "" : " The lowest that nobody matches wins.";
  if (scene.state.phase === "bid") return `Bid a card.${why}`;
  return `Give a card to ${scene.name(neighbour(scene, 1))}, on your left.`;
}

export function moveLabel({ state }, move) {
  const verb = state.phase === "give" ? "Give" : "Bid";
  return `${verb} ${move ? `the ${move.card}` : "a card"}`;
}

export function centre({ state }) {
  const gifts = state.phase === "draw" ? state.auctions.at(-1).gifts : state.on_offer;
  return [
    h("div.labelled", h("p.stage", stage(state)), h("small", `of ${DAYS}`)),
    h("div.offer", { role: "group", "aria-label": "On offer" }, gifts.map(gift)),
    stock(state),
  ];
}

export function spot({ state, to_move, sees }, seat) {
  if (state.phase === "draw") {
    const { bids, winner } = state.auctions.at(-1);
    const marks = { won: winner === seat, cancelled: countOf(bids, bids[seat]) > 1 };
    return h("div.laid", { class: marks }, carolCard(bids[seat]));
  }
  if (state.phase === "score" || to_move.includes(seat)) return h("div.laid");
  const card = state.laid_by_seat?.[seat] ?? state.laid;
  return h("div.laid", sees(seat) ? carolCard(card, { secret: true }) : back());
}

export const holding = (scene, seat) => heldCards(scene, seat, scene.result?.majorities[seat]);

export function standing({ state }, seat) {
  const gifts = state.gifts[seat];
  return gifts.length ? `${counted(sum(gifts), "point")} in gifts` : "No gifts yet";
}

export function score({ gifts, majorities, scores }) {
  const parts = (values) => [sum(values), " ", h("small", values.join(" + "))];
  return { Gifts: gifts.map(parts), Majorities: majorities.map(parts), Score: scores };
}

function majorityPoints(hands, hand) {
  const holdsMost = (value) =>
    hands.every((other) => countOf(other, value) <= countOf(hand, value));
  return sum(range(1, 12).filter((value) => hand.includes(value) && holdsMost(value)));
}

export const MEASURE = { label: "Points in gifts", of: ({ gifts }) => gifts.map(sum) };

export const OPEN_MEASURE = {
  label: "Points, if the game ended here",
  of: ({ hands, gifts }) =>
    hands.map((hand, seat) => sum(gifts[seat]) + majorityPoints(hands, hand)),
};

export const cover = () => [carolCard(1), gift(12), carolCard(7)];
