// A position is the part of an API view that events change, plus the event that led to it.
// The page folds events itself, so that it can show them one by one, at its own pace.

import { moduleOf } from "../games/index.js";

/** The position after `game_created`, for one seat or for an onlooker. */
export function begin(created, seat = null) {
  const autoplay = created.players.map(() => null);
  const { game, players, options, seq } = created;
  const start = { status: "waiting", turn: 1, to_move: [], state: null, result: null };
  return { game, players, options, seq, seat, autoplay, ...start };
}

export function advance(position, event) {
  return { ...position, ...changes(position, event), seq: event.seq, event };
}

export const isMove = (game, event) => moduleOf(game).MOVES.includes(event.type);

export const isOut = ({ game, state, seat }) =>
  seat !== null && moduleOf(game).isOut?.(state, seat);

export const canFold = (game) => "evolve" in moduleOf(game);

/** For a game that cannot be folded: what its events changed, from the API's view. */
export const withView = (position, { state, to_move, turn }) => ({
  ...position,
  state,
  to_move,
  turn,
});

function changes(position, event) {
  switch (event.type) {
    case "seat_taken":
      return { players: position.players.with(event.seat, event.player) };
    case "seat_left":
      return { players: position.players.with(event.seat, { kind: "open", name: null }) };
    case "autoplay_set":
      return { autoplay: position.autoplay.with(event.seat, event.bot) };
    case "game_finished":
      return { status: "finished", result: event.result, to_move: [] };
  }
  if (!canFold(position.game)) {
    const { BY_SEAT } = moduleOf(position.game);
    const reveals = BY_SEAT.some((path) => path.startsWith(`${event.type}.`));
    return { status: "playing", revealed: reveals ? event : position.revealed };
  }
  const game = moduleOf(position.game);
  const state = game.evolve(position.state, event, position.seat);
  const endsTurn = isMove(position.game, event) && position.to_move.length === 1;
  const to_move = game.toMove(state, event, position.to_move);
  return { status: "playing", state, to_move, turn: position.turn + endsTurn };
}
