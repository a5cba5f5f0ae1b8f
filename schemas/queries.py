"""The query strings that clients send."""

from typing import Any

from marshmallow import ValidationError, fields, validate

from cardfold.engine.limits import SEATS
from cardfold.engine.words import quote
from cardfold.input.base import Request
from cardfold.input.fields import Boolean, Integer, Text, about
from schemas import limits


class Seconds(fields.Float):
    def __init__(self, description: str) -> None:
        in_range = validate.Range(0, limits.WAIT_SECONDS, error="Must be {min} to {max} seconds.")
        super().__init__(load_default=0, validate=in_range, metadata=about(description))

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> float:
        try:
            return super()._deserialize(value, *args, **kwargs)
        except ValidationError:
            raise ValidationError(f"Must be a number of seconds, not {quote(value)}.") from None


class Switch(Boolean):
    """In an address, people also write 1 and 0."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        return super()._deserialize({"1": True, "0": False}.get(value, value), *args, **kwargs)


def _seq(low: int, description: str, **kwargs: Any) -> Integer:
    return Integer(low, 2**53, metadata=about(description), **kwargs)


class NoQuery(Request):
    pass


class ViewQuery(Request):
    wait = Seconds("Hold the reply until the caller has to move, or the game is over.")
    after = _seq(0, "With `wait`: hold the reply until `seq` is above this.", load_default=None)


class EventsQuery(Request):
    after = _seq(0, "Start with the event after this one.", load_default=0)
    limit = Integer(1, limits.PAGE, load_default=200)


class StreamQuery(Request):
    after = _seq(0, "Start with the event after this one. `Last-Event-ID` wins.", load_default=0)
    token = Text(256, metadata=about("A token, for clients that cannot set a header."))


ResumeHeaders = Request.from_dict({"Last-Event-ID": _seq(0, "The last `seq` that was received.")})


class PositionQuery(Request):
    at = _seq(1, "Stop after this event. The default is the last.", load_default=None)
    seat = Integer(0, SEATS - 1, load_default=None, metadata=about("Show only what this seat saw."))


class ReplayQuery(PositionQuery, EventsQuery):
    pass


class LobbyQuery(Request):
    after = fields.String(
        load_default=None,
        validate=validate.Regexp(r"^[0-9]{15}-[0-9a-f]{32}$", error="Must be a page's `next`."),
        metadata=about("The `next` of the page before."),
    )
    limit = Integer(1, 100, load_default=20)


class RunQuery(Request):
    wait = Seconds("Hold the reply until it has ended.")


class ViewsQuery(Request):
    wait = Seconds("Hold the reply until any of the games would end the wait for its own view.")
