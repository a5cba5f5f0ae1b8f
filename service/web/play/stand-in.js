// A bot in the viewer's seat. The server's plays as fast as the other people let it, so without
// any it would end the game before it could be stopped. Then the page makes the moves itself.

import { moduleOf } from "../games/index.js";
import { keepTicket, ticketFor } from "../lib/memory.js";
import { usualBot } from "../lib/setup-fields.js";

const THINKING_MS = 500; // where there are choices, at any pace

export class StandIn {
  #playsHere = false;
  #timer = null;

  constructor(game, rules) {
    Object.assign(this, { game, rules });
  }

  get isOn() {
    const { autoplay, seat } = this.game.view;
    return this.#playsHere || Boolean(autoplay[seat]);
  }

  get playsHere() {
    return this.#playsHere;
  }

  /** Whether somebody else would keep the server's bot to a human's pace. */
  get hasCompany() {
    return this.game.friends.some((seat) => !this.game.view.autoplay[seat]);
  }

  start() {
    return this.hasCompany ? this.game.autoplay(usualBot(this.rules)) : this.playHere(true);
  }

  stop() {
    return this.#playsHere ? this.playHere(false) : this.game.autoplay(null);
  }

  playHere(isOn) {
    this.#playsHere = isOn;
    this.game.onChange();
  }

  /** Call after each change. It moves once the table has shown all that went before. */
  moveIfDue() {
    if (!this.#isDue) return;
    this.#timer ??= setTimeout(() => this.#move(), this.rules.choices ? THINKING_MS : 0);
  }

  get #isDue() {
    const { legalMoves, isIdle, access } = this.game;
    return this.#playsHere && legalMoves.length > 0 && isIdle && !access.signal.aborted;
  }

  async #move() {
    this.#timer = null;
    if (!this.#isDue) return;
    const { id, game, state } = this.game.view;
    try {
      await this.game.move(moduleOf(game).suggest(state, this.game.legalMoves));
    } catch (error) {
      this.playHere(false); // or the same refusal would come again and again
      throw error;
    }
    if (this.rules.choices) keepTicket(id, { botMoves: (ticketFor(id).botMoves ?? 0) + 1 });
  }
}
