"""A worker's part in a contest: count the games that have ended, seat new ones, and rate.

Each step does whatever the logs say is due, so one that is repeated, or cut short, does no harm.
"""

from collections.abc import Iterator
from contextlib import suppress

from redis import RedisError

from cardfold.arena.pairing import Pairing
from cardfold.engine import Problem, Table, Unusable, replace
from cardfold.games import GAMES
from schemas.limits import CONTEST_TABLES
from service import keys
from service.clock import now
from service.contests.contest import (
    AnyEvent,
    Closed,
    Contest,
    Finished,
    Seated,
    Voided,
    counted,
)
from service.contests.log import rows_of
from service.games import commands, own_rules
from service.storage import Store
from service.store.receipts import NO_RECEIPT
from service.store.streams import Stored, StreamMoved
from workers.ledger import ledger_of

OVERDUE_MS = 5_000  # beyond a move's time, after which a game is looked into
MOST_VOIDS = 10  # beyond the games counted, at which a contest closes


def advance(store: Store, contest_id: str) -> None:
    if (stored := store.contests.load(contest_id)).state.status == "running":
        with suppress(StreamMoved):  # whoever moved it has woken us
            _go_on(store, contest_id, _count(store, contest_id, stored))


def _count(store: Store, contest_id: str, stored: Stored[Contest]) -> Stored[Contest]:
    if not (endings := list(_endings(store, contest_id, stored.state))):
        return stored
    with ledger_of(store.contests, contest_id, stored) as ledger:
        table = store.contests.noting(contest_id, ledger.rows(pending=endings))
    return store.contests.append(contest_id, stored, endings, writes=[table])


def _go_on(store: Store, contest_id: str, stored: Stored[Contest]) -> None:
    log, before = store.contests, stored.state
    with ledger_of(log, contest_id, stored) as ledger:
        seatings = [] if _fails(before) else _seatings(store, contest_id, before, ledger.pairing)
        ledger.rate(at_once=not (before.in_progress or seatings))
        rows = ledger.rows()
    events: list[AnyEvent] = [Closed()] if _fails(before) and not before.is_closed else [*seatings]
    contest = log.after(before, iter(events))
    events += [Finished()] * (contest.to_seat == 0 and not contest.in_progress)
    writes = [log.noting(contest_id, rows)] if rows != rows_of(stored) else []
    if events:
        log.append(contest_id, stored, events, writes=writes)
    elif writes:
        log.streams.write_if(contest_id, stored.version.append_id, writes)
    for seated in seatings:
        _make_game(store, contest_id, contest, seated)


def _fails(contest: Contest) -> bool:
    return contest.voided > contest.done + MOST_VOIDS


def _seatings(store: Store, contest_id: str, contest: Contest, pairing: Pairing) -> list[Seated]:
    room = CONTEST_TABLES - len(contest.in_progress)
    room = room if contest.to_seat is None else min(room, contest.to_seat)
    if not room:
        return []
    numbers = {one.player: n for n, one in enumerate(contest.entrants) if one.player}
    present = sorted(numbers[one] for one in store.presence.among(numbers, contest_id))
    room_of = {n: most for n in present if (most := contest.games_at_once(contest.entrants[n]))}
    if not room_of or store.vitals.short_of_room():
        return []
    lineups = enumerate(pairing.tables(room_of, room), contest.seated)
    return [replace(Seated(number, lineup), at=now()) for number, lineup in lineups]


def _endings(store: Store, contest_id: str, contest: Contest) -> Iterator[AnyEvent]:
    """Only a game that is not seen to be under way is loaded. One that is missing is made."""
    ids = [contest.game_id(seated) for seated in contest.in_progress]
    times = store.shards.attempt(("ZSCORE", keys.key(one[0], "unfinished"), one) for one in ids)
    overdue = now() - 1000 * contest.terms.move_seconds - OVERDUE_MS
    for seated, game_id, moved_at in zip(contest.in_progress, ids, times, strict=True):
        if isinstance(moved_at, Exception) or float(moved_at or 0) > overdue:
            continue
        if not (table := _table_of(store, contest_id, contest, seated)):
            yield Voided(seated.number, seated.lineup)
        elif table.result:
            store.log.streams.confirm(game_id, table.seq)  # or a failover might undo its end
            with suppress(Unusable):
                yield counted(seated.number, game_id, seated.lineup, table)
                continue
            yield Voided(seated.number, seated.lineup)  # it pays what it does not declare


def _table_of(store: Store, contest_id: str, contest: Contest, seated: Seated) -> Table | None:
    """None for a game that cannot go on."""
    try:
        (game := store.log.load(contest.game_id(seated))).require_sound()
    except Problem as problem:
        if problem.code == "not_found":
            return _make_game(store, contest_id, contest, seated)
        if problem.code in ("damaged", "rules_failed"):
            return None
        raise
    return game.table


def _make_game(store: Store, contest_id: str, contest: Contest, seated: Seated) -> Table | None:
    """Its id follows from the event, so it can be made only once."""
    game_id = contest.game_id(seated)
    try:
        with suppress(StreamMoved):
            first = contest.first_event(contest_id, seated)
            return commands.create(store.log, game_id, first, NO_RECEIPT).table
    except (Exception, SystemExit) as error:
        if isinstance(error, RedisError) or not own_rules.failure(error, GAMES[contest.terms.game]):
            raise
        return None
    return store.log.load(game_id).table
