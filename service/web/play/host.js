// What the owner of a table can do: stand a bot in for somebody who has gone, and close it.

import { ignoring, request } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { ticketFor } from "../lib/memory.js";
import { Problem } from "../lib/notices.js";
import { go } from "../lib/visit.js";
import { duration } from "../lib/words.js";
import { gamePath } from "./seat.js";
import { pacedBot } from "./stand-in.js";

export function closeButton(id) {
  const { owner } = ticketFor(id);
  async function close() {
    const warning = h("p", "The game is deleted, for everyone at it.");
    if (!(await ask("Close this table?", warning, "Close it"))) return;
    await request(gamePath(id), { method: "DELETE", token: owner }).catch(ignoring("not_found"));
    go("#/");
  }
  return owner && button("Close the table", close);
}

/** One for each other human who owes a move. The server knows how long they have been away. */
export function standInButtons(view, rules, { players, to_move, autoplay, viewer, name }) {
  const { owner } = ticketFor(view.id);
  if (!owner || !view.allow_autoplay) return null;
  async function standIn(seat) {
    const body = { seat, ...pacedBot(rules, view) };
    await request(`${gamePath(view.id)}/autoplay`, { token: owner, body }).catch((error) => {
      if (error.code !== "not_absent") throw error;
      const wait = error.report.wait_seconds;
      if (!wait) throw new Problem(`${name(seat)} has just moved.`);
      throw new Problem(`${name(seat)} may still be thinking. Try again in ${duration(wait)}.`);
    });
  }
  return to_move
    .filter((seat) => seat !== viewer && players[seat].kind === "human" && !autoplay[seat])
    .map((seat) =>
      button(`Let a bot play for ${name(seat)}`, () => standIn(seat), { "data-key": seat }),
    );
}
