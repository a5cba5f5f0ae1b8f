// Hands and a stock, as both 12 Days games have them. `hand` is there for a seat, and `hands`
// and `stock` with open cards; what the viewer cannot see stays undefined.

import { h } from "../lib/dom.js";
import { change, sorted, without } from "../lib/lists.js";
import { counted, withArticle } from "../lib/words.js";
import { backs, carolCard, carolChip, pile } from "../table/cards.js";

export function dealt({ hand, hands, hand_sizes, stock, stock_size }) {
  return { hand, hands, hand_sizes, stock, stock_size };
}

export function lay(state, seat, cards, viewer) {
  return {
    ...state,
    hand: seat === viewer ? without(state.hand, cards) : state.hand,
    hands: state.hands && change(state.hands, seat, (hand) => without(hand, cards)),
    hand_sizes: change(state.hand_sizes, seat, (size) => size - cards.length),
  };
}

/** Each of `seats` gets its one of `cards`. The viewer's is `own`. */
export function receive(state, seats, cards, own) {
  const taking = (hand, card) => (card === undefined ? hand : sorted([...hand, card]));
  return {
    ...state,
    hand: taking(state.hand, own),
    hands: state.hands?.map((hand, seat) => taking(hand, cards[seats.indexOf(seat)])),
    hand_sizes: state.hand_sizes.map((size, seat) => size + seats.includes(seat)),
  };
}

export function draw(state, seats, { cards, card }) {
  return {
    ...receive(state, seats, cards, card),
    stock: state.stock?.slice(seats.length),
    stock_size: state.stock_size - seats.length,
  };
}

export function describeDraw({ event, viewer, does }, seats) {
  const card = event.card ?? event.cards?.[seats.indexOf(viewer)];
  if (card !== undefined) return `${does(viewer, "draw")} ${withArticle(card)}.`;
  return `${counted(seats.length, "player")} ${seats.length > 1 ? "draw" : "draws"} a card.`;
}

/** Cards of the `marked` values stand out. */
export function holding({ state, sees, near }, seat, marked = []) {
  if (!sees(seat)) return backs(state.hand_sizes[seat]);
  const cards = (state.hands?.[seat] ?? state.hand).map((value) => {
    const card = seat === near ? carolCard(value) : carolChip(value);
    card.classList.toggle("marked", marked.includes(value));
    return card;
  });
  return h(seat === near ? "div.hand" : "div.chips", cards);
}

export const stock = ({ stock_size }) =>
  h("div.labelled", pile(stock_size, "Stock"), h("small", { "aria-hidden": true }, "Stock"));
