"""Long replays, played so that other requests hardly notice."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from cardfold.engine.errors import Problem
from cardfold.engine.replay import Replay
from cardfold.engine.specs import Record
from cardfold.games import GAMES
from cardfold.input.moves import let_others_run
from service.api.call import Call

T = TypeVar("T")

LONG_REPLAY = 2_000  # events
SLICE_SECONDS = 0.002


def legal_record(call: Call, record: Record) -> Record:
    for _ in paced(call, Replay(GAMES[record.game], record).events()):
        pass  # an illegal move raises
    return record


def paced(call: Call, events: Iterable[T]) -> Iterator[T]:
    """Let other requests in between, and only a few long replays run at once."""
    slots, holding = call.context.long_replays, False
    if has_room := slots.acquire(blocking=False):
        slots.release()
    pause_at = time.monotonic() + SLICE_SECONDS
    try:
        for count, event in enumerate(events):
            if count == LONG_REPLAY and not (holding := slots.acquire(blocking=False)):
                most = call.settings.max_long_replays
                detail = f"At most {most} replays of over {LONG_REPLAY:,} events run at once."
                raise Problem("rate_limited", detail)
            # Without room it hurries, to end or be refused without waiting on the long ones.
            if not count % 16 and (has_room or holding) and time.monotonic() > pause_at:
                let_others_run()
                pause_at = time.monotonic() + SLICE_SECONDS
            yield event
    finally:
        if holding:
            slots.release()
