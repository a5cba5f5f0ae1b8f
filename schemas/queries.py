"""The query strings that clients send."""

from typing import Annotated

from marshmallow import ValidationError, fields, validate

from cardfold.engine import Value
from cardfold.engine.limits import SEATS
from cardfold.engine.words import quote
from cardfold.input.fields import Boolean, Integer, Text, about
from schemas import limits


class Seconds(fields.Float):
    def __init__(self, description: str) -> None:
        in_range = validate.Range(0, limits.WAIT_SECONDS, error="Must be {min} to {max} seconds.")
        super().__init__(validate=in_range, metadata=about(description))

    def _deserialize(self, value: str, *args: object, **kwargs: object) -> float:
        try:
            return super()._deserialize(value, None, None)
        except ValidationError:
            raise ValidationError(f"Must be a number of seconds, not {quote(value)}.") from None


class Switch(Boolean):
    """In an address, people also write 1 and 0."""

    def _deserialize(self, value: object, *args: object, **kwargs: object) -> bool:
        return super()._deserialize({"1": True, "0": False}.get(str(value), value))


def seq(low: int, description: str) -> Integer:
    return Integer(low, 2**53, metadata=about(description))


LOBBY_PLACE = validate.Regexp(r"^[0-9]{15}-[0-9a-f]{32}$", error="Must be a page's `next`.")


class NoQuery(Value):
    pass


class ViewQuery(Value):
    wait: Annotated[float, Seconds("Hold the reply until your turn, or the game's end.")] = 0
    after: Annotated[int | None, seq(0, "With `wait`: until `seq` is above this.")] = None


class EventsQuery(Value):
    after: Annotated[int, seq(0, "Start with the event after this one.")] = 0
    limit: Annotated[int, Integer(1, limits.PAGE)] = 200


class StreamQuery(Value):
    after: Annotated[int, seq(0, "Start with the event after this one. `Last-Event-ID` wins.")] = 0
    token: Annotated[str | None, Text(256, metadata=about("For clients without headers."))] = None


class PositionQuery(Value):
    at: Annotated[int | None, seq(1, "Stop after this event. The default is the last.")] = None
    seat: Annotated[int | None, Integer(0, SEATS - 1, metadata=about("As this seat saw it."))] = (
        None
    )


class ReplayQuery(PositionQuery):
    after: Annotated[int, seq(0, "Start with the event after this one.")] = 0
    limit: Annotated[int, Integer(1, limits.PAGE)] = 200


class LobbyQuery(Value):
    after: Annotated[str | None, fields.String(validate=LOBBY_PLACE)] = None
    limit: Annotated[int, Integer(1, 100)] = 20


class WaitQuery(Value):
    wait: Annotated[float, Seconds("Hold the reply until there is what you wait for.")] = 0


class FeedQuery(WaitQuery):
    after: Annotated[str | None, fields.String(metadata=about("A page's `next`."))] = None
    limit: Annotated[int, Integer(1, limits.PAGE)] = 100
    events: Annotated[bool, Switch(metadata=about("Add each game's events."))] = False
