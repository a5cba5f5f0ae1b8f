// A game under way. The server is often ahead: its events wait in a backlog and are shown one by
// one. The server's view supplies the legal moves, once the table has caught up with its turn.

import { persist, request } from "../lib/api.js";
import { ticketFor } from "../lib/memory.js";
import { pauseAfter } from "../table/pace.js";
import { advance } from "../table/position.js";
import { follow } from "./stream.js";

const REMEMBERED = 40; // positions, for the log
const OVERTAKEN = ["stale_turn", "not_your_turn", "game_over"]; // by the clock, or another tab

export class LiveGame {
  connected = true;
  /** Whether the end has arrived, even if it is not shown yet. */
  isDecided = false;
  onChange = () => {};
  #backlog = new Map();
  #timer = null;
  #hurryUntil;
  #moving = false;
  #refreshing = false;

  /** Starts a little in the past, so that a reload also brings back what just happened. */
  static async open(id, signal) {
    const [path, access] = [`v1/games/${id}`, { token: ticketFor(id).token, signal }];
    const view = await request(path, access);
    const start = await request(`${path}/replay?at=${Math.max(1, view.seq - REMEMBERED)}`, access);
    const game = new LiveGame(path, access, view, start);
    const { events } = await request(`${path}/events?after=${start.seq}`, access);
    game.#begin(events);
    return game;
  }

  constructor(path, access, view, start) {
    Object.assign(this, { path, access, view, positions: [start] });
    this.#hurryUntil = view.seq;
  }

  get position() {
    return this.positions.at(-1);
  }

  get eventsBehind() {
    return this.#backlog.size;
  }

  get isIdle() {
    return this.#timer === null;
  }

  get isCurrent() {
    return this.view.turn === this.position.turn && this.view.status === this.position.status;
  }

  get hasFriends() {
    const { players, seat } = this.position;
    return players.some(({ kind }, other) => kind === "human" && other !== seat);
  }

  get legalMoves() {
    const { seat, to_move, autoplay } = this.position;
    const mayMove = this.isCurrent && to_move.includes(seat) && !autoplay[seat] && !this.#moving;
    return mayMove ? this.view.legal_moves : [];
  }

  async move(move) {
    const body = { ...move, turn: this.view.turn };
    this.#moving = true;
    this.#step(); // whoever moves has seen enough of the last event
    try {
      await this.#post("moves", body);
    } catch (error) {
      if (!OVERTAKEN.includes(error.code)) throw error;
    } finally {
      this.#moving = false;
      this.#changed();
    }
  }

  /** Hand the seat to a bot, or with null take it back. */
  autoplay(bot) {
    return this.#post("autoplay", { bot });
  }

  /** Show without pauses all that has happened, or with `toTheEnd` all that will. */
  skip(toTheEnd = false) {
    this.#hurryUntil = toTheEnd ? Infinity : this.position.seq + this.#backlog.size;
    this.#step();
  }

  async #post(action, body) {
    this.#see(await request(`${this.path}/${action}`, { ...this.access, body }));
  }

  #see(view) {
    if (view.seq >= this.view.seq) this.view = view;
  }

  #receive(event) {
    this.#backlog.set(event.seq, event);
    this.isDecided = event.type === "game_finished";
    this.#timer ??= setTimeout(() => this.#step());
  }

  #begin(events) {
    for (const event of events) this.#receive(event);
    this.#step();
    if (this.isDecided) return;
    follow(this.path, {
      ...this.access,
      after: this.position.seq + this.#backlog.size,
      onEvent: (event) => this.#receive(event),
      onConnection: (connected) => {
        this.connected = connected;
        this.#changed();
      },
    });
  }

  /** Show events up to the first that deserves a pause. */
  #step() {
    clearTimeout(this.#timer);
    if (this.access.signal.aborted) return;
    let pause = 0;
    while (!pause && this.#backlog.size) {
      const seq = this.position.seq + 1;
      const next = advance(this.position, this.#backlog.get(seq));
      this.#backlog.delete(seq);
      this.positions = [...this.positions.slice(-REMEMBERED), next];
      pause = seq > this.#hurryUntil ? pauseAfter(next) : 0;
    }
    this.#timer = pause ? setTimeout(() => this.#step(), pause) : null;
    this.#changed();
  }

  #changed() {
    if (this.access.signal.aborted) return;
    this.onChange();
    if (!this.isCurrent && this.view.seq < this.position.seq && !this.#refreshing) this.refresh();
  }

  async refresh() {
    this.#refreshing = true;
    this.#see(await persist(() => request(this.path, this.access)));
    this.#refreshing = false;
    this.#changed();
  }
}
