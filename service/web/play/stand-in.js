// Who moves for the viewer: a bot of the server's, or where there are no choices, the page.

import { keepTicket, ticketFor } from "../lib/memory.js";
import { usualBot } from "../lib/setup-fields.js";
import { pauseForRound } from "../table/pace.js";

/** For `/autoplay`. Without the pause, bots alone would end the game before it could be stopped. */
export const pacedBot = (rules, view) => ({ bot: usualBot(rules), pause_ms: pauseForRound(view) });

export class StandIn {
  constructor(game, rules) {
    Object.assign(this, { game, rules, repeats: Boolean(ticketFor(game.view.id).repeats) });
  }

  get isOn() {
    const { autoplay, seat } = this.game.view;
    return Boolean(autoplay[seat]) && !this.game.isDecided;
  }

  start() {
    return this.game.autoplay(pacedBot(this.rules, this.game.view));
  }

  async stop() {
    await this.game.autoplay({ bot: null });
    this.game.skip();
  }

  repeat(repeats) {
    this.repeats = repeats;
    keepTicket(this.game.view.id, { repeats });
    this.game.onChange();
  }

  /** Call after each change. It moves once the table has shown all that went before. */
  async repeatIfDue() {
    const { legalMoves, isIdle } = this.game;
    if (!this.repeats || !legalMoves.length || !isIdle) return;
    await this.game.move(legalMoves[0]).catch((error) => {
      if (error.status) this.repeat(false); // or the refusal would come again and again
      throw error;
    });
  }
}
