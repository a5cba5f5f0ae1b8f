"""How many deals to play at a time."""

from math import ceil

from msgspec import Struct

CHUNK_SECONDS = 0.8  # the queue costs some 20 ms a chunk, and a newcomer waits for one to end
MOST_GAMES = 500_000  # in a chunk, which bounds a worker's memory
GROWTH = 64  # a few quick games say little about the rest


class Pace(Struct):
    """Sizes chunks by how long the last one took, as games differ a millionfold in cost."""

    games: int = 1

    def learn(self, games: int, seconds: float) -> None:
        fitting = int(games * CHUNK_SECONDS / max(seconds, 1e-9))
        self.games = max(1, min(fitting, max(games * GROWTH, self.games), MOST_GAMES))

    def next_size(self, left: int, workers: int) -> int:
        """Smaller towards the end, so that all workers finish together."""
        return min(left, self.games, max(ceil(left / workers / 1.5), self.games // 8))
