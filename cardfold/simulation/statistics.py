"""From counts to means, quantiles, histograms and intervals."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, count
from math import sqrt

from cardfold.engine import Json
from cardfold.simulation.tally import EXACT, Spread, bin_width

Z95 = 1.959963984540054
MOST_BARS = 40
QUANTILES = {"median": 50, "p90": 90, "p99": 99}


def wilson(rate: float, games: int, z: float = Z95) -> list[float]:
    weight = z * z / games
    centre = (rate + weight / 2) / (1 + weight)
    margin = z * sqrt((rate * (1 - rate) + weight / 4) / games) / (1 + weight)
    return [max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin))]


def mean_and_sd(total: int, squares: int, games: int) -> tuple[float, float]:
    return total / games, sqrt((games * squares - total**2) / (games * max(1, games - 1)))


def margin_of(sd: float, games: int) -> float:
    """Half the 95% interval of a mean."""
    return Z95 * sd / sqrt(games)


def describe(spread: Spread | None) -> Json:
    if spread is None:
        unknown = dict.fromkeys(("mean", "sd", "min", *QUANTILES, "max"))
        return {"total": 0, **unknown, "histogram": []}
    games = sum(spread.bins.values())
    mean, sd = mean_and_sd(spread.total, spread.squares, games)
    return {
        "total": spread.total,
        "mean": mean,
        "sd": sd,
        "min": spread.low,
        **_quantiles(spread, games),
        "max": spread.high,
        "histogram": _histogram(spread),
    }


def _quantiles(spread: Spread, games: int) -> dict[str, int]:
    tops = sorted(spread.bins)
    ranks = list(accumulate(spread.bins[top] for top in tops))
    found = {name: tops[bisect_left(ranks, -(-games * p // 100))] for name, p in QUANTILES.items()}
    return {name: min(top, spread.high) for name, top in found.items()}


def _histogram(spread: Spread) -> list[Json]:
    width = _bar_width(spread)
    bars = dict.fromkeys(range(-(-spread.low // width), -(-spread.high // width) + 1), 0)
    for top, games in spread.bins.items():
        bars[-(-top // width)] += games
    low, high = spread.low, spread.high
    return [
        {"from": max(low, (bar - 1) * width + 1), "to": min(high, bar * width), "count": games}
        for bar, games in bars.items()
    ]


def _bar_width(spread: Spread) -> int:
    widths: Iterator[int]
    if (furthest := max(spread.high, -spread.low)) <= EXACT:
        widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    else:  # a bar has to hold whole bins, whose widths are powers of two
        widths = (bin_width(furthest) << power for power in count())
    return next(width for width in widths if spread.high - spread.low < width * MOST_BARS)
