"""What the workers look for by themselves. This, not the queue, is what guarantees the work.

While the queues' Redis is lost, a sweep does the job itself.
"""

import random
import time
from contextlib import suppress

from cardfold.engine.errors import Problem
from service.clock import now
from service.games import schedule
from service.games.log import StoredGame
from service.games.packer import pack
from service.settings import Settings
from service.storage import Store
from workers import chunks, jobs

PACKING_SHARE = 0.1  # of a worker's time at most, so that the bots hardly notice
DAY_MS = 24 * 60 * 60 * 1000


def wake_if_due(store: Store, lane: str) -> bool:
    """Whether the lane has work, such as a clock that has run out, or a turn of a lost worker."""
    if lane == schedule.CONTESTS:
        return bool(store.contests.running())
    tags = {game_id[0] for game_id in store.indexes.until(schedule.INDEXES[lane], now())}
    wake = "SPUBLISH" if store.shards.is_cluster else "PUBLISH"
    store.shards.attempt((wake, schedule.index_of(lane, tag), "") for tag in tags)
    return bool(tags)


def call_for_work(store: Store, lane: str) -> None:
    if wake_if_due(store, lane) and not store.jobs.call(lane):
        (jobs.run_contests if lane == schedule.CONTESTS else jobs.play_due_turns)(lane)


def call_for_chunks(store: Store) -> None:
    while not (jobs.stopping.is_set() or chunks.call_a_worker(store)):
        chunks.play_chunk(store)


def take_up_failed_games(store: Store) -> None:
    """As a worker starts, which may be with mended rules."""
    for game_id in store.indexes.until("due_since", now()):
        store.log.take_up(game_id)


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
                _delete(store, game_id, latest)
    if "packed" in cutoffs:
        for runs in store.runs.values():
            for run_id in runs.ended(until=cutoffs["packed"]):
                runs.delete(run_id)


def _delete(store: Store, game_id: str, latest: bytes) -> None:
    try:
        game = store.log.load(game_id)
    except Problem as problem:
        if problem.code in ("damaged", "not_found", "game_not_loaded"):  # else a newer release's
            store.log.delete_remains(game_id, latest)
    else:
        if not _is_uncounted(store, game):
            store.log.delete(game, latest)


def _is_uncounted(store: Store, game: StoredGame) -> bool:
    """Its contest would make it again."""
    with suppress(Problem):
        if contest_id := game.table.created.contest:
            contest = store.contests.load(contest_id).state
            return game.id in map(contest.game_id, contest.in_progress)
    return False
