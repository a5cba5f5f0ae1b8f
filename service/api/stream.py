"""A game's events as server-sent events."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flask import Response
from redis import RedisError

from cardfold.engine import Event, Game
from cardfold.engine.errors import Problem
from cardfold.engine.events import GameFinished, SeatLeft
from cardfold.engine.values import encode
from cardfold.engine.views import Viewer, show_event
from cardfold.input.fields import Integer, read_field
from schemas.problems import status_of
from schemas.queries import StreamQuery
from service import keys
from service.api.call import Call
from service.api.game_call import GameCall
from service.api.history import require_event
from service.api.routing import Route
from service.games.log import GameLog
from service.store.entries import BATCH

MEDIA_TYPE = "text/event-stream"


@Route("GET /v1/games/<id>/stream", needs="optional token", other_media=MEDIA_TYPE)
def stream_events(call: Call[StreamQuery], game_id: str) -> Response:
    """The past events, then live ones, each with its `seq` as id. Ends after `game_finished`."""
    try:
        frames = _open(call, game_id)
    except (RedisError, Problem) as error:
        is_outage = isinstance(error, RedisError) or status_of(error) == 503
        if not (is_outage and _is_event_source(call)):
            raise
        frames = iter([b"retry: 1000\n: the store does not answer\n\n"])
    return Response(frames, content_type=MEDIA_TYPE, headers={"X-Accel-Buffering": "no"})


def _is_event_source(call: Call) -> bool:
    """It gives up for good at any status but 200, and comes back when a stream just ends."""
    return MEDIA_TYPE in (call.header("Accept") or "") or bool(call.header("Last-Event-ID"))


def _open(call: Call[StreamQuery], game_id: str) -> Iterator[bytes]:
    game = GameCall(call, game_id)
    source, after = "after", call.query().after
    if last_seen := call.header("Last-Event-ID"):
        source = "Last-Event-ID"
        after = read_field(source, Integer(0, 2**53), last_seen)
    require_event(source, after, game.table.seq)
    if after < game.table.seq:
        # Damage is told now, while there can still be a status.
        game.log.read(game.table.game, game_id, after)
    elif game.table.finished:
        return iter([b"retry: 86400000\n\n"])  # or an EventSource would ask again each second
    heartbeat = call.settings.heartbeat_seconds
    return _frames(game, after, heartbeat)


def _frames(game: GameCall, after: int, heartbeat: float) -> Iterator[bytes]:
    """Any fault just ends the stream: the client resumes, and is then told what is wrong."""
    yield b"retry: 1000\n: open\n\n"
    store, game_id, opened_at, viewer = game.call.store, game.stored.id, game.table, game.viewer
    channel = keys.game(game_id, "events")
    with suppress(RedisError, Problem), store.notifier.subscribe(channel) as subscription:
        while not store.notifier.closed:
            wakeup = subscription.next
            events = wakeup.shared(after, partial(_news, store.log, opened_at.game, game_id, after))
            if events:
                game.check_key()
                frames = []
                for seq, event in enumerate(events, after + 1):
                    frames.append(_frame(seq, event, viewer))
                    if _is_last(event, viewer.seat if seq > opened_at.seq else None):
                        yield b"".join(frames)
                        return
                yield b"".join(frames)
                after += len(events)
            while len(events) < BATCH and not wakeup.heard.wait(heartbeat):
                yield b": heartbeat\n\n"


def _is_last(event: Event, seat: int | None) -> bool:
    """One who leaves must not go on to see the cards of whoever takes the seat."""
    return isinstance(event, GameFinished) or (isinstance(event, SeatLeft) and event.seat == seat)


def _news(log: GameLog, game: Game, game_id: str, after: int) -> list[Event]:
    events = log.read(game, game_id, after)
    if not events and not log.exists(game_id):
        raise Problem("not_found", "The game was deleted.")
    return events


def _frame(seq: int, event: Event, viewer: Viewer) -> bytes:
    return b"id: %d\ndata: %s\n\n" % (seq, encode(show_event(seq, event, viewer)))
