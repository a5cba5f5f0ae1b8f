"""The RQ jobs, which the service names by their dotted paths."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from redis import RedisError

from schemas.problems import Problem
from service.settings import from_environment
from service.store import Store
from workers import turns
from workers.simulation import queued

log = logging.getLogger(__name__)


@cache
def store() -> Store:
    return Store(from_environment())


@contextmanager
def _contained(what: str) -> Iterator[None]:
    """The sweep tries again, so a failure needs only a line in the log."""
    try:
        yield
    except Problem as problem:
        if problem.code not in ("not_found", "damaged"):  # deleted meanwhile, or logged already
            log.warning("%s has to wait: %s", what, problem)
    except RedisError as error:
        log.warning("%s has to wait: Redis failed with %s", what, type(error).__name__)
    except Exception:
        log.exception("%s failed", what)


def play_turns(*game_ids: str) -> None:
    for game_id in game_ids:
        with _contained(f"Game {game_id}"):
            turns.play_turns(store(), game_id)


def play_chunk() -> None:
    with _contained("A simulation"):
        queued.play_chunk(store())
