"""A run is long work under way: a range of items, handed out in chunks, each counted exactly once.

The stored names speak of deals and games, for every kind.
"""

from typing import Any, ClassVar, Protocol, Self

from msgspec import Struct, field

from cardfold.engine import Json
from cardfold.engine.limits import GAME_FORMAT
from cardfold.engine.specs import GameSpec
from cardfold.engine.views import timestamp

LEASE_MS = 4_000  # renewed while the chunk is played
ATTEMPTS = 8


class Tally(Protocol):
    """What some chunks have come to. The order of adding changes nothing."""

    def add(self, other: Self) -> Self: ...


class Lease(Struct):
    """On a chunk. Its bounds never change, whoever plays it in the end."""

    first: int = field(name="first_deal")
    size: int = field(name="games")
    leased_until: int = 0
    attempts: int = 0
    error: str = "the workers that took it died"


class Run(Struct, kw_only=True):
    noun: ClassVar[str]
    tag: ClassVar[str]  # the noun's plural, in its keys and its routes
    items_are: ClassVar[str]
    metric: ClassVar[tuple[str, str]]  # that counts the items done: its name, and its help
    tally_type: ClassVar[type[Tally]]

    format: int = GAME_FORMAT
    id: str
    request: GameSpec
    owner_hash: str
    created_at: int
    status: str = "queued"
    error: str | None = None
    handed_out: int = 0
    done: int = field(default=0, name="games_done")
    seconds: float = 0
    chunks: list[Lease] = []  # handed out, and not yet counted

    @property
    def items(self) -> range:
        raise NotImplementedError

    def next_size(self, left: int, workers: int) -> int:
        raise NotImplementedError

    def rank(self) -> tuple[float, int]:
        """Among one client's runs, the lowest goes first."""
        raise NotImplementedError

    def play(self, chunk: Lease) -> Tally:
        """It imports what it plays with, which a web process must not load."""
        raise NotImplementedError

    def learn(self, chunk: Lease, seconds: float) -> None:
        self.seconds += seconds

    def show(self, tally: Any) -> Json:
        created_at = timestamp(self.created_at)
        return {"id": self.id, "status": self.status, "error": self.error, "created_at": created_at}

    @property
    def ended(self) -> bool:
        return self.status not in ("queued", "running")

    @property
    def is_young(self) -> bool:
        """The young go first, so that a small run never waits for a huge one."""
        return self.seconds < 1

    @property
    def left(self) -> int:
        """How many items have never been handed out."""
        return len(self.items) - self.handed_out

    def has_work(self, now: int) -> bool:
        return not self.ended and (self.left > 0 or self._abandoned(now) is not None)

    def lease(self, now: int, workers: int) -> Lease | None:
        if not self.has_work(now):
            return None
        chunk = self._abandoned(now) or self._cut(workers)
        if chunk.attempts == ATTEMPTS:
            items = f"{self.items_are.capitalize()} {chunk.first} to {chunk.first + chunk.size - 1}"
            self.error = f"{items} failed {ATTEMPTS} times: {chunk.error}"
            self._end("failed")
            return None
        self.status = "running"
        chunk.attempts += 1
        chunk.leased_until = now + LEASE_MS
        return chunk

    def renew(self, first: int, now: int) -> None:
        if chunk := self._find(first):
            chunk.leased_until = now + LEASE_MS

    def give_back(self, first: int, error: str) -> None:
        if chunk := self._find(first):
            chunk.leased_until, chunk.error = 0, error

    def count(self, first: int, seconds: float) -> None:
        """Does nothing for a chunk that was counted before, or once the run has ended."""
        if chunk := self._find(first):
            self.chunks.remove(chunk)
            self.done += chunk.size
            self.learn(chunk, seconds)
            if self.done == len(self.items):
                self._end("finished")

    def cancel(self) -> None:
        if not self.ended:
            self._end("cancelled")

    def _end(self, status: str) -> None:
        self.status, self.chunks = status, []

    def _cut(self, workers: int) -> Lease:
        size = self.next_size(self.left, workers)
        self.chunks.append(Lease(self.items[self.handed_out], size))
        self.handed_out += size
        return self.chunks[-1]

    def _abandoned(self, now: int) -> Lease | None:
        return next((chunk for chunk in self.chunks if chunk.leased_until <= now), None)

    def _find(self, first: int) -> Lease | None:
        return next((chunk for chunk in self.chunks if chunk.first == first), None)
