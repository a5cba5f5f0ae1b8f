// The screen of a live game.

import { contestPanel } from "../contests/playing.js";
import { ignoring } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { keepTicket, noteOnTicket, ticketFor, tickets } from "../lib/memory.js";
import { announce, lastWords } from "../lib/notices.js";
import { usualBot } from "../lib/setup-fields.js";
import { every, go } from "../lib/visit.js";
import { felt } from "../table/felt.js";
import { Log } from "../table/log.js";
import { paceField } from "../table/pace.js";
import { rulesPanel } from "../table/panels.js";
import { isOut } from "../table/position.js";
import { sceneOf } from "../table/scene.js";
import { tell } from "../table/story.js";
import { moveControls, prompt } from "./controls.js";
import { ending, whenSettled } from "./ending.js";
import { closeButton, standInButtons } from "./host.js";
import { LiveGame, REMEMBERED } from "./live-game.js";
import { Picker } from "./picker.js";
import { StandIn } from "./stand-in.js";
import { gameAddress } from "./start.js";
import { waitingRoom } from "./waiting-room.js";

const TICK_MS = 500;
const RECENT = 40; // events, among which the last headline and the viewer's last move are
const MOST_ANNOUNCED = 6; // after a skip, only the end of the story is read out

export async function gameScreen({ id, rules, signal }) {
  const wasHere = ticketFor(id).game;
  const game = await LiveGame.open(id, signal).catch(wasHere && ignoring("not_found"));
  if (!game) return closedTable(id);
  const { element } = new GameScreen(game, rules.get(game.view.game), signal);
  // Another tab may take the seat, or give it up.
  addEventListener("storage", () => ticketFor(id).token !== game.access.token && go(), { signal });
  game.follow().catch((error) => {
    if (error.code === "not_found") keepTicket(id, { game: game.view.game, finished: true });
    else if (error.code !== "unauthorized") throw error;
    go();
  });
  return element;
}

/** A rematch leads back to the game before it, which the same token fits. */
function closedTable(id) {
  const { token, follows } = ticketFor(id);
  const before = follows ?? tickets().find((t) => token && t.token === token && t.id !== id)?.id;
  const back = before ? [gameAddress(before), "Back to the last game"] : [];
  const text = before ? "You can ask for another rematch." : "Its game is deleted.";
  return lastWords("This table has been closed", text, ...back);
}

class GameScreen {
  #table = h("div");
  #tools = h("div.row");
  #hostTools = h("div.row.host");
  #log = new Log(REMEMBERED, (after, until) => this.#scenesOf(after, until));
  #room;
  #picker;
  #pickerKey;
  #toldUntil;
  #promptedTurn;
  #hasEnded = false;
  #isSettled;

