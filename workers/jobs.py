"""The RQ jobs. Each does whatever is due in its queue, so one that is lost or late does no harm."""

import logging
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from time import monotonic

from redis import RedisError
from rq.job import Job

from cardfold.engine.errors import Problem
from service import keys
from service.clock import now
from service.games import schedule
from service.settings import from_environment
from service.storage import Store
from workers import chunks, turns

SHIFT_SECONDS = 5  # a job costs more than a turn, so it stays for the turns that follow
SWEEP_SECONDS = 0.5  # between looks at every contest, for entrants who have come back
CLAIMED_IN_A_TAG = 4  # at once, if their bots are quick
log = logging.getLogger(__name__)
stopping = threading.Event()


@cache
def store() -> Store:
    return Store(from_environment())


def play_due_turns(lane: str) -> None:
    channels = [schedule.index_of(lane, tag) for tag in keys.TAGS]
    with closing(store().notifier.changes(channels, SHIFT_SECONDS)) as changes:
        for woken in changes:
            with _logged("The turns that are due"):
                _play_claimed(lane, [keys.tag_of(channel) for channel in woken])


def _play_claimed(lane: str, tags: list[str]) -> None:
    """A worker claims no more than it can play before its claims run out."""
    is_quick = lane in (schedule.QUICK, schedule.EXPERTS)
    for some in [tags] if is_quick else [[tag] for tag in tags]:
        if stopping.is_set():
            return
        each = CLAIMED_IN_A_TAG if is_quick else 1
        claims = schedule.claim(store().scripts, lane, some, now(), each)
        # One that was tried before may be what kills the worker, so it is not always first.
        for attempt, game_id in sorted(claims, key=lambda one: (one.attempt - 1) * random.random()):
            if attempt >= len(schedule.RETRY_MS):
                log.error("Game %s is stuck after %d attempts", game_id, attempt - 1)
            with _logged(f"Game {game_id}"):
                turns.play_turns(store(), game_id)


def run_contests(_queue: str) -> None:
    """Each as news of it comes, and all of them from time to time."""
    from workers import contests, ledger  # with numpy, which the other lanes do without

    end, sweep_at, due = monotonic() + SHIFT_SECONDS, 0.0, set[str]()
    with store().contest_news.listening(schedule.CONTESTS) as inbox:
        while True:
            if is_sweep := (began := monotonic()) >= sweep_at:
                with _logged("The contests"):
                    due.update(running := store().contests.running())
                    ledger.keep_only(running)
            for contest_id in filter(None, due):
                with _logged(f"Contest {contest_id}"):
                    contests.advance(store(), contest_id)
            rest = 10 * (monotonic() - began)
            sweep_at = monotonic() + max(SWEEP_SECONDS, min(rest, 5)) if is_sweep else sweep_at
            if stopping.wait(min(rest / 5, 0.05)) or monotonic() >= end:  # news gathers meanwhile
                return
            due = inbox.take(sweep_at - monotonic())


def play_chunk(_queue: str) -> None:
    with _logged("A simulation or an analysis"):
        chunks.play_chunk(store())


@contextmanager
def _logged(what: str) -> Iterator[None]:
    """The sweep tries again, so a failure needs only a line in the log."""
    try:
        yield
    except Problem as problem:
        if problem.code not in ("not_found", "damaged", "rules_failed"):  # gone, or logged already
            log.warning("%s has to wait: %s", what, problem)
    except RedisError as error:  # whose text can quote a seed
        log.warning("%s has to wait: Redis failed with %s", what, type(error).__name__)
    except (Exception, SystemExit):
        log.exception("%s failed", what)


class OurJob(Job):
    """RQ would import and call whatever a queued job names, as its function or as a hook."""

    def restore(self, raw_data: dict[bytes, bytes]) -> None:
        hooks = (b"_callback_name", b"webhooks")
        super().restore({name: v for name, v in raw_data.items() if not name.endswith(hooks)})

    @property
    def func(self) -> Callable[..., None]:
        ours = {
            f"{__name__}.{job.__name__}": job for job in (play_due_turns, run_contests, play_chunk)
        }
        return ours.get(self.func_name or "", self._drop)

    def _drop(self, *args: object, **kwargs: object) -> None:
        log.warning("Job %s names no job of ours, and is dropped", self.id)
