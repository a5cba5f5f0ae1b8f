"""A worker's part in a contest: count the games that have ended, seat new ones, and rate.

Each step does whatever the logs say is due, so one that is repeated, or cut short, does no harm.
"""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from redis import RedisError

from cardfold.arena.pairing import Pairing
from cardfold.arena.standings import Standings
from cardfold.engine import Json, Problem, Table, Unusable, replace
from cardfold.games import GAMES
from schemas.limits import CONTEST_TABLES
from service import keys
from service.clock import now
from service.contests.contest import (
    AnyEvent,
    Closed,
    Contest,
    Counted,
    Finished,
    Seated,
    Voided,
    counted,
)
from service.games import commands, own_rules
from service.storage import Store
from service.store.receipts import NO_RECEIPT
from service.store.streams import Stored, StreamMoved, Version

RATING_SHARE = 0.1  # of the time at most, so ratings may be a few games behind
OVERDUE_MS = 5_000  # beyond a move's time, after which a game is looked into
MOST_VOIDS = 10  # beyond the games counted, at which a contest closes
REMEMBERED = 200  # ledgers, in each process

_ledgers = OrderedDict[str, "Ledger"]()


class Ledger:
    """All that follows from a contest's games, which is too much to keep with its state."""

    def __init__(self, contest: Contest) -> None:
        terms, self.version = contest.terms, Version()
        self.pairing = Pairing(terms.seats, len(terms.house), bool(terms.games))
        self.standings = Standings(GAMES[terms.game], len(contest.entrants), terms.seats)
        self.faults, self.ratings = Counter[int](), dict[int, Json]()
        self.is_rated, self.rests_until = True, 0.0

    def add(self, events: Iterable[AnyEvent]) -> None:
        counted = []
        for event in events:
            if isinstance(event, Seated):
                self.pairing.seat(event.lineup)
            elif isinstance(event, Voided):
                self.pairing.leave(event.lineup)
            elif isinstance(event, Counted):
                self.pairing.leave(event.lineup, event.forfeits)
                for entrant, faults in zip(event.lineup, event.faults, strict=True):
                    self.faults[entrant] += faults
                counted.append(event)
        games = [(one.lineup, one.winners, one.forfeits) for one in counted]
        self.standings.add_games(games, [one.payoffs for one in counted])
        self.is_rated = self.is_rated and not counted

    def rate(self, at_once: bool) -> bool:
        """Whether there are new ratings."""
        if self.is_rated or not (at_once or time.monotonic() > self.rests_until):
            return False
        began = time.thread_time()
        self.ratings, self.is_rated = self.standings.ratings(), True
        self.rests_until = time.monotonic() + min(60, (time.thread_time() - began) / RATING_SHARE)
        return True

    def rows(self) -> list[Json]:
        ranks = {entrant: rank for rank, entrant in enumerate(self.ratings)}
        return [
            {"rank": ranks.get(n, n), **self.ratings.get(n, {}), **counts, "faults": self.faults[n]}
            for n, counts in enumerate(self.standings.counts())
        ]


def ledger_of(store: Store, contest_id: str, stored: Stored[Contest]) -> Ledger:
    """It is taken out of memory, and put back only once it is known to fit the log."""
    ledger, (contest, version, *_) = _ledgers.pop(contest_id, None), stored
    fits = ledger and ledger.standings.entrants == len(contest.entrants)
    if not (ledger and fits and store.contests.streams.has(contest_id, ledger.version, version)):
        ledger = Ledger(contest)
    ledger.add(store.contests.events(contest_id, ledger.version.seq, version.seq))
    ledger.version = version
    return ledger


def advance(store: Store, contest_id: str) -> None:
    if (stored := store.contests.load(contest_id)).state.status != "running":
        return
    ledger = ledger_of(store, contest_id, stored)
    ledger.add(events := list(_endings(store, contest_id, stored.state)))
    contest = store.contests.after(stored.state, iter(events))
    seatings = [] if _fails(contest) else _seatings(store, contest, ledger.pairing)
    events += [Closed()] if _fails(contest) and not contest.is_closed else seatings
    contest = store.contests.after(stored.state, iter(events))
    is_over = contest.to_seat == 0 and not contest.in_progress
    has_news = (
        ledger.rate(at_once=is_over or not contest.in_progress) or contest.done > stored.state.done
    )
    writes = [store.contests.noting(contest_id, ledger.rows())] if has_news else []
    if events := events + [Finished()] * is_over:
        try:
            ledger.version = store.contests.append(
                contest_id, stored, events, writes=writes
            ).version
        except StreamMoved:
            return  # whoever moved it has woken us
    elif writes:
        store.contests.streams.write_if(contest_id, stored.version.append, writes)
    _ledgers[contest_id] = ledger
    if len(_ledgers) > REMEMBERED:
        _ledgers.popitem(last=False)
    for seated in seatings:
        _make_game(store, contest_id, contest, seated)


def _fails(contest: Contest) -> bool:
    return contest.voided > contest.done + MOST_VOIDS


def _seatings(store: Store, contest: Contest, pairing: Pairing) -> list[Seated]:
    room = CONTEST_TABLES - len(contest.in_progress)
    room = room if contest.to_seat is None else min(room, contest.to_seat)
    numbers = {one.player: n for n, one in enumerate(contest.entrants) if one.player}
    present = sorted(numbers[player] for player in store.presence.among(numbers)) if room else []
    room_of = {n: most for n in present if (most := contest.games_at_once(contest.entrants[n]))}
    if not room_of or store.vitals.short_of_room():
        return []
    lineups = enumerate(islice(pairing.tables(room_of), room), contest.seated)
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
