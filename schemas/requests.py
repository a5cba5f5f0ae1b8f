"""The bodies that clients send, besides the replays and simulations that the library reads."""

from marshmallow import fields

from cardfold.engine import Json
from cardfold.engine.events import RANDOM
from cardfold.engine.limits import SEATS
from cardfold.engine.specs import Record
from cardfold.input.base import Request
from cardfold.input.fields import Boolean, Choice, Integer, Items, Name, Text, about
from cardfold.input.players import BOTS
from cardfold.input.requests import ReplayRequest
from schemas import limits


class NewGame(Record, kw_only=True):
    move_seconds: int | None
    listed: bool
    allow_autoplay: bool


class GameRequest(ReplayRequest[NewGame]):
    spec = NewGame

    move_seconds = Integer(
        1, limits.MOVE_SECONDS, load_default=None, metadata=about("A human's time for a move.")
    )
    listed = Boolean(load_default=False, metadata=about("Show its open seats in the lobby."))
    allow_autoplay = Boolean(load_default=True, metadata=about("Let bots stand in for humans."))

    def needs_cards(self, spec: NewGame) -> bool:
        return bool(spec.moves)


class JoinRequest(Request):
    name = Name()


class StartRequest(Request):
    bot = Choice(BOTS, load_default=RANDOM, metadata=about("The bot for the open seats."))


class AutoplayRequest(Request):
    bot = Choice(BOTS, load_default=None, metadata=about("Null takes the seat back."))
    seat = Integer(0, SEATS - 1, metadata=about("From the owner: the absent human's seat."))
    pause_ms = Integer(0, 60_000, metadata=about("Between its moves, while no human plays."))


class WatchedGame(Request):
    id = Text(256, required=True)
    token = Text(256, load_default=None)
    after = Integer(0, 2**53, load_default=None, metadata=about("Only a view with a higher `seq`."))


class ViewsRequest(Request):
    games = Items(fields.Nested(WatchedGame), 0, limits.VIEWS, required=True)


class GameReference(Request):
    game_id = Text(256, required=True)


class EmptyRequest(Request):
    pass


LATER_DEFAULTS = {"allow_autoplay": True}


def as_first_released(body: Json) -> Json:
    """Without the defaults that later releases fill in, so that a retry is known across them."""
    return {name: v for name, v in body.items() if (name, v) not in LATER_DEFAULTS.items()}
