// A table with free seats: its terms, the invitation, sitting down, leaving, and starting early.

import { request } from "../lib/api.js";
import { button, field, form, select, shareField } from "../lib/controls.js";
import { h, update } from "../lib/dom.js";
import { ticketFor } from "../lib/memory.js";
import { playerNames } from "../lib/names.js";
import { botChoices, usualBot } from "../lib/setup-fields.js";
import { avatar } from "../table/felt.js";
import { closeButton } from "./host.js";
import { nameField } from "./name-field.js";
import { gamePath, leaveSeat, prepareToJoin, takeSeat } from "./seat.js";
import { gameAddress } from "./start.js";
import { terms } from "./terms.js";

export function waitingRoom(view, rules) {
  const chairs = h("ul.chairs", { "aria-label": "Seats" });
  const termsList = h("ul.terms", { "aria-label": "Terms" });
  const { owner } = ticketFor(view.id);
  const isSeated = view.seat !== null;
  const exits = [
    isSeated && button("Leave my seat", () => leaveSeat(view.id)),
    closeButton(view.id),
  ];
  const element = h(
    "div.felt.waiting",
    { "data-key": "waiting", "data-game": view.game },
    h("h2.stage", isSeated ? "Waiting for players" : "There is a seat for you"),
    chairs,
    h(
      "div.panel.stack",
      termsList,
      isSeated ? invitation(view.id) : joinForm(view),
      owner && startForm(view.id, owner, rules),
      exits.some(Boolean) && h("div.row", exits),
    ),
  );
  function draw(latest) {
    const names = playerNames(latest.players);
    const term = ({ text, isWarning }) => h("li", { class: { warning: isWarning } }, text);
    update(
      chairs,
      latest.players.map((player, seat) => chair(player, seat, names[seat], view.seat)),
    );
    update(termsList, terms(latest, rules).map(term));
  }
  return { element, draw };
}

function chair(player, seat, name, own) {
  if (player.kind === "open")
    return h("li.free", h("span.avatar", { "aria-hidden": true }, "?"), "Free seat");
  return h(
    "li",
    { "data-seat": seat },
    avatar(player, seat),
    h("bdi", name),
    seat === own && h("small", "you"),
  );
}

function invitation(id) {
  const value = new URL(gameAddress(id), location.href);
  return shareField("Invite friends with this link", h("input", { value }));
}

function joinForm(view) {
  prepareToJoin(view);
  const name = nameField();
  const join = () => takeSeat(view, name.read());
  return form(join, h("div.share", name.element, h("button.primary", "Take a seat")));
}

function startForm(id, token, rules) {
  const bot = select(botChoices(rules), usualBot(rules));
  const start = () => request(`${gamePath(id)}/start`, { token, body: { bot: bot.value } });
  return form(
    start,
    h("div.share", field("Or fill the free seats", bot), h("button", "Start now")),
  );
}
