// Every position of a game, without keeping them all: one can have over 60,000 events.

import { moduleOf } from "../games/index.js";
import { advance, begin, isMove } from "../table/position.js";

const STRIDE = 128; // events between checkpoints, and so about the most that a jump has to fold

export class Timeline {
  #checkpoints = [];
  /** For the chart: `{seq, seen, open}`, each seat's measure without and with open cards. */
  samples = [];

  constructor(events) {
    const { game } = events[0];
    this.events = events;
    const { MEASURE, OPEN_MEASURE = MEASURE } = moduleOf(game);
    this.last = events.length;
    let position;
    for (const event of events) {
      position = position ? advance(position, event) : begin(event);
      if (position.status !== "waiting") this.first ??= event.seq;
      if ((event.seq - 1) % STRIDE === 0) this.#checkpoints.push(position);
      if (position.state && (!isMove(game, event) || event.seq === this.last)) {
        const { seq, state } = position;
        this.samples.push({ seq, seen: MEASURE.of(state), open: OPEN_MEASURE.of(state) });
      }
    }
    this.end = position;
  }

  /** The positions after the last `count` events up to number `seq`. */
  leadingTo(seq, count) {
    const from = Math.min(seq, Math.max(this.first, seq - count + 1));
    const positions = [this.#checkpoints[Math.floor((from - 1) / STRIDE)]];
    for (const event of this.events.slice(positions[0].seq, seq)) {
      positions.push(advance(positions.at(-1), event));
    }
    return positions.slice(from - seq - 1);
  }

  at(seq) {
    return this.leadingTo(seq, 1)[0];
  }

  /** Such as "Day 5". */
  stageAt(seq) {
    const { stage } = moduleOf(this.end.game);
    return stage ? stage(this.at(seq).state) : `After ${this.movesUntil(seq - 1)} moves`;
  }

  /** The number of each move's event. */
  moveSeqs() {
    return this.events.filter((event) => isMove(this.end.game, event)).map(({ seq }) => seq);
  }

  movesUntil(seq) {
    return this.moveSeqs().filter((made) => made <= seq).length;
  }
}
