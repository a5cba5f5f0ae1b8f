// A game under way. The server is often ahead: its events wait in a backlog and are shown one by
// one. The server's view supplies the legal moves, once the table has caught up with its turn.

import { ignoring, request } from "../lib/api.js";
import { sum } from "../lib/lists.js";
import { claimLongPoll, longPollLease } from "../lib/long-poll.js";
import { ticketFor } from "../lib/memory.js";
import { serverTime } from "../lib/server-time.js";
import { go, sleep } from "../lib/visit.js";
import { pauseAfter } from "../table/pace.js";
import { advance, canFold, withView } from "../table/position.js";
import { gamePath, openView } from "./seat.js";

export const REMEMBERED = 1000; // positions, for the log. So many events are in a page
const OVERTAKEN = ["stale_turn", "not_your_turn", "game_over", "forfeited"]; // by a clock or a tab
const WAIT_SECONDS = 10; // short, as only an overdue reply shows that the network has gone silent
const POLL_MS = { playing: 1000, finished: 3000 };
const MOST_FETCHED = 24;
const CLOCK_SHARE = 0.06; // of the time for a move, which catching up may take

export class LiveGame {
  isMoving = false;
  onChange = () => {};
  #backlog = new Map();
  #views = new Map(); // after events of the backlog, in a game that the page cannot fold
  #timer = null;
  #hurryUntil;
  #catchUpBy = null;

  /** Starts in the past, so that a reload also brings back what happened. */
  static async open(id, signal) {
    const view = await openView(id, signal);
    const [path, access] = [gamePath(id), { token: ticketFor(id).token, signal }];
    const start = await request(`${path}/replay?at=${Math.max(1, view.seq - REMEMBERED)}`, access);
    const game = new LiveGame(path, access, view, start);
    await game.#see(view);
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

  /** Whether the end has arrived, even if it is not shown yet. */
  get isDecided() {
    return this.view.status === "finished";
  }

  get isCurrent() {
    return this.view.turn === this.position.turn && this.view.status === this.position.status;
  }

  get hasFriends() {
    const { players, seat } = this.view;
    return (
      !this.view.contest && players.some(({ kind }, other) => kind === "human" && other !== seat)
    );
  }

  get legalMoves() {
    const { seat, to_move } = this.position;
    const isOurs = this.isCurrent && to_move.includes(seat) && !this.view.autoplay[seat];
    return isOurs && !this.isMoving ? this.view.legal_moves : [];
  }

  get secondsLeft() {
    const { deadline } = this.view;
    return deadline && Math.max(0, (Date.parse(deadline) - serverTime()) / 1000);
  }

  async move(move) {
    const body = { ...move, turn: this.view.turn };
    this.isMoving = true;
    this.#step(); // whoever moves has seen enough of the last event
    try {
      await this.#post("moves", body).catch(ignoring(...OVERTAKEN));
    } finally {
      this.isMoving = false;
      this.#changed();
    }
  }

  autoplay(body) {
    return this.#post("autoplay", body);
  }

  /** Positions that are no longer remembered, or never were. */
  async fetchPositions(after, until) {
    const from = Math.max(1, after);
    let position = await request(`${this.path}/replay?at=${from}`, this.access);
    const events = await this.#events(from, until);
    return events.map((event) => (position = advance(position, event)));
  }

  /** Show without pauses all that has happened, or with `toTheEnd` all that will. */
  skip(toTheEnd = false) {
    this.#hurryUntil = toTheEnd ? Infinity : this.#received;
    this.#step();
  }

  /** Keep up with the server until the game is over, or with friends for good, to see rematches. */
  async follow() {
    const { signal } = this.access;
    claimLongPoll(signal);
    while (!this.isDecided || this.hasFriends) {
      const lease = !this.isDecided && longPollLease();
      if (lease) await this.#longPoll(lease);
      else await this.#poll();
    }
  }

  async #longPoll(lease) {
    // A deadline can move without an event, so look again when it has come.
    const seconds = Math.min(WAIT_SECONDS, Math.ceil(this.secondsLeft ?? Infinity) || 1);
    const signal = AbortSignal.any([this.access.signal, lease]);
    const path = `${this.path}?after=${this.view.seq}&wait=${seconds}`;
    try {
      await this.#ask(path, { signal, seconds });
    } catch (error) {
      if (error !== lease.reason) throw error;
    }
  }

