"""What is kept of the games played: integers of bounded number, which add up in any order."""

from typing import Self

from msgspec import Struct

EXACT = 4_096
PAYOFF_PARTS = 3_600_000  # a payoff is counted in these, which halves, thirds and tenths fill


def bin_width(value: int) -> int:
    """Beyond EXACT, 128 bins to each doubling, so that a bin is narrower than 1% of its values."""
    return 1 if abs(value) <= EXACT else 1 << (abs(value) - 1).bit_length() - 8


def bin_of(value: int) -> int:
    """A bin is named by the highest value in it."""
    width = bin_width(value)
    return -(-value // width) * width


class Spread(Struct):
    """How one figure is distributed over at least one game."""

    total: int
    squares: int
    low: int
    high: int
    bins: dict[int, int]

    def add(self, other: "Spread") -> "Spread":
        bins = self.bins | {top: n + self.bins.get(top, 0) for top, n in other.bins.items()}
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Spread(self.total + other.total, self.squares + other.squares, low, high, bins)


class Example(Struct, order=True):
    """Of two examples of a kind, the lower is kept."""

    rank: int
    deal: int
    rounds: int


class Tally(Struct):
    """Each entry is named by its path in the summary, such as `players.0.wins`."""

    counts: dict[str, int] = {}
    spreads: dict[str, Spread] = {}
    examples: dict[str, Example] = {}

    def add(self, other: "Tally") -> Self:
        for name, count in other.counts.items():
            self.counts[name] = self.counts.get(name, 0) + count
        for name, spread in other.spreads.items():
            self.spreads[name] = spread.add(self.spreads[name]) if name in self.spreads else spread
        for name, example in other.examples.items():
            self.examples[name] = min(example, self.examples.get(name, example))
        return self
