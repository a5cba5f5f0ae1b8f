"""Playing a game from its seed, storing nothing."""

from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile

from flask import Response

from cardfold.engine import Event, Json
from cardfold.engine.replay import Replay
from cardfold.engine.values import encode
from cardfold.engine.views import Viewer, show_event, show_position
from cardfold.games import GAMES
from cardfold.input.requests import ReplayRequest
from schemas import replies
from schemas.queries import ReplayQuery
from service.api import guards, pacing
from service.api.call import Call
from service.api.callers import require_api_key
from service.api.history import require_event, require_seat
from service.api.routing import Route, reply

NDJSON = "application/x-ndjson"


@Route(
    "POST /v1/replays",
    replies.ReplayedGame,
    bodies=(ReplayRequest,),
    needs="key",
    other_media=NDJSON,
)
def replay_from_seed(call: Call[ReplayQuery]) -> Response:
    """Play a record, or as much of one as is given. As NDJSON, all its events, one a line."""
    require_api_key(call)
    record, query = ReplayRequest.read(call.json()), call.query()
    guards.limit_length(call, record)
    require_seat(query.seat, len(record.players))
    guards.limit_rate(call)
    replay = Replay(GAMES[record.game], record)
    viewer = Viewer(query.seat, open_cards=query.seat is None)
    events = _numbered(call, replay, query.at)
    show = partial(show_event, viewer=viewer)
    after, until = query.after, query.after + query.limit
    if call.request.accept_mimetypes.best_match(["application/json", NDJSON]) == NDJSON:
        return _lines(show(seq, event) for seq, event in events if seq > after)
    page = [show(seq, event) for seq, event in events if after < seq <= until]
    position = show_position(replay.table, viewer)
    return reply(position | {"events": page, "more": until < position["seq"]})


def _numbered(call: Call, replay: Replay, at: int | None) -> Iterator[tuple[int, Event]]:
    yield from enumerate(pacing.paced(call, replay.events(at)), 1)
    require_event("at", at, replay.table.seq)


def _lines(events: Iterator[Json]) -> Response:
    """Spooled first: a refusal then comes before any line, and a slow reader holds no replay."""
    spool = SpooledTemporaryFile(max_size=1 << 20)  # noqa: SIM115 (the response closes it)
    for event in events:
        spool.write(encode(event) + b"\n")
    spool.seek(0)
    response = Response(iter(partial(spool.read, 1 << 16), b""), content_type=NDJSON)
    response.call_on_close(spool.close)
    return response
