"""What the workers look for by themselves. This, not the queue, is what guarantees the work."""

import logging
import random
import time
from collections.abc import Iterator

from cardfold.engine.errors import Problem
from service.clock import now
from service.games.indexes import RETRY_MS
from service.games.log import GameLog
from service.games.packer import pack
from service.settings import Settings
from service.storage import Store

GAMES_IN_A_JOB = 10  # a job costs more than a turn, and many clocks can run out together
PACKING_SHARE = 0.1  # of a worker's time at most, so that the bots hardly notice
OVERDUE_MS = 1_000
DAY_MS = 24 * 60 * 60 * 1000
log = logging.getLogger(__name__)


def queue_due_turns(store: Store) -> None:
    """Clocks that have run out, and bots whose job was lost."""
    first_tries = []
    for game_id, attempt in _lease(store, "due", store.indexes.until("due", now())):
        if attempt == 1:
            first_tries.append(game_id)
        else:  # alone and last, in case it is what kills the worker
            store.jobs.play_turns(game_id, urgent=False)
    for start in range(0, len(first_tries), GAMES_IN_A_JOB):
        store.jobs.play_turns(*first_tries[start : start + GAMES_IN_A_JOB], urgent=True)


def queue_background_play(store: Store) -> None:
    """The same for games that no human waits on, and those that have waited for their share."""
    due = store.indexes.until("background", now())
    if due and not store.vitals.short_of_room():
        for game_id, _ in _lease(store, "background", due):
            store.jobs.play_turns(game_id, urgent=False)


def _lease(store: Store, index: str, due: list[str]) -> Iterator[tuple[str, int]]:
    """The games that need a job, each with the number of that attempt."""
    queued = store.jobs.games_queued() if due else set()
    for game_id in due:
        is_attempt = game_id not in queued  # busy workers need no second job
        attempt = store.indexes.lease(game_id, now(), is_attempt, index)
        if attempt >= len(RETRY_MS):
            log.error("Game %s is stuck after %d attempts", game_id, attempt)
        if attempt and is_attempt:
            yield game_id, attempt


def queue_overdue_turns(store: Store) -> None:
    """As a worker starts, which may be with mended rules for the games that were put aside."""
    for game_id in store.indexes.until("due_since", now() - OVERDUE_MS):
        store.jobs.play_turns(game_id, urgent=False)


def pack_finished(store: Store, settings: Settings) -> None:
    if settings.pack_after_seconds is None:
        return
    due = store.indexes.until("unpacked", now() - int(1000 * settings.pack_after_seconds))
    random.shuffle(due)  # so that workers seldom pack the same game
    for game_id in due:
        began = time.thread_time()
        pack(store.log, game_id)
        time.sleep((time.thread_time() - began) * (1 / PACKING_SHARE - 1))


def delete_expired(store: Store, settings: Settings) -> None:
    finished, abandoned = settings.keep_finished_days, settings.keep_abandoned_days
    kept = {"unpacked": finished, "packed": finished, "unfinished": abandoned}
    cutoffs = {index: now() - int(days * DAY_MS) for index, days in kept.items() if days}
    for index, cutoff in cutoffs.items():
        for game_id in store.indexes.until(index, cutoff):
            latest = store.log.entries.latest_append(game_id)
            if store.indexes.time_of(game_id, index) <= cutoff:  # or it has gone on since
                _delete(store.log, game_id, latest)
    if "packed" in cutoffs:
        for runs in store.runs.values():
            for run_id in runs.ended(until=cutoffs["packed"]):
                runs.delete(run_id)


def _delete(games: GameLog, game_id: str, latest: bytes) -> None:
    try:
        game = games.load(game_id)
    except Problem as problem:
        if problem.code in ("damaged", "not_found", "game_not_loaded"):  # else a newer release's
            games.delete_remains(game_id, latest)
    else:
        games.delete(game, latest)
