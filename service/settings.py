"""Settings, read from the environment. docs/operations.md describes each."""

import logging
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from cardfold.engine import limits
from cardfold.engine.errors import Unusable
from cardfold.input.fields import Choice, Integer
from schemas.limits import MOVE_SECONDS

PREFIX = "CARDFOLD_"
OF_THE_LIBRARY = ("cache_dir", "games")  # which reads them itself, also without the service
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    redis_url: str | None = None
    queue_url: str | None = None
    redis_connections: int = 8
    redis_memory: int | None = None
    redis_dir: str | None = None
    wait_replicas: int = 0
    api_key: str | None = None
    operator_key: str | None = None
    cors_origins: tuple[str, ...] = ()
    trusted_proxies: int = 0
    rate_limit: int | None = None
    bot_share: int | None = None
    simulation_share: int | None = None
    max_connections: int = 10_000
    max_simulations: int = 32
    max_games: int = limits.GAMES
    max_rounds: int = limits.ROUNDS_OVER_HTTP
    max_long_replays: int = 4
    keep_finished_days: float | None = None
    keep_abandoned_days: float | None = None
    pack_after_seconds: float | None = 3600
    absent_seconds: float = 120
    heartbeat_seconds: float = 10
    log_level: str = "info"


class Origins(fields.Field[tuple[str, ...]]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> tuple[str, ...]:
        origins = tuple(origin.rstrip("/").lower() for origin in value.replace(",", " ").split())
        if not all("://" in origin or origin == "*" for origin in origins):
            raise ValidationError("Must be origins like https://example.com, between commas.")
        return origins


class Size(fields.Field[int]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if found := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *(?:([kmgt])i?)?b?", value.lower()):
            size = int(float(found[1]) * (1 << 10 * " kmgt".index(found[2] or " ")))
            if size == 0 or 2**22 <= size < 2**60:
                return size
        raise ValidationError("Must be a size like 512mb or 2gb, at least 4mb, or 0 for no limit.")


class OrNever(fields.Field[float | None]):
    def __init__(self, number: fields.Float, wanted: str) -> None:
        super().__init__()
        self.number, self.wanted = number, wanted

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> float | None:
        if value.lower() == "never":
            return None
        with suppress(ValidationError):
            return float(self.number.deserialize(value))
        raise ValidationError(f"Must be {self.wanted}, or `never`.")


def _is_directory(path: str) -> None:
    if not Path(path).is_dir():
        raise ValidationError(f"There is no directory {path}.")


def _positive() -> fields.Float:
    return fields.Float(validate=validate.Range(0, 100_000, min_inclusive=False))


def _seconds_or_never() -> OrNever:
    seconds = fields.Float(validate=validate.Range(0, 10**10))
    return OrNever(seconds, "a number of seconds, from 0 up")


def _days_or_never() -> OrNever:
    return OrNever(_positive(), "a number of days above 0, up to 100000")


class Environment(Schema):
    queue_url = fields.String()
    redis_connections = Integer(2, 1_000)
    redis_memory = Size()
    redis_dir = fields.String(validate=_is_directory)
    wait_replicas = Integer(0, 100)
    api_key = fields.String()
    operator_key = fields.String()
    cors_origins = Origins()
    trusted_proxies = Integer(0, 100)
    rate_limit = Integer(0, 10**9)
    bot_share = Integer(0, 10**9)
    simulation_share = Integer(0, 10**4)
    max_connections = Integer(1, 10**6)
    max_simulations = Integer(1, 10**4)
    max_games = Integer(1, limits.GAMES)
    max_rounds = Integer(limits.ROUNDS_OVER_HTTP, limits.ROUNDS)
    max_long_replays = Integer(1, 1_000)
    keep_finished_days = _days_or_never()
    keep_abandoned_days = _days_or_never()
    pack_after_seconds = _seconds_or_never()
    absent_seconds = fields.Float(validate=validate.Range(0, MOVE_SECONDS))
    heartbeat_seconds = _positive()
    log_level = Choice(("debug", "info", "warning", "error"))


def from_environment(environment: Mapping[str, str] = os.environ) -> Settings:
    schema = Environment()
    given = {
        name.removeprefix(PREFIX).lower(): value.strip()
        for name, value in environment.items()
        if name.startswith(PREFIX) and value.strip()
    }
    for name in sorted(given.keys() - schema.fields.keys()):
        del given[name]
        if name not in OF_THE_LIBRARY:
            log.warning("%s is no setting. %s", PREFIX + name.upper(), _suggest(name))
    try:
        values = schema.load(given)
    except ValidationError as error:
        name, messages = next(iter(error.normalized_messages().items()))
        raise Unusable(f"{PREFIX}{name.upper()}: {messages[0]}") from None
    return Settings(redis_url=environment.get("REDIS_URL", "").strip() or None, **values)


def _suggest(typed: str) -> str:
    """The prefix is left out of the comparison, or every setting would be near."""
    known = {name: PREFIX + name.upper() for name in (*Environment().fields, *OF_THE_LIBRARY)}
    known |= {"redis_url": "REDIS_URL", "port": "PORT"}
    if nearest := get_close_matches(typed, known, n=1):
        return f"Did you mean {known[nearest[0]]}?"
    return f"Known: {', '.join(sorted(known.values()))}."
