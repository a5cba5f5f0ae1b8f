"""The moves that workers make in live games: the bots', and those of humans out of time."""

import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from math import inf

from redis import RedisError

from cardfold.engine.draft import Draft
from cardfold.engine.errors import IllegalMove, Problem
from cardfold.engine.events import RANDOM
from cardfold.engine.play import play
from cardfold.engine.table import Table
from cardfold.players import bot_move, bots_at, needs_kernel
from service.clock import now
from service.games import commands, own_rules
from service.games.log import StoredGame
from service.games.schedule import RETRY_MS
from service.games.uptime import DOUBT_MS, Outages, deadline_after
from service.storage import Store
from workers import kernels

# A long run of moves is stored in parts, so that other games get their turn. The play is the same.
MOST_MOVES = 200
MOST_SECONDS = 0.025
EVENT_SECONDS = 0.0005  # a bot that thinks for longer counts as more events of a client's share
AHEAD_SECONDS = 60  # of its share, that a client may be
LATER_MS = 250  # until a game that waits for a kernel, or for room, is looked at again


def play_turns(store: Store, game_id: str) -> None:
    """Does whatever the log says is due, so a late or repeated call does no harm."""
    game = _load(store, game_id)
    try:
        if _lacks_its_kernel(game.table):
            store.log.reschedule(game, now() + LATER_MS)
        elif game.table.in_background:
            _play_within_share(store, game)
        else:
            _play(store, game)
    except (Exception, SystemExit) as error:
        is_passing = isinstance(error, RedisError | Problem) and not isinstance(error, IllegalMove)
        if is_passing or not (failure := own_rules.failure(error, game.table.game)):
            raise
        store.log.put_aside(game_id, game.append_id, failure.detail, now() + RETRY_MS[-1])
        raise failure from None


def _load(store: Store, game_id: str) -> StoredGame:
    try:
        return store.log.load(game_id)
    except Problem as problem:
        if problem.code == "not_found":
            store.log.unschedule(game_id)
        raise


def _lacks_its_kernel(table: Table) -> bool:
    bots = (seat.bot for seat in table.seats if seat.bot)
    return any(needs_kernel(table.game, bot) for bot in bots) and not kernels.is_ready(table.game)


def _play_within_share(store: Store, game: StoredGame) -> None:
    share = store.indexes.share_of(game.id)
    if store.vitals.short_of_room():
        return store.log.reschedule(game, now() + LATER_MS)
    if share and (beyond := store.usage.debt("bots", share.client) - AHEAD_SECONDS) > 0:
        return store.log.reschedule(game, now() + int(1000 * beyond))
    began = time.thread_time()
    if (events := _play(store, game)) and share:
        cost = max(events, (time.thread_time() - began) / EVENT_SECONDS)
        store.usage.charge("bots", share.client, 60 * cost / share.allowed)
    return None


def _play(store: Store, game: StoredGame) -> int:
    """Gives the number of new events."""
    outages = partial(store.uptime.past_outages, game.id)
    after = commands.act(store.log, game, partial(_decide, outages))
    if not (events := max(0, after.table.seq - game.table.seq)):
        known = outages() if after.table.deadline else ()
        due_at = now() + DOUBT_MS if known is None else deadline_after(known, after.table)
        store.log.reschedule(after, due_at or 0)
    return events


def _decide(outages: Callable[[], Outages | None], draft: Draft) -> None:
    """While the outages are in doubt, no clock runs out."""
    if (draft.table.deadline or inf) <= (draft.now or 0) and (known := outages()) is not None:
        _time_out(draft, deadline_after(known, draft.table))
    stop_at = time.monotonic() + MOST_SECONDS
    turns = islice(play(draft, bots_at(draft.table)), MOST_MOVES)
    while draft.table.paused_until <= (draft.now or 0) and next(turns, None):
        if time.monotonic() > stop_at:
            return


def _time_out(draft: Draft, deadline: int | None) -> None:
    table = draft.table
    if deadline is None or draft.now is None or draft.now < deadline:
        return
    for seat in table.to_move:
        if not table.seats[seat].bot:
            draft.time_out(seat, bot_move(draft.table, seat, RANDOM))
