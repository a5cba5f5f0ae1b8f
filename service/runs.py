"""A simulation under way: a range of deals, handed out in chunks, each counted exactly once."""

from msgspec import Struct

from cardfold.engine import Json
from cardfold.engine.limits import FORMAT
from cardfold.engine.views import timestamp
from cardfold.simulation.pace import Pace
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally

LEASE_MS = 4_000  # renewed while the chunk is played
ATTEMPTS = 8


class Chunk(Struct):
    """Its bounds never change, whoever plays it in the end."""

    first_deal: int
    games: int
    leased_until: int = 0
    attempts: int = 0
    error: str = "the workers that took it died"


class Run(Struct, kw_only=True):
    format: int = FORMAT
    id: str
    request: Json
    owner_hash: str
    created_at: int
    status: str = "queued"
    error: str | None = None
    handed_out: int = 0
    games_done: int = 0
    seconds: float = 0
    pace: Pace
    chunks: list[Chunk] = []  # handed out, and not yet counted

    @property
    def ended(self) -> bool:
        return self.status not in ("queued", "running")

    @property
    def is_young(self) -> bool:
        """The young go first, so that a small simulation never waits for a huge one."""
        return self.seconds < 1

    def has_work(self, now: int) -> bool:
        fresh = self.handed_out < self.request["games"]
        return not self.ended and (fresh or self._abandoned(now) is not None)

    def lease(self, now: int, workers: int) -> Chunk | None:
        if not self.has_work(now):
            return None
        chunk = self._abandoned(now) or self._cut(workers)
        if chunk.attempts == ATTEMPTS:
            deals = f"Deals {chunk.first_deal} to {chunk.first_deal + chunk.games - 1}"
            self.error = f"{deals} failed {ATTEMPTS} times: {chunk.error}"
            self._end("failed")
            return None
        self.status = "running"
        chunk.attempts += 1
        chunk.leased_until = now + LEASE_MS
        return chunk

    def renew(self, first_deal: int, now: int) -> None:
        if chunk := self._find(first_deal):
            chunk.leased_until = now + LEASE_MS

    def give_back(self, first_deal: int, error: str) -> None:
        if chunk := self._find(first_deal):
            chunk.leased_until, chunk.error = 0, error

    def count(self, first_deal: int, seconds: float) -> None:
        """Does nothing for a chunk that was counted before, or once the run has ended."""
        if chunk := self._find(first_deal):
            self.chunks.remove(chunk)
            self.games_done += chunk.games
            self.seconds += seconds
            self.pace.learn(chunk.games, seconds)
            if self.games_done == self.request["games"]:
                self._end("finished")

    def cancel(self) -> None:
        if not self.ended:
            self._end("cancelled")

    def _end(self, status: str) -> None:
        self.status, self.chunks = status, []

    def _cut(self, workers: int) -> Chunk:
        games = self.pace.next_size(self.request["games"] - self.handed_out, workers)
        self.chunks.append(Chunk(self.request["first_deal"] + self.handed_out, games))
        self.handed_out += games
        return self.chunks[-1]

    def _abandoned(self, now: int) -> Chunk | None:
        return next((chunk for chunk in self.chunks if chunk.leased_until <= now), None)

    def _find(self, first_deal: int) -> Chunk | None:
        return next((chunk for chunk in self.chunks if chunk.first_deal == first_deal), None)


def show_simulation(run: Run, tally: Tally) -> Json:
    return {
        "id": run.id,
        "status": run.status,
        "error": run.error,
        "created_at": timestamp(run.created_at),
        **run.request,
        "games_done": run.games_done,
        "summary": summarise(run.request, tally),
    }
