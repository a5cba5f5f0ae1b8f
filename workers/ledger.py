"""All that follows from a contest's games, which is too much to keep with its state."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from cardfold.arena.pairing import Pairing
from cardfold.arena.standings import Outcome, Standings
from cardfold.engine import Json
from cardfold.games import GAMES
from service.contests.contest import AnyEvent, Contest, Counted, Seated, Voided
from service.contests.log import ContestLog
from service.store.streams import Stored, Version

RATING_SHARE = 0.1  # of the time at most, so ratings may be a few games behind

_ledgers: dict[str, "Ledger"] = {}


class Ledger:
    """It takes only events that are stored, so it still holds when an append is refused."""

    def __init__(self, contest: Contest) -> None:
        terms, self.version = contest.terms, Version()
        self.pairing = Pairing(terms.seats, len(terms.house), bool(terms.games))
        self.standings = Standings(GAMES[terms.game], 0, terms.seats)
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
                counted.append(event)
        self.faults.update(_faults(counted))
        self.standings.add_games(_outcomes(counted))
        self.is_rated = self.is_rated and not counted

    def rate(self, at_once: bool) -> None:
        if self.is_rated or not (at_once or time.monotonic() > self.rests_until):
            return
        began = time.thread_time()
        self.ratings, self.is_rated = self.standings.ratings(), True
        self.rests_until = time.monotonic() + min(60, (time.thread_time() - began) / RATING_SHARE)

    def rows(self, pending: Iterable[AnyEvent] = ()) -> list[Json]:
        """By entrant. The counts, but not the ratings, take in events that are yet to be stored."""
        counted = [event for event in pending if isinstance(event, Counted)]
        ranks = {entrant: rank for rank, entrant in enumerate(self.ratings)}
        faults = self.faults + _faults(counted)
        return [
            {"rank": ranks.get(n, n), **self.ratings.get(n, {}), **counts, "faults": faults[n]}
            for n, counts in enumerate(self.standings.counts(_outcomes(counted)))
        ]


def _outcomes(games: Sequence[Counted]) -> list[Outcome]:
    return [Outcome(one.lineup, one.winners, one.payoffs, one.forfeits) for one in games]


def _faults(games: Sequence[Counted]) -> Counter[int]:
    faults = Counter[int]()
    for game in games:
        for entrant, count in zip(game.lineup, game.faults, strict=True):
            faults[entrant] += count
    return faults


@contextmanager
def ledger_of(log: ContestLog, contest_id: str, stored: Stored[Contest]) -> Iterator[Ledger]:
    """As of that version, and for one thread alone. A failover may have undone the one at hand."""
    ledger, (contest, version, *_) = _ledgers.pop(contest_id, None), stored
    if not (ledger and log.streams.has(contest_id, ledger.version, version)):
        ledger = Ledger(contest)
    ledger.standings.grow_to(len(contest.entrants))
    ledger.add(log.events(contest_id, ledger.version.seq, version.seq))
    ledger.version = version
    try:
        yield ledger
    finally:
        _ledgers[contest_id] = ledger


def keep_only(contest_ids: Collection[str]) -> None:
    for ended in _ledgers.keys() - contest_ids:
        _ledgers.pop(ended, None)