  constructor(game, rules, signal) {
    Object.assign(this, { game, rules, signal, standIn: new StandIn(game, rules) });
    this.#toldUntil = game.position.seq;
    this.#isSettled = game.isDecided;
    const pace = paceField(() => this.standIn.isOn && this.standIn.start());
    const settings = h("div.share", pace, this.#tools);
    this.element = h(
      "div.room",
      h("h1.unseen", `${rules.name}: the table`),
      this.#table,
      h(
        "aside.stack",
        h("section.panel.stack", h("h2", rules.name), settings, this.#hostTools),
        game.view.contest && contestPanel(game, signal),
        rulesPanel(rules, game.view, true),
        this.#log.element,
      ),
    );
    game.onChange = () => this.#draw();
    this.#draw();
    every(TICK_MS, signal, () => game.view.deadline && this.#draw());
  }

  #draw() {
    const scenes = this.#scenes();
    const scene = scenes.at(-1);
    if (scene.status === "waiting") this.#drawWaitingRoom();
    else if (scene.result) this.#drawEnd(scenes);
    else this.#drawTable(scenes);
    update(this.#tools, this.#standInButton(scene));
    update(this.#hostTools, this.#hostButtons(scene));
    this.#log.draw(scene.seq);
    this.#announce(scenes);
    document.title = `${this.#moves.length ? "Your move" : this.rules.name} · cardfold`;
    this.standIn.repeatIfDue();
  }

  /** The moves that wait for the viewer. */
  get #moves() {
    return this.standIn.repeats ? [] : this.game.legalMoves;
  }

  get #looking() {
    const { seat } = this.game.view;
    return { viewer: seat, you: seat, live: true };
  }

  #scenesOf(after, until) {
    const look = (positions) => positions.map((position) => sceneOf(position, this.#looking));
    const { positions, position } = this.game;
    if (until < position.seq) return this.game.fetchPositions(after, until).then(look);
    return look(positions.filter(({ seq }) => seq > after));
  }

  #scenes() {
    const { position, view } = this.game;
    // Only the view has the cards that the end of a game turns up.
    const isOver = position.status === "finished" && view.status === "finished";
    const last = isOver ? { ...position, state: view.state } : position;
    const recent = this.#scenesOf(position.seq - RECENT, position.seq);
    return recent.with(-1, sceneOf(last, { ...this.#looking, open: isOver }));
  }

  #drawWaitingRoom() {
    if (!this.#room) {
      this.#room = waitingRoom(this.game.view, this.rules);
      this.#table.append(this.#room.element);
    }
    this.#room.draw(this.game.view);
  }

  #drawTable(scenes) {
    const scene = scenes.at(-1);
    const { LISTS_MOVES, handOf, drawCard } = scene.rules;
    const hand = LISTS_MOVES ? handOf?.(scene) : scene.state.hand;
    const picker = hand && this.#pickerFor(hand, drawCard);
    const controls = moveControls(this.game, scenes, picker, this.standIn);
    update(this.#table, felt(scenes, { hand: picker?.drawHand(), controls }));
  }

  #drawEnd(scenes) {
    const belowScore = ending(this.game, this.rules, scenes.at(-1), this.#isSettled);
    update(this.#table, felt(scenes, { belowScore }));
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    noteOnTicket(this.game.view.id, { finished: true });
    whenSettled(() => {
      this.#isSettled = true;
      this.#draw();
    }, this.signal);
  }

  /** A pick outlasts the moves of others, but not a change of hand or of legal moves. */
  #pickerFor(hand, drawCard) {
    const key = JSON.stringify([hand, this.#moves]);
    if (key !== this.#pickerKey) {
      const actions = { onPick: () => this.#draw(), onPlay: (move) => this.game.move(move) };
      this.#picker = new Picker(hand, this.#moves, { ...actions, drawCard });
      this.#pickerKey = key;
    }
    return this.#picker;
  }

  #standInButton(scene) {
    const { game, standIn, rules } = this;
    if (scene.status !== "playing" || scene.viewer === null) return null;
    if (game.isDecided) return button("Skip to the end", () => game.skip(true));
    if (!game.view.allow_autoplay || isOut(scene)) return null;
    if (rules.choices || game.hasFriends) {
      return button("Let a bot play", !standIn.isOn && (() => standIn.start()));
    }
    return button("Skip to the end", async () => {
      await game.autoplay({ bot: usualBot(rules) });
      game.skip(true);
    });
  }

  #hostButtons(scene) {
    const { view, isDecided } = this.game;
    if (scene.status !== "playing" || isDecided) return null;
    return [closeButton(view.id), standInButtons(view, this.rules, scene)];
  }

  #announce(scenes) {
    const scene = scenes.at(-1);
    const news = scenes.filter(({ seq }) => seq > this.#toldUntil).slice(-MOST_ANNOUNCED);
    news.map(tell).filter(Boolean).forEach(announce);
    this.#toldUntil = scene.seq;
    if (this.#moves.length && scene.turn !== this.#promptedTurn) {
      this.#promptedTurn = scene.turn;
      announce(prompt(this.game, scene));
      this.#regainFocus();
    }
  }

  /** The control that made the last move is gone or off by now, and the next move needs one. */
  #regainFocus() {
    if (!this.#table.querySelector(":is(.prompt, [aria-disabled=true]):focus")) return;
    this.#table.querySelector("button[aria-disabled=false]").focus({ preventScroll: true });
  }
}
