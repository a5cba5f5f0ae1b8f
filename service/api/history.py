"""A stored game's past: its events, any earlier view, and its record."""

from flask import Response

from cardfold.engine import Json, invalid
from cardfold.engine.errors import Problem
from cardfold.engine.table import fold_log
from cardfold.engine.views import Viewer, show_event, show_record, show_view
from schemas.queries import EventsQuery, PositionQuery
from schemas.replies import EventPage, Record, View
from service.api import pacing
from service.api.call import Call
from service.api.game_call import GameCall, rematch_of
from service.api.routing import Route, reply
from service.games.log import StoredGame
from service.storage import Store


def require_event(name: str, seq: int | None, last: int) -> None:
    if seq is not None and seq > last:
        raise invalid({name: [f"Must be at most {last}, the game's last event, not {seq}."]})


def require_seat(seat: int | None, seats: int) -> None:
    if seat is not None and seat >= seats:
        raise invalid({"seat": [f"Must be from 0 to {seats - 1}, not {seat}."]})


@Route("GET /v1/games/<id>/events", EventPage, needs="optional token")
def list_events(call: Call[EventsQuery], game_id: str) -> Response:
    """A page of events, without the secrets that the caller may not know."""
    game, query = GameCall(call, game_id), call.query()
    table, viewer, after = game.table, game.viewer, query.after
    until = min(table.seq, after + query.limit)
    events = enumerate(game.events(until, after), after + 1)
    shown = [show_event(seq, event, viewer) for seq, event in events]
    return reply({"events": shown, "seq": table.seq, "more": until < table.seq})


@Route("GET /v1/games/<id>/replay", View, needs="optional token", refusals=(409, 429))
def replay_game(call: Call[PositionQuery], game_id: str) -> Response:
    """The caller's view after any event. Once the game is over, the cards are open."""
    game, query = GameCall(call, game_id), call.query()
    table, at, seat = game.table, query.at, query.seat
    require_event("at", at, table.seq)
    require_seat(seat, table.setup.seats)
    if seat is not None and not table.finished:
        raise Problem("not_finished", "What a seat saw can be shown once the game is over.")
    if at not in (None, table.seq):
        table = fold_log(table.game, pacing.paced(call, game.events(at)))
    viewer = game.viewer if seat is None else Viewer(seat)
    next_game = rematch_of(call.store, game.stored) if table.finished else None
    return reply(show_view(game_id, table, viewer, next_game))


@Route("GET /v1/games/<id>/record", Record, needs="optional token", refusals=(409,))
def get_record(call: Call, game_id: str) -> Response:
    """All that it takes to play a finished game again, anywhere."""
    game, _ = GameCall(call, game_id), call.query()
    return reply(record_of(call.store, game.stored))


def record_of(store: Store, game: StoredGame) -> Json:
    if not game.table.finished:
        raise Problem("not_finished", "A record tells every card, so it waits for the game's end.")
    return show_record(game.table, store.log.events(game.table.game, game.id, game.table.seq))
