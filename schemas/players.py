"""What clients send and get back about players."""

from typing import Annotated

from marshmallow import ValidationError, fields

from cardfold.engine import Value
from cardfold.engine.words import look_of
from cardfold.input.fields import AnyOf, Choice, Integer, Name, Text, about
from schemas import limits
from schemas.base import Reply, many, number, one_of, text
from schemas.events import Seated
from schemas.queries import LOBBY_PLACE, WaitQuery
from schemas.replies import View

STATUSES = ("waiting", "playing", "finished")


class VisibleName(Name):
    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        name = super()._deserialize(value.strip() if isinstance(value, str) else value)
        if not look_of(name):
            raise ValidationError("Must not be blank.")
        return name


class PlayerRequest(Value):
    name: Annotated[str, VisibleName()]


class MyGamesQuery(Value):
    status: Annotated[str | None, Choice(STATUSES)] = None
    after: Annotated[str | None, fields.String(validate=LOBBY_PLACE)] = None
    limit: Annotated[int, Integer(1, limits.VIEWS)] = 20


class TurnsQuery(WaitQuery):
    skip: Annotated[
        str, Text(4_000, metadata=about("Ids of games to leave out, between commas."))
    ] = ""


class NewKey(Reply):
    key = text("Shown only here. Send it as `Authorization: Bearer …`.")


class NewPlayer(NewKey):
    id = text("Public. It grants nothing.")
    name = text("As it was typed.")


class Totals(Reply):
    games = number("Finished games that are still stored.")
    wins = number("Those with the player among the winners.")


class MyContest(Reply):
    id = text("The contest's id.")
    name = text("Its name.")
    status = one_of("open", "running", "finished")


class Me(Reply):
    id = text("Public. It grants nothing.")
    name = text("As it was typed.")
    totals = fields.Dict(values=fields.Nested(Totals), required=True, metadata=about("By game."))
    contests = many(MyContest, "Those that the player has entered, newest first.")


class MyGame(Reply):
    id = text("The game's id.")
    game = text("The id of its rules.")
    status = one_of(*STATUSES)
    seat = number("Null for one who only owns it.", allow_none=True)
    players = many(Seated, "Who sits in each seat.")
    to_move = many(fields.Integer(), "The seats that owe a move.")
    result = AnyOf("Result", required=True, allow_none=True)
    contest = text("The id of its contest.", allow_none=True)
    forfeits = many(fields.Integer(), "The seats that have forfeited, and so win nothing.")
    is_owner = fields.Boolean(required=True)
    created_at = text("RFC 3339.")


class MyGames(Reply):
    games = many(MyGame, "Newest first.")
    next = text("Pass it as `after` for the next page. Null on the last.", allow_none=True)


class Turns(Reply):
    views = many(View, f"Of up to {limits.VIEWS} games in which the player owes a move.")
