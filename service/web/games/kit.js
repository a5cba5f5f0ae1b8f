// A game on `cardfold.cards`. Its piles are drawn as cards, and all else as in `plain.js`.
// In its state, a card that the viewer cannot see is null.
import { h } from "../lib/dom.js";
import { counted, inWords, listed } from "../lib/words.js";
import { cardsOf } from "../play/picker.js";
import { anyCard, anyChip, backs, nameOfAny, pile } from "../table/cards.js";
import { fieldTable, plainModule, restOfResult, spellField } from "./plain.js";

const SEALED = "?";

const labelled = (name, ...content) =>
  h("div.labelled", content, h("small", { "aria-hidden": true }, inWords(name)));

export function kitModule(drawing) {
  const plain = plainModule(drawing);
  const named = (...kinds) =>
    Object.keys(drawing.piles).filter((name) => kinds.includes(drawing.piles[name]));
  const [hands, ...otherHands] = named("hands");

  const isOfSeats = (name) => drawing.by_seat.includes(`state.${name}`);
  const facts = (state) => Object.entries(state ?? {}).filter(([name]) => !(name in drawing.piles));

  function holding({ state, near }, seat) {
    const cards = state?.[hands]?.[seat] ?? [];
    if (cards.includes(null)) return backs(cards.length);
    return seat === near ? h("div.hand", cards.map(anyCard)) : h("div.chips", cards.map(anyChip));
  }

  /** The trick stays on the table until the next one is led. */
  function trickOf(state) {
    const [trick, tricks] = [state[named("trick")[0]], state[named("tricks")[0]]];
    return trick?.length ? [trick, false] : [tricks?.at(-1) ?? [], true];
  }

  function spot({ state, event }, seat) {
    if (!state) return null;
    const [trick, isPast] = trickOf(state);
    const played = trick.filter((laid) => laid.seat === seat).map(({ card }) => card);
    const laid = named("spreads")
      .concat(otherHands)
      .flatMap((name) => state[name][seat] ?? []);
    const stacks = named("stacks").map((name) => pile(state[name][seat].length, inWords(name)));
    const marks = { won: isPast && event?.winner === seat, lost: isPast && event?.winner !== seat };
    const cards = [...laid, ...played].map(anyCard);
    return [stacks, h("div.laid", { class: played.length ? marks : {} }, cards)];
  }

  function centre(scene) {
    const { state } = scene;
    if (!state) return null;
    const top = (name) =>
      state[name].length ? anyCard(state[name].at(-1)) : pile(0, inWords(name));
    return [
      named("face_down").map((name) => labelled(name, pile(state[name].length, inWords(name)))),
      named("face_up").map((name) => labelled(name, top(name))),
      fieldTable(
        scene,
        "state",
        facts(state).filter(([name]) => !isOfSeats(name)),
      ),
    ];
  }

  function standing(scene, seat) {
    const { state } = scene;
    if (!state) return null;
    const told = (name, value) => `${inWords(name)} ${spellField(scene, "seat", name, value)}`;
    const sealed = named("sealed").filter((name) => ![null, undefined].includes(state[name][seat]));
    const own = facts(state).filter(([name]) => isOfSeats(name));
    const size = state[hands]?.[seat]?.length;
    return [
      size !== undefined && !own.length && counted(size, "card"),
      ...own.map(([name, values]) => told(name, values[seat])),
      ...sealed.map((name) =>
        told(name, state[name][seat] === SEALED ? "made" : state[name][seat]),
      ),
    ]
      .filter(Boolean)
      .join(" · ");
  }

  function describe(scene) {
    const { event, does, sees, viewer } = scene;
    const { seq, type, at, timed_out, seat, ...fields } = event;
    const the = (cards) => listed(cards.map((card) => `the ${nameOfAny(card)}`));
    const own = sees(seat) && the(cardsOf(fields));
    const isBare = Object.entries(fields).every(
      ([name, it]) => /^cards?$/.test(name) || it === null,
    );
    if (type === "trick_won") return `${does(event.winner, "take")} the trick.`;
    if (type === "played" && event.card && isBare)
      return `${does(seat, "play")} ${the([event.card])}.`;
    if (type === "passed" && isBare) return `${does(seat, "pass")}${own ? ` ${own}` : ""}.`;
    if (type === "drew" && isBare) return `${does(seat, "draw")} ${own || "a card"}.`;
    if (type !== "exchanged") return plain.describe(scene);
    const got = event.got ?? event.cards?.[viewer];
    return got ? `${does(viewer, "get")} ${the(got)}.` : "The cards change hands.";
  }

  function prompt(_, moves) {
    const sizes = new Set(moves.map((move) => cardsOf(move).length));
    const [size] = sizes;
    if (sizes.size > 1 || !size) return "Your move.";
    return `Pick ${size > 1 ? counted(size, "card") : "a card"} to ${moves[0].type.replaceAll("_", " ")}.`;
  }

  return {
    ...plain,
    CLOTH: "kit",
    handOf: ({ state, viewer }) => state?.[hands]?.[viewer],
    drawCard: anyCard,
    holding,
    spot,
    centre,
    standing,
    describe,
    prompt,
    aftermath: restOfResult,
    cover: () => ["QS", "AH", "10C"].map(anyCard),
  };
}
