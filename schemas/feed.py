"""The feed of finished games."""

from marshmallow import fields

from cardfold.input.base import Request
from cardfold.input.fields import AnyOf, Integer, about
from schemas import limits
from schemas.base import Reply, flag, many, text
from schemas.queries import Seconds, Switch
from schemas.replies import ProblemReport, Record


class FeedQuery(Request):
    after = fields.String(
        load_default=None, metadata=about("A page's `next`. Without it, the feed's start.")
    )
    limit = Integer(1, limits.PAGE, load_default=100)
    wait = Seconds("Hold the reply until there is a game.")
    events = Switch(load_default=False, metadata=about("Add each game's events."))


class FinishedGame(Reply):
    id = text("The game's id.")
    finished_at = text("The time of its last event.")
    record = fields.Nested(
        Record, required=True, allow_none=True, metadata=about("Null where there is a problem.")
    )
    events = many(AnyOf("Event"), "With `events=true`: all of them.", False, allow_none=True)
    problem = fields.Nested(
        ProblemReport, metadata=about("Only if the game cannot be read here: why not.")
    )


class FeedPage(Reply):
    games = many(FinishedGame, "Roughly in the order in which their ends were stored.")
    next = text("Pass it as `after` to go on, now or at any later time.")
    more = flag("Whether games follow this page already.")
