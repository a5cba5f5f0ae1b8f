"""How users' bots have behaved in a run. Their faults are told as they come."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import inf

from cardfold.arena.referee import Chunk
from cardfold.engine import Json

TOLD = 3  # of each bot's faults


class Register:
    def __init__(self, entrants: Sequence[Json], tell: Callable[[str], None]) -> None:
        self.names, self.tell = [entrant["kind"] for entrant in entrants], tell
        self.faults: Counter[int] = Counter()
        self.retired: set[int] = set()
        self._moves, self._seconds = [0] * len(entrants), [0.0] * len(entrants)

    def add(self, chunk: Chunk, before_deal: float = inf) -> None:
        for entrant, conduct in chunk.conduct.items():
            self._moves[entrant] += conduct.moves
            self._seconds[entrant] += conduct.seconds
            if entrant in self.retired:
                continue  # another core had yet to hear of it
            for fault in (fault for fault in conduct.faults if fault.deal < before_deal):
                self.faults[entrant] += 1
                if self.faults[entrant] <= TOLD:
                    self.tell(fault.told)
            if conduct.retired_in is not None and conduct.retired_in < before_deal:
                self.retired.add(entrant)
                self.tell(
                    f"{self.names[entrant]} is retired in deal {conduct.retired_in}. "
                    "From here on, `random` makes its moves."
                )

    def seconds_a_move(self, entrant: int) -> float | None:
        return self._seconds[entrant] / self._moves[entrant] if self._moves[entrant] else None

    def totals(self) -> list[str]:
        return [
            f"{self.names[entrant]} had {faults:,} fault{'s' * (faults > 1)}"
            + (", and was retired." if entrant in self.retired else ".")
            for entrant, faults in sorted(self.faults.items())
        ]
