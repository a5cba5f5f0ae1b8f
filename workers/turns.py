"""The moves that workers make in live games: the bots', and those of humans out of time."""

import time
from itertools import islice

from redis import RedisError

from cardfold.engine.draft import Draft
from cardfold.engine.errors import IllegalMove, Problem
from cardfold.engine.events import RANDOM
from cardfold.engine.play import play
from cardfold.players import bot_move, bots_at
from service.clock import now
from service.games import commands, own_rules
from service.games.indexes import RETRY_MS
from service.games.log import StoredGame
from service.games.uptime import DOUBT_MS, Outages, deadline_after
from service.storage import Store

# A long run of moves is stored in parts, so that other games get their turn. The play is the same.
MOST_MOVES = 200
MOST_SECONDS = 0.025
EVENT_SECONDS = 0.0005  # a bot that thinks for longer counts as more events of a client's share

warming_up: set[str] = set()  # the kernels that this worker is still waiting for


def play_turns(store: Store, game_id: str) -> None:
    """Does whatever the log says is due, so a late or repeated job does no harm."""
    game = _load(store, game_id)
    try:
        _play_or_put_off(store, game)
    except (Exception, SystemExit) as error:
        is_passing = isinstance(error, RedisError | Problem) and not isinstance(error, IllegalMove)
        if is_passing or not (failure := own_rules.failure(error, game.table.game)):
            raise
        store.log.put_aside(game_id, game.append, failure.detail, now() + RETRY_MS[-1])
        raise failure from None


def _play_or_put_off(store: Store, game: StoredGame) -> None:
    bots = {seat.bot for seat in game.table.seats}
    if game.table.game.kernel in warming_up and bots - {None, RANDOM}:
        store.jobs.play_turns(game.id, urgent=False)  # other games need not wait for the kernel
        time.sleep(MOST_SECONDS)
    elif game.table.in_background and store.vitals.short_of_room():
        store.log.reschedule(game, now())  # the sweep brings it back once there is room
    else:
        _play(store, game)


def _load(store: Store, game_id: str) -> StoredGame:
    try:
        return store.log.load(game_id)
    except Problem as problem:
        if problem.code == "not_found":
            store.log.unschedule(game_id)
        raise


def _play(store: Store, game: StoredGame) -> None:
    outages = store.uptime.past_outages(game.id) if game.table.deadline else None
    began = time.thread_time()
    after = commands.act(store.log, game, lambda draft: _decide(draft, outages), as_worker=True)
    events = max(0, after.table.seq - game.table.seq)
    cost = max(events, (time.thread_time() - began) / EVENT_SECONDS)
    if events and (delay := _charge(store, after, cost)):
        store.log.reschedule(after, now() + int(1000 * delay))
    elif paused_until := after.table.paused_until:
        store.log.reschedule(after, max(paused_until, now()))
    elif not events and outages is None:
        store.log.reschedule(after, now() + DOUBT_MS)
    elif not events:
        store.log.reschedule(after, deadline_after(outages or (), after.table) or now())
    else:
        commands.call_bots(store.log, after)


def _charge(store: Store, game: StoredGame, events: float) -> float:
    """The seconds that the game must now wait. Its creator may be a minute's share ahead."""
    if not (game.table.in_background and (share := store.indexes.share_of(game.id))):
        return 0
    return max(0, store.bot_shares.charge(share.client, 60 * events / share.allowed) - 60)


def _decide(draft: Draft, outages: Outages | None) -> None:
    if outages is not None:
        _time_out(draft, deadline_after(outages, draft.table))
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
            draft.move(seat, bot_move(draft.table, seat, RANDOM), timed_out=True)
