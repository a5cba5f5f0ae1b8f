// The screen of a live game.

import { button } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { noteOnTicket, ticketFor } from "../lib/memory.js";
import { announce } from "../lib/notices.js";
import { usualBot } from "../lib/setup-fields.js";
import { every, go } from "../lib/visit.js";
import { felt } from "../table/felt.js";
import { paceField } from "../table/pace.js";
import { logList, logPanel, rulesPanel } from "../table/panels.js";
import { sceneOf } from "../table/scene.js";
import { logLines, tell } from "../table/story.js";
import { moveControls, prompt } from "./controls.js";
import { ending, whenSettled } from "./ending.js";
import { closeButton, standInButtons } from "./host.js";
import { LiveGame } from "./live-game.js";
import { Picker } from "./picker.js";
import { StandIn } from "./stand-in.js";
import { waitingRoom } from "./waiting-room.js";

const TICK_MS = 500;
const MOST_ANNOUNCED = 6; // after a skip, only the end of the story is read out

export async function gameScreen({ id, rules, signal }) {
  const game = await LiveGame.open(id, signal);
  const { element } = new GameScreen(game, rules.get(game.view.game), signal);
  // Another tab may take the seat, or give it up.
  addEventListener("storage", () => ticketFor(id).token !== game.access.token && go(), { signal });
  game.follow().catch((error) => {
    if (error.code === "unauthorized") go();
    else if (error.code === "not_found") element.replaceWith(closedTable());
    else throw error;
  });
  return element;
}

const closedTable = () =>
  h(
    "section.panel.narrow",
    h("h1", "This table has been closed"),
    h("p", h("a.button", { href: "#/" }, "Back to the games")),
  );

class GameScreen {
  #table = h("div");
  #tools = h("div.row");
  #hostTools = h("div.row.host");
  #log = logList();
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
    const settings = h("div.share", paceField(), this.#tools);
    this.element = h(
      "div.room",
      h("h1.unseen", `${rules.name}: the table`),
      this.#table,
      h(
        "aside.stack",
        h("section.panel.stack", h("h2", rules.name), settings, this.#hostTools),
        rulesPanel(rules, game.view, true),
        logPanel(this.#log),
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
    update(this.#log, logLines(scenes));
    this.#announce(scenes);
    document.title = `${this.#moves.length ? "Your move" : this.rules.name} · cardfold`;
    this.standIn.moveIfDue();
  }

  /** The moves that wait for the viewer. */
  get #moves() {
    return this.standIn.isOn ? [] : this.game.legalMoves;
  }

  #scenes() {
    const { positions, position, view } = this.game;
    const looking = { viewer: view.seat, live: true };
    // Only the view has the cards that the end of a game turns up.
    const isOver = position.status === "finished" && view.status === "finished";
    const last = isOver ? { ...position, state: view.state } : position;
    const earlier = positions.slice(0, -1).map((past) => sceneOf(past, looking));
    return [...earlier, sceneOf(last, { ...looking, open: isOver })];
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
    const picker = scene.rules.LISTS_MOVES ? null : scene.state.hand && this.#pickerFor(scene);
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
  #pickerFor({ state }) {
    const key = JSON.stringify([state.hand, this.#moves]);
    if (key !== this.#pickerKey) {
      const actions = { onPick: () => this.#draw(), onPlay: (move) => this.game.move(move) };
      this.#picker = new Picker(state.hand, this.#moves, actions);
      this.#pickerKey = key;
    }
    return this.#picker;
  }

  #standInButton({ status, viewer }) {
    const { game, standIn, rules } = this;
    if (status !== "playing" || viewer === null) return null;
    if (game.isDecided) return button("Skip to the end", () => game.skip(true));
    if (!game.view.allow_autoplay) return null;
    if (rules.choices || standIn.hasCompany) {
      return button("Let a bot play", !standIn.isOn && (() => standIn.start()));
    }
    return button("Skip to the end", async () => {
      await game.autoplay(usualBot(rules));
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
    }
  }
}
