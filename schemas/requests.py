"""The bodies that clients send, besides the replays and simulations that the library reads."""

from typing import Annotated

from marshmallow import fields
from msgspec import UNSET, UnsetType

from cardfold.engine import Json, Value
from cardfold.engine.events import RANDOM
from cardfold.engine.limits import SEATS
from cardfold.engine.specs import Record
from cardfold.input.fields import Boolean, Choice, Integer, Items, Name, Text, about
from cardfold.input.players import BOTS
from cardfold.input.requests import ReplayRequest
from schemas.limits import MOVE_SECONDS, VIEWS
from schemas.queries import seq
from schemas.typed import schema_for


class NewGame(Record, kw_only=True):
    move_seconds: int | None
    listed: bool
    allow_autoplay: bool


class GameRequest(ReplayRequest[NewGame]):
    spec = NewGame

    move_seconds = Integer(
        1, MOVE_SECONDS, load_default=None, metadata=about("A human's time for a move.")
    )
    listed = Boolean(load_default=False, metadata=about("Show its open seats in the lobby."))
    allow_autoplay = Boolean(load_default=True, metadata=about("Let bots stand in for humans."))

    def needs_cards(self, spec: NewGame) -> bool:
        return bool(spec.moves)


class JoinRequest(Value):
    name: Annotated[str | None, Name()] = None


class StartRequest(Value):
    bot: Annotated[str, Choice(BOTS, metadata=about("The bot for the open seats."))] = RANDOM


class AutoplayRequest(Value):
    bot: Annotated[str | None, Choice(BOTS, metadata=about("Null takes the seat back."))] = None
    seat: Annotated[int | UnsetType, Integer(0, SEATS - 1, metadata=about("The absentee."))] = UNSET
    pause_ms: Annotated[int | UnsetType, Integer(0, 60_000, metadata=about("Its pace."))] = UNSET


class WatchedGame(Value):
    id: Annotated[str, Text(256)]
    token: Annotated[str | None, Text(256)] = None
    after: Annotated[int | None, seq(0, "Only a view with a higher `seq`.")] = None


class ViewsRequest(Value):
    games: Annotated[list[WatchedGame], Items(fields.Nested(schema_for(WatchedGame)), 0, VIEWS)]


class GameReference(Value):
    game_id: Annotated[str, Text(256)]


class EmptyRequest(Value):
    pass


LATER_DEFAULTS = {"allow_autoplay": True}


def as_first_released(body: Json) -> Json:
    """Without the defaults that later releases fill in, so that a retry is known across them."""
    return {name: v for name, v in body.items() if (name, v) not in LATER_DEFAULTS.items()}
