"""Settings, read from the environment. docs/operations.md describes each."""

import logging
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from marshmallow import Schema, ValidationError, fields, validate

from cardfold.engine import limits
from cardfold.engine.errors import Unusable
from cardfold.engine.limits import ROUNDS_OVER_HTTP
from cardfold.input.fields import Choice, Integer
from schemas.limits import MOVE_SECONDS

PREFIX = "CARDFOLD_"
OF_THE_LIBRARY = ("cache_dir", "games")  # which reads them itself, also without the service
log = logging.getLogger(__name__)


class Origins(fields.Field[tuple[str, ...]]):
    def _deserialize(self, value: str, *args: object, **kwargs: object) -> tuple[str, ...]:
        origins = tuple(origin.rstrip("/").lower() for origin in value.replace(",", " ").split())
        if not all("://" in origin or origin == "*" for origin in origins):
            raise ValidationError("Must be origins like https://example.com, between commas.")
        return origins


class Size(fields.Field[int]):
    def _deserialize(self, value: str, *args: object, **kwargs: object) -> int:
        if found := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *(?:([kmgt])i?)?b?", value.lower()):
            size = int(float(found[1]) * (1 << 10 * " kmgt".index(found[2] or " ")))
            if size == 0 or 2**22 <= size < 2**60:
                return size
        raise ValidationError("Must be a size like 512mb or 2gb, at least 4mb, or 0 for no limit.")


class OrNever(fields.Field[float | None]):
    def __init__(self, number: fields.Float, wanted: str) -> None:
        super().__init__()
        self.number, self.wanted = number, wanted

    def _deserialize(self, value: str, *args: object, **kwargs: object) -> float | None:
        if value.lower() == "never":
            return None
        with suppress(ValidationError):
            return float(self.number.deserialize(value))
        raise ValidationError(f"Must be {self.wanted}, or `never`.")


def _is_directory(path: str) -> None:
    if not Path(path).is_dir():
        raise ValidationError(f"There is no directory {path}.")


POSITIVE = fields.Float(validate=validate.Range(0, 100_000, min_inclusive=False))
DAYS = OrNever(POSITIVE, "a number of days above 0, up to 100000")
SECONDS = OrNever(
    fields.Float(validate=validate.Range(0, 10**10)), "a number of seconds, from 0 up"
)


@dataclass(frozen=True)
class Settings:
    """Each is annotated with the field that reads its variable."""

    redis_url: str | None = None  # the one without the prefix
    queue_url: Annotated[str | None, fields.String()] = None
    redis_connections: Annotated[int, Integer(2, 1_000)] = 8
    redis_memory: Annotated[int | None, Size()] = None
    redis_dir: Annotated[str | None, fields.String(validate=_is_directory)] = None
    allow_volatile_redis: Annotated[bool, fields.Boolean()] = False
    wait_replicas: Annotated[int | None, Integer(0, 100)] = None
    api_key: Annotated[str | None, fields.String()] = None
    operator_key: Annotated[str | None, fields.String()] = None
    cors_origins: Annotated[tuple[str, ...], Origins()] = ()
    trusted_proxies: Annotated[int, Integer(0, 100)] = 0
    rate_limit: Annotated[int | None, Integer(0, 10**9)] = None
    bot_share: Annotated[int | None, Integer(0, 10**9)] = None
    simulation_share: Annotated[int | None, Integer(0, 10**4)] = None
    max_connections: Annotated[int, Integer(1, 10**6)] = 10_000
    max_simulations: Annotated[int, Integer(1, 10**4)] = 32
    max_games: Annotated[int, Integer(1, limits.GAMES)] = limits.GAMES
    max_rounds: Annotated[int, Integer(ROUNDS_OVER_HTTP, limits.ROUNDS)] = ROUNDS_OVER_HTTP
    max_long_replays: Annotated[int, Integer(1, 1_000)] = 4
    keep_finished_days: Annotated[float | None, DAYS] = None
    keep_abandoned_days: Annotated[float | None, DAYS] = None
    pack_after_seconds: Annotated[float | None, SECONDS] = 3600
    absent_seconds: Annotated[float, fields.Float(validate=validate.Range(0, MOVE_SECONDS))] = 120
    heartbeat_seconds: Annotated[float, POSITIVE] = 10
    log_level: Annotated[str, Choice(("debug", "info", "warning", "error"))] = "info"


FIELDS = {
    name: hint.__metadata__[0]
    for name, hint in Settings.__annotations__.items()
    if name != "redis_url"
}


def from_environment(environment: Mapping[str, str] = os.environ) -> Settings:
    given = {
        name.removeprefix(PREFIX).lower(): value.strip()
        for name, value in environment.items()
        if name.startswith(PREFIX) and value.strip()
    }
    for name in sorted(given.keys() - FIELDS.keys()):
        del given[name]
        if name not in OF_THE_LIBRARY:
            log.warning("%s is no setting. %s", PREFIX + name.upper(), _suggest(name))
    try:
        values = Schema.from_dict(FIELDS)().load(given)
    except ValidationError as error:
        name, messages = next(iter(error.normalized_messages().items()))
        raise Unusable(f"{PREFIX}{name.upper()}: {messages[0]}") from None
    return Settings(redis_url=environment.get("REDIS_URL", "").strip() or None, **values)


def _suggest(typed: str) -> str:
    """The prefix is left out of the comparison, or every setting would be near."""
    known = {name: PREFIX + name.upper() for name in (*FIELDS, *OF_THE_LIBRARY)}
    known |= {"redis_url": "REDIS_URL", "port": "PORT"}
    if nearest := get_close_matches(typed, known, n=1):
        return f"Did you mean {known[nearest[0]]}?"
    return f"Known: {', '.join(sorted(known.values()))}."
