"""The RQ jobs, which the service names by their dotted paths."""

import logging
from collections.abc import Callable
from functools import cache, partial

from redis import RedisError
from rq.job import Job

from cardfold.engine.errors import Problem
from service.settings import from_environment
from service.storage import Store
from workers import chunks, turns

log = logging.getLogger(__name__)


@cache
def store() -> Store:
    return Store(from_environment())


class JobFailed(Exception):
    """Tells RQ, which would otherwise count the job as done. The cause is in the log."""


def _attempt(what: str, work: Callable[[], object]) -> bool:
    """The sweep tries again, so a failure needs only a line in the log."""
    try:
        work()
    except Problem as problem:
        if problem.code not in ("not_found", "damaged", "rules_failed"):  # gone, or logged already
            log.warning("%s has to wait: %s", what, problem)
        return problem.code == "not_found"
    except RedisError as error:  # whose text can quote a seed
        log.warning("%s has to wait: Redis failed with %s", what, type(error).__name__)
    except (Exception, SystemExit):
        log.exception("%s failed", what)
    else:
        return True
    return False


def play_turns(*game_ids: str) -> None:
    play = partial(turns.play_turns, store())
    if failed := [i for i in game_ids if not _attempt(f"Game {i}", partial(play, i))]:
        raise JobFailed(*failed)


def play_chunk() -> None:
    if not _attempt("A simulation or an analysis", partial(chunks.play_chunk, store())):
        raise JobFailed


BY_NAME: dict[str, Callable[..., None]] = {
    f"{__name__}.{job.__name__}": job for job in (play_turns, play_chunk)
}


class OurJob(Job):
    """RQ would import and call whatever a queued job names, as its function or as a hook."""

    def restore(self, raw_data: dict[bytes, bytes]) -> None:
        hooks = (b"_callback_name", b"webhooks")
        super().restore({name: v for name, v in raw_data.items() if not name.endswith(hooks)})

    @property
    def func(self) -> Callable[..., None]:
        if self.func_name not in BY_NAME:
            log.error("Job %s names no job of ours, and is dropped", self.id)
            raise JobFailed
        return BY_NAME[self.func_name]
