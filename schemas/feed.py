"""The feed of finished games."""

from marshmallow import fields

from cardfold.input.fields import AnyOf, about
from schemas.base import Reply, flag, many, text
from schemas.replies import ProblemReport, Record


class FinishedGame(Reply):
    id = text("The game's id.")
    finished_at = text("The time of its last event.")
    record = fields.Nested(
        Record, required=True, allow_none=True, metadata=about("Null where there is a problem.")
    )
    players = many(fields.String(allow_none=True), "Each seat's player's id.", allow_none=True)
    contest = text("The id of its contest.", allow_none=True)
    stand_in_moves = many(
        fields.Integer(), "For each seat, the moves that a bot or the clock made.", allow_none=True
    )
    events = many(AnyOf("Event"), "With `events=true`: all of them.", False, allow_none=True)
    problem = fields.Nested(
        ProblemReport, metadata=about("Only if the game cannot be read here: why not.")
    )


class FeedPage(Reply):
    games = many(FinishedGame, "Roughly in the order in which their ends were stored.")
    next = text("Pass it as `after` to go on, now or at any later time.")
    more = flag("Whether games follow this page already.")
