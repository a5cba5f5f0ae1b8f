// Picking cards from the hand. A tap picks that card or puts it back, and no other. The picked
// cards are always part of a legal move, so one that does not go with them starts anew.

import { h } from "../lib/dom.js";
import { holdsAll, without } from "../lib/lists.js";
import { carolCard } from "../table/cards.js";

const MOST_SHORTCUTS = 4;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

export const cardsOf = (move) => [move.cards ?? move.card ?? []].flat();

export class Picker {
  #places = []; // in the hand, which has equal cards

  constructor(hand, moves, { onPick, onPlay, drawCard = carolCard }) {
    Object.assign(this, { hand, onPick, onPlay, drawCard, isChoosing: moves.length > 0 });
    this.moves = moves
      .filter((move) => this.takes(move))
      .sort((a, b) => cardsOf(a).length - cardsOf(b).length);
  }

  /** Whether a move is made by picking. */
  takes(move) {
    return cardsOf(move).length > 0 && holdsAll(this.hand, cardsOf(move));
  }

  /** All that have just the picked cards. They may differ in something else, such as a suit named. */
  get picked() {
    const cards = this.#cardsAt(this.#places);
    const isPicked = (move) =>
      cardsOf(move).length === cards.length && holdsAll(cardsOf(move), cards);
    return this.moves.filter(isPicked);
  }

  get move() {
    const move = this.#smallestWith(this.#places);
    return move && cardsOf(move).length === this.#places.length ? move : undefined;
  }

  drawHand() {
    const tabStop =
      this.#places[0] ?? this.hand.findIndex((_, place) => this.#smallestWith([place]));
    const cards = this.hand.map((_, place) =>
      this.#drawCard(place, place === Math.max(0, tabStop)),
    );
    const flags = { choosing: this.isChoosing };
    return h("div.hand", { role: "toolbar", "aria-label": "Your hand", class: flags }, cards);
  }

  /** The longest combinations that go with what is picked, each a click away. */
  drawShortcuts() {
    const picked = this.#cardsAt(this.#places);
    const fits = (cards) => cards.length > Math.max(1, picked.length) && holdsAll(cards, picked);
    const fitting = this.moves.filter((move) => fits(cardsOf(move)));
    const isWhole = (move) =>
      !fitting.some((other) => other !== move && holdsAll(cardsOf(other), cardsOf(move)));
    const longest = fitting.filter(isWhole).slice(-MOST_SHORTCUTS);
    return longest.reverse().map((move) => {
      const cards = cardsOf(move).join(" ");
      const onclick = () => this.#complete(move);
      return h("button.shortcut", { onclick, "aria-label": `Pick ${cards}` }, cards);
    });
  }

  #drawCard(place, isTabStop) {
    const [picked, playable] = [this.#places.includes(place), this.#smallestWith([place])];
    const attributes = {
      "aria-pressed": picked,
      "aria-disabled": !playable,
      tabindex: isTabStop ? 0 : -1,
      onclick: playable && (() => (picked ? this.#drop(place) : this.#add(place))),
      onkeydown: (event) => this.#onKey(event, picked),
    };
    return h("button", attributes, this.drawCard(this.hand[place]));
  }

  #onKey(event, picked) {
    const cards = [...event.target.parentNode.children];
    if (event.key in ARROWS) {
      cards.at((cards.indexOf(event.target) + ARROWS[event.key]) % cards.length).focus();
    } else if (event.key === "Enter" && picked) {
      if (this.picked.length === 1) this.onPlay(this.move);
    } else return;
    event.preventDefault();
  }

  #add(place) {
    const together = [...this.#places, place];
    this.#places = this.#smallestWith(together) ? together : [place];
    this.onPick();
  }

  #drop(place) {
    this.#places = this.#places.filter((other) => other !== place);
    this.onPick();
  }

  /** Pick the rest of a move's cards. */
  #complete(move) {
    for (const card of without(cardsOf(move), this.#cardsAt(this.#places))) {
      const isFree = (held, place) => held === card && !this.#places.includes(place);
      this.#places.push(this.hand.findIndex(isFree));
    }
    this.onPick();
  }

  #cardsAt(places) {
    return places.map((place) => this.hand[place]);
  }

  #smallestWith(places) {
    return this.moves.find((move) => holdsAll(cardsOf(move), this.#cardsAt(places)));
  }
}
