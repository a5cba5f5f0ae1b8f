// What a player can do at the table, below their hand.

import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { hasContact } from "../lib/notices.js";
import { listed } from "../lib/words.js";
import { isOut } from "../table/position.js";
import { cardsOf } from "./picker.js";

const FAR_BEHIND = 16; // events: more than a round's worth
const URGENT_SECONDS = 5;

export function prompt(game, scene) {
  if (isOut(scene)) return "You are out of cards. The others play on.";
  if (game.isMoving) return "Sending your move…";
  if (game.legalMoves.length) return scene.rules.prompt(scene, game.legalMoves);
  const others = scene.to_move.filter((seat) => seat !== scene.viewer);
  return others.length ? `Waiting for ${listed(others.map(scene.name))}…` : "";
}

export function moveControls(game, scenes, picker, standIn) {
  const scene = scenes.at(-1);
  const isAway = standIn.isOn && !isOut(scene);
  const isPlaying = scene.viewer !== null && !isAway && !isOut(scene);
  const flags = { yours: isPlaying && game.legalMoves.length > 0 };
  const hasForfeited = game.view.forfeits?.includes(scene.viewer);
  const away = hasForfeited ? "You ran out of time, and forfeit." : "A bot is playing for you.";
  const text = isAway ? away : prompt(game, scene);
  return [
    h("p.remark", { role: "status" }, isAway ? null : remark(scenes)),
    h("p.prompt", { class: flags, tabindex: -1 }, text, clock(game)),
    h(
      "div.row",
      isPlaying && moveButtons(game, scene, picker),
      isPlaying && !standIn.rules.choices && repeatButton(standIn, scene),
      isAway && !hasForfeited && button("Take my seat back", () => standIn.stop()),
      game.eventsBehind > FAR_BEHIND && button("Skip ahead", () => game.skip()),
    ),
    scene.rules.COMBINES && h("div.row.shortcuts", isPlaying && picker?.drawShortcuts()),
  ];
}

function remark(scenes) {
  const { viewer, rules } = scenes.at(-1);
  if (viewer === null) return "You are watching this game.";
  const isOwnMove = ({ event }) =>
    event?.seat === viewer && (rules.MOVES?.includes(event.type) ?? true);
  const wasLate = scenes.findLast(isOwnMove)?.event.timed_out;
  return wasLate && "Your time ran out, so a random move was made for you.";
}

function moveButtons(game, scene, picker) {
  const { moveLabel, LISTS_MOVES, MAY_PASS } = scene.rules;
  const making = (move) => move && (() => game.move(move));
  if (LISTS_MOVES) {
    const key = (move) => ({ "data-key": JSON.stringify(move) });
    const others = game.legalMoves.filter((move) => !picker?.takes(move));
    const primary = (move) => ({ ...key(move), class: { primary: true } });
    return [
      picker?.picked.map((move) => button(moveLabel(scene, move), making(move), primary(move))),
      others.map((move) => button(moveLabel(scene, move), making(move), key(move))),
    ];
  }
  const bare = game.legalMoves.find((move) => !cardsOf(move).length);
  const move = picker ? picker.move : bare;
  const primary = { class: { primary: true }, "data-repeats": !picker };
  return [
    button(moveLabel(scene, move), making(move), primary),
    MAY_PASS && button("Pass", making(bare)),
  ];
}

/** Without choices, the page can make the one move that there is. */
function repeatButton(standIn, scene) {
  const toggle = () => standIn.repeat(!standIn.repeats);
  return button(`${scene.rules.moveLabel(scene)} for me`, toggle, {
    "aria-pressed": standIn.repeats,
  });
}

/** Not without contact, as the server may then be down, and the clock stopped. */
function clock({ secondsLeft, isCurrent }) {
  if (secondsLeft === null || !isCurrent || !hasContact()) return null;
  const left = Math.floor(secondsLeft);
  const [minutes, seconds] = [Math.floor(left / 60), String(left % 60).padStart(2, "0")];
  const text = minutes > 99 ? `${Math.round(minutes / 60)} h` : `${minutes}:${seconds}`;
  const flags = { urgent: left <= URGENT_SECONDS };
  return h("span.clock", { role: "timer", "aria-label": `Time left: ${text}`, class: flags }, text);
}