  async #poll() {
    await sleep(this.isDecided ? POLL_MS.finished : POLL_MS.playing, this.access.signal);
    if (!this.isDecided || !document.hidden) await this.#ask(this.path);
  }

  #post(action, body) {
    return this.#ask(`${this.path}/${action}`, { body });
  }

  /** For a view. One from before what we knew means that a failover has taken moves back. */
  async #ask(path, options) {
    const known = this.view.seq;
    const view = await request(path, { ...this.access, ...options });
    if (view.seq < known) go();
    else await this.#see(view);
  }

  async #events(after, until) {
    const limit = Math.min(REMEMBERED, until - after);
    return (await request(`${this.path}/events?after=${after}&limit=${limit}`, this.access)).events;
  }

  get #received() {
    return this.position.seq + this.#backlog.size;
  }

  /** Take a view on, with the events that lead to it. Two calls may overlap. */
  async #see(view) {
    while (this.#received < view.seq) {
      const events = await this.#events(this.#received, view.seq);
      if (!events.length) return go(); // they were taken back since the view
      for (const event of events) {
        if (event.seq > this.#received) this.#backlog.set(event.seq, event);
      }
    }
    if (!canFold(view.game)) await this.#fetchViews(view);
    if (view.seq < this.view.seq) return;
    const isOnTheClock = view.deadline && view.legal_moves.length && !view.autoplay[view.seat];
    const wasCatchingUp = this.#catchUpBy !== null && view.turn === this.view.turn;
    if (!isOnTheClock) this.#catchUpBy = null;
    else if (!wasCatchingUp)
      this.#catchUpBy = performance.now() + 1000 * CLOCK_SHARE * view.move_seconds;
    this.view = view;
    if (this.isIdle || (isOnTheClock && !wasCatchingUp)) this.#step();
    else this.#changed();
  }

  /** For the last events that will be dwelt on. Those before them pass without a pause. */
  async #fetchViews(view) {
    const isShown = ([seq, event]) =>
      seq > Math.max(this.#hurryUntil, view.seq - MOST_FETCHED) &&
      seq < view.seq &&
      !this.#views.has(seq) &&
      pauseAfter(view.game, event);
    const asSeen = view.result && view.seat !== null ? `&seat=${view.seat}` : "";
    const fetch = async ([seq]) =>
      this.#views.set(seq, await request(`${this.path}/replay?at=${seq}${asSeen}`, this.access));
    this.#views.set(view.seq, view);
    await Promise.all([...this.#backlog].filter(isShown).map(fetch));
  }

  /** Show events up to the first that deserves a pause. */
  #step() {
    clearTimeout(this.#timer);
    if (this.access.signal.aborted) return;
    let pause = 0;
    while (!pause && this.position.seq < this.view.seq) {
      const seq = this.position.seq + 1;
      let next = advance(this.position, this.#backlog.get(seq));
      if (this.#views.has(seq)) next = withView(next, this.#views.get(seq));
      this.#backlog.delete(seq);
      this.positions.push(next);
      pause = canFold(next.game) || this.#views.delete(seq) ? this.#pause() : 0;
    }
    this.positions = this.positions.slice(-REMEMBERED);
    this.#timer = pause ? setTimeout(() => this.#step(), pause) : null;
    this.#changed();
  }

  /** While the viewer's clock runs, all pauses shrink alike, to fit in a moment. */
  #pause() {
    const { game, seq, event } = this.position;
    const pause = seq > this.#hurryUntil ? pauseAfter(game, event) : 0;
    if (!pause || this.#catchUpBy === null) return pause;
    const wanted = pause + sum([...this.#backlog.values()].map((later) => pauseAfter(game, later)));
    return pause * Math.min(1, Math.max(0, this.#catchUpBy - performance.now()) / wanted);
  }

  #changed() {
    if (!this.access.signal.aborted) this.onChange();
  }
}
