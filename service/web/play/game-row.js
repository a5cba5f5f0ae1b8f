// One of this browser's games, in a list.

import { playerNames } from "../lib/names.js";
import { row, when } from "../lib/rows.js";
import { inWords, listed } from "../lib/words.js";
import { isOut } from "../table/position.js";
import { gameAddress } from "./start.js";

const isOurTurn = ({ to_move, seat, autoplay }) => to_move.includes(seat) && !autoplay[seat];

const urgency = ({ view }) => (!view || view.result ? 0 : isOurTurn(view) ? 2 : 1);

export const byUrgency = (a, b) => urgency(b) - urgency(a);

export function gameRow({ ticket, view, problem }, rules, link = {}) {
  const title = rules.get(ticket.game)?.name ?? inWords(ticket.game);
  const href = gameAddress(ticket.id);
  if (problem) return row({ title, notes: [problem.detail], href, label: "Try it" });
  const names = playerNames(view.players);
  const isOpponent = (_, seat) => seat !== view.seat && view.players[seat].kind !== "open";
  const opponents = names.filter(isOpponent);
  const isYours = isOurTurn(view);
  return row({
    title,
    badge: isYours && "Your turn",
    notes: [
      opponents.length > 0 && `${ticket.follows ? "A rematch with" : "With"} ${listed(opponents)}`,
      [!isYours && standing(view, names), when(ticket.at)].filter(Boolean).join(" · "),
    ],
    href,
    label: view.result ? "Result" : "Resume",
    ...link,
  });
}

function standing({ game, state, status, result, to_move, seat, autoplay }, names) {
  const named = (seats) => listed(seats.map((other) => names[other]));
  if (status === "waiting") return "Waiting for players";
  if (!result && isOut({ game, state, seat })) return "You are out";
  if (!result) return autoplay[seat] ? "A bot is playing for you" : `Waiting for ${named(to_move)}`;
  if (result.winners.includes(seat)) return "You won";
  return result.winners.length ? `${named(result.winners)} won` : "Nobody won";
}
