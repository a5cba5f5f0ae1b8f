// Drawn cards. A chip is a card too small for a picture, for showing a whole hand at a glance.

import { h, svg } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { CAROL, HATS, PIPS, SUITS } from "./art.js";

const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace", JOKER: "joker" };
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const NOT_EMOJI = "\ufe0e";
const MOST_BACKS = 14;

const split = (card) => (card === "JOKER" ? [card] : [card.slice(0, -1), card.at(-1)]);

export function rankName(card) {
  const [rank] = split(card);
  return RANK_NAMES[rank] ?? rank;
}

export function cardName(card) {
  const [, suit] = split(card);
  return suit ? `${rankName(card)} of ${SUIT_NAMES[suit]}` : rankName(card);
}

const picture = (label, attributes) => ({ role: "img", "aria-label": label, ...attributes });

/** A drawing of this size, centred on a point. */
function place(d, x, y, size, flags) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return svg("path", { d, transform, class: flags });
}

const upsideDown = (...parts) => svg("g", { transform: "rotate(180 30 42)" }, parts);

/** A `secret` card lies face down, though the viewer knows it. */
function face(key, label, { secret, ...attributes }, parts) {
  const named = picture(secret ? `${label}, face down` : label, attributes);
  const drawing = svg("svg", { viewBox: "0 0 60 84" }, parts);
  return h("span.card", { ...named, "data-key": key, class: { secret } }, drawing);
}

export function frenchCard(card, { secret } = {}) {
  const [rank, suit] = split(card);
  const corner = () => [
    svg("text.index", { x: 8.5, y: 14 }, suit ? rank : "★"),
    suit && place(SUITS[suit], 8.5, 19.5, 6.5),
  ];
  const parts = [corner(), upsideDown(corner()), frenchMiddle(rank, suit)];
  return face(card, cardName(card), { secret, "data-suit": suit ?? "joker" }, parts);
}

function frenchMiddle(rank, suit) {
  if (rank === "A") return place(SUITS[suit], 30, 42, 28);
  if (rank in PIPS) return PIPS[rank].map(([x, y]) => place(SUITS[suit], x, y, 10.5));
  return [
    svg("rect.court", { x: 16, y: 15, width: 28, height: 54, rx: 3 }),
    place(HATS[rank], 30, 32, 22, { gold: true }),
    suit ? place(SUITS[suit], 30, 54, 15) : svg("text.word", { x: 30, y: 56 }, rank),
  ];
}

export function carolCard(value, { secret } = {}) {
  return face(value, String(value), { secret, "data-value": value }, [
    svg("path", { d: "M6 78V51a24 24 0 0 1 48 0v27z" }),
    svg("text.numeral", { x: 6, y: 22 }, value),
    place(CAROL[value], 30, 55, 32, { emblem: true }),
  ]);
}

export function frenchChip(card) {
  const [rank, suit] = split(card);

  const attributes = picture(cardName(card), { "data-suit": suit ?? "joker" });
  return h("span.chip", attributes, suit ? `${rank}\n${SUIT_SIGNS[suit]}${NOT_EMOJI}` : "★");
}

export const carolChip = (value) => h("span.chip", { "data-value": value }, value);

export const back = () => h("span.card.back", picture("a card face down", { "data-key": "back" }));

const isFrench = (card) => /^((10|[2-9JQKA])[CDHS]|JOKER)$/.test(card);

/** Of a game of one's own, whose cards may be any text. Null is one face down. */
export function anyCard(card) {
  if (card === null) return back();
  if (isFrench(card)) return frenchCard(card);
  const text = String(card);
  const fit = text.length > 3 ? { textLength: 52, lengthAdjust: "spacingAndGlyphs" } : {};
  return face(text, text, { "data-suit": "any" }, [
    svg("text.index", { x: 10, y: 14 }, text.slice(0, 3)),
    svg("text.own", { x: 30, y: 50, ...fit }, text),
  ]);
}

export const anyChip = (card) =>
  isFrench(card)
    ? frenchChip(card)
    : h("span.chip", picture(card, { "data-suit": "any" }), card.slice(0, 3));

export const nameOfAny = (card) => (isFrench(card) ? cardName(card) : card);

export function backs(count) {
  const cards = Array.from({ length: Math.min(count, MOST_BACKS) }, () => h("span.card.back"));
  return h("div.backs", picture(`${counted(count, "card")} in hand`), cards);
}

export function pile(count, name) {
  const flags = { back: count > 0, thick: count > 3 };
  const attributes = picture(`${name}: ${counted(count, "card")}`, { class: flags });
  return h("span.card.pile", attributes, h("b", count));
}

export function gift(value) {
  return h(
    "span.gift",
    picture(`gift ${value}`, { "data-key": value }),
    svg(
      "svg",
      { viewBox: "0 0 60 64" },
      svg("path.box", { d: "M6 26h48v35a3 3 0 0 1-3 3H9a3 3 0 0 1-3-3z" }),
      svg("rect.lid", { x: 2, y: 16, width: 56, height: 12, rx: 3 }),
      svg("path.gold", { d: "M26 16h8v48h-8zM30 16C22-4 4 8 18 16zc8-20 26-8 12 0z" }),
      svg("circle", { cx: 30, cy: 45, r: 14 }),
      svg("text", { x: 30, y: 51.5 }, value),
    ),
  );
}
