"""The turns that are due to bots and clocks, in four lanes, each with workers of its own.

So a person whose bots are quick waits neither for slow bots, nor for games that nobody watches.
The append that makes a turn due notes it in its lane's index, and wakes the workers.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cardfold.compiled import QUICK_BOTS
from cardfold.engine.events import RANDOM, SEARCH
from cardfold.engine.table import Table
from cardfold.games import BUILT_IN
from service import keys
from service.store.batcher import Command
from service.store.script import Invocation, Script, Scripts

# As their queues are named.
QUICK, EXPERTS, SLOW, BACKGROUND = "bots", "experts", "slow_bots", "background"
CONTESTS = "contests"  # no lane of turns, but it has its workers in the same way
INDEXES = {QUICK: "due", EXPERTS: "due:experts", SLOW: "due:slow", BACKGROUND: "background"}
SKEW_MS = 1_000  # a turn that is due at once is so for a worker whose clock is behind, too
# After each attempt at a due turn, the wait for the next. A game that fails them all is left
# alone for a long while, so that it holds up no other, but goes on once its fault is mended.
RETRY_MS = (1_000, 2_000, *[4_000] * 10, 600_000)

CLAIM = Script(__package__, "claim")


class Claim(NamedTuple):
    attempt: int
    game_id: str


def lane_of(table: Table) -> str:
    if table.in_background:
        return BACKGROUND
    bots = {seat.bot for seat in table.seats} - {None, RANDOM}
    if SEARCH in bots or (bots and table.game not in BUILT_IN):
        return SLOW
    return QUICK if bots.issubset(QUICK_BOTS) else EXPERTS


def index_of(lane: str, tag: str) -> str:
    """It also names the channel that wakes the lane's workers."""
    return keys.key(tag, INDEXES[lane])


def scheduling(game_id: str, table: Table, now: int, not_before: int = 0) -> list[Command]:
    due_at = max(now, table.paused_until) if table.bots_to_move else table.deadline
    if due_at is None:
        return unscheduling(game_id)
    due_at, index = max(due_at, not_before), index_of(lane_of(table), game_id[0])
    writes = [*unscheduling(game_id), ("ZADD", keys.key(game_id[0], "due_since"), due_at, game_id)]
    if due_at > now:
        return [*writes, ("ZADD", index, due_at, game_id)]
    return [*writes, ("ZADD", index, due_at - SKEW_MS, game_id), ("WAKE", index)]


def unscheduling(game_id: str) -> list[Command]:
    due = [("ZREM", keys.key(game_id[0], i), game_id) for i in (*INDEXES.values(), "due_since")]
    return [*due, ("HDEL", keys.key(game_id[0], "attempts"), game_id)]


def deferring(game_id: str, until: int) -> list[Command]:
    return [("ZADD", index_of(lane, game_id[0]), "XX", until, game_id) for lane in INDEXES]


def claim(scripts: Scripts, lane: str, tags: Iterable[str], now: int, each: int) -> list[Claim]:
    """Take up to so many due games of each tag from the other workers, for a while."""
    calls: list[Invocation] = [
        ([index_of(lane, tag), keys.key(tag, "attempts")], [now, each, *RETRY_MS]) for tag in tags
    ]
    replies = scripts.attempt_all(CLAIM, calls)
    # A shard that is down must not hold up the games on the others.
    found = [reply for reply in replies if not isinstance(reply, Exception)]
    if replies and not found:
        raise replies[0]
    return [Claim(attempt, game_id.decode()) for reply in found for attempt, game_id in reply]
