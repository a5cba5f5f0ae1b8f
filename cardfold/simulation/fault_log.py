"""The faults of users' bots in a run, which are told as they come, and their time."""

import sys
from collections import Counter
from math import inf

from cardfold.simulation.chunks import Chunk, Plan

TOLD = 3  # of each bot's faults


class FaultLog:
    def __init__(self, plan: Plan) -> None:
        self.names = [entrant.kind for entrant in plan.entrants]
        self.faults: Counter[int] = Counter()
        self.retired: set[int] = set()
        self._moves, self._seconds = [0] * len(self.names), [0.0] * len(self.names)

    def add(self, chunk: Chunk, before_deal: float = inf) -> None:
        for entrant, report in chunk.reports.items():
            self._moves[entrant] += report.moves
            self._seconds[entrant] += report.seconds
            if entrant in self.retired:
                continue  # another core had yet to hear of it
            for told in (told for deal, told in report.faults if deal < before_deal):
                self.faults[entrant] += 1
                if self.faults[entrant] <= TOLD:
                    print(told, file=sys.stderr)
            if report.retired_in is not None and report.retired_in < before_deal:
                self.retired.add(entrant)
                told = f"{self.names[entrant]} is retired in deal {report.retired_in}."
                print(told, "From here on, `random` makes its moves.", file=sys.stderr)

    def seconds_a_move(self, entrant: int) -> float | None:
        return self._seconds[entrant] / self._moves[entrant] if self._moves[entrant] else None

    def totals(self) -> list[str]:
        return [
            f"{self.names[entrant]} had {faults:,} fault{'s' * (faults > 1)}"
            + (", and was retired." if entrant in self.retired else ".")
            for entrant, faults in sorted(self.faults.items())
        ]
