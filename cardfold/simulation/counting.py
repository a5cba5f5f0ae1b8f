"""From a chunk's results to its tally."""

import numpy as np

from cardfold.compiled.kernel import Array
from cardfold.engine.limits import WHOLE_WIN
from cardfold.simulation.played import PAYOFFS, Played
from cardfold.simulation.tally import PAYOFF_PARTS, Example, Spread, Tally, bin_of

COUNTABLE = 2**21  # below this, counting into bins is quicker than sorting


def tally_of(played: Played) -> Tally:
    figures, tally, outcomes = played.figures, Tally(), list(played.game.outcomes)
    by_seat = {PAYOFFS: figures[PAYOFFS]} if PAYOFFS in figures else {}
    _count_outcomes(tally, played)
    for figure in (figure for figure in played.game.figures if figure.summarised):
        values = figures[figure.name]
        if figure.only_when:
            values = values[figures["outcome"] == outcomes.index(figure.only_when)]
        if figure.per_seat:
            by_seat[figure.name] = values
        elif len(values):
            tally.spreads[figure.name] = spread_of(values)
    _count_standings(tally, "seats", played.seats, figures["winners"], by_seat)
    if played.players is not None:
        seat_of = played.players.argsort(axis=1)
        winners = sum((figures["winners"] >> seat_of[:, n] & 1) << n for n in range(played.seats))
        by_player = {name: np.take_along_axis(rows, seat_of, 1) for name, rows in by_seat.items()}
        _count_standings(tally, "players", played.seats, np.asarray(winners), by_player)
    return tally


def _occurrences(values: Array) -> dict[int, int]:
    if values.min() < 0 or values.max() >= COUNTABLE:
        return dict(zip(*(a.tolist() for a in np.unique(values, return_counts=True)), strict=True))
    counts = np.bincount(values)
    seen = counts.nonzero()[0]
    return dict(zip(seen.tolist(), counts[seen].tolist(), strict=True))


def spread_of(values: Array) -> Spread:
    occurrences = _occurrences(values)
    spread = Spread(0, 0, min(occurrences), max(occurrences), {})
    for value, games in occurrences.items():
        spread.total += value * games
        spread.squares += value * value * games
        spread.bins[bin_of(value)] = spread.bins.get(bin_of(value), 0) + games
    return spread


def _count_outcomes(tally: Tally, played: Played) -> None:
    for code, outcome in enumerate(played.game.outcomes):
        ended_so = played.figures["outcome"] == code
        if not ended_so.any():
            continue
        rows = ended_so.nonzero()[0]
        rounds = played.figures["rounds"][ended_so]
        tally.counts[f"outcomes.{outcome}"] = len(rows)
        tally.spreads[f"rounds_by_outcome.{outcome}"] = spread = spread_of(rounds)
        tally.add(Tally(spreads={"rounds": spread}))
        picks = {outcome: (0, 0)}  # by name, an example's rank and its place among these games
        if outcome == "won":
            shortest, longest = int(rounds.argmin()), int(rounds.argmax())
            picks = {"shortest": (spread.low, shortest), "longest": (-spread.high, longest)}
        for name, (rank, n) in picks.items():
            tally.examples[name] = Example(rank, played.first_deal + int(rows[n]), int(rounds[n]))


def _count_standings(
    tally: Tally, group: str, size: int, winners: Array, figures: dict[str, Array]
) -> None:
    occurrences = _occurrences(winners)
    for n in range(size):
        won = {bits: games for bits, games in occurrences.items() if bits >> n & 1}
        shares = (games * WHOLE_WIN // bits.bit_count() for bits, games in won.items())
        tally.counts[f"{group}.{n}.wins"] = sum(won.values())
        tally.counts[f"{group}.{n}.shares"] = sum(shares)
        for name, rows in figures.items():
            if name == PAYOFFS:
                parts = [round(payoff * PAYOFF_PARTS) for payoff in rows[:, n].tolist()]
                tally.counts[f"{group}.{n}.payoffs"] = sum(parts)
                tally.counts[f"{group}.{n}.payoff_squares"] = sum(part * part for part in parts)
            else:
                tally.spreads[f"{group}.{n}.{name}"] = spread_of(rows[:, n])
