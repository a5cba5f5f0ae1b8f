"""what games among experts say about the games: luck, comebacks, and the choices that matter"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from benchmarks.calibration import GAMES_WITH_CHOICES, SEATS, evaluator_of, moves_of
from benchmarks.measure import show, simulation
from cardfold.engine import Json
from cardfold.engine.table import Table
from cardfold.engine.views import local_view
from cardfold.games import GAMES
from cardfold.simulation.chunks import play

DAYS, CHRISTMAS = GAMES_WITH_CHOICES
DEALS = 500
REPLAYS = 4  # of each deal's hands, with the stock shuffled anew

Samples = dict[str, list[float]]
"""For each finding, a figure from each game."""


def share_of(seats: Sequence[int], winners: Sequence[int]) -> float:
    """What one of these seats wins on average."""
    return fmean((seat in winners) / len(winners) for seat in seats)


def leaders(standing: Sequence[float]) -> list[int]:
    return [seat for seat, own in enumerate(standing) if own == max(standing)]


def visible_standing(table: Table) -> list[int]:
    shown = local_view(table, None)["state"]
    if table.game.id == DAYS:
        return [sum(gifts) for gifts in shown["gifts"]]
    return [-size for size in shown["hand_sizes"]]


def kind_of_choice(view: Json) -> str:
    shown = view["state"]
    if view["game"] == DAYS:
        first = (shown["day"] - 1) // 3 * 3 + 1
        return f"{shown['phase']} on days {first:2} to {first + 2}"
    stage = "while the stock lasts" if shown["stock_size"] else "once the stock is gone"
    return f"{'follow' if shown['trick'] else 'lead'} {stage}"


def study(game: str, deal: int, found: Samples) -> None:
    evaluator = evaluator_of(game)
    moves, stakes = list(moves_of(game, deal)), defaultdict(list)
    start, half_way, end = moves[0][0], moves[len(moves) // 2][0], moves[-1][-1]
    assert end.result
    for name, standing in (
        ("the favourite at the deal wins", evaluator.chances(start)),
        ("the favourite at half-way wins", evaluator.chances(half_way)),
        ("the visible leader at half-way wins", visible_standing(half_way)),
    ):
        found[name].append(share_of(leaders(standing), end.result["winners"]))
    for table, seat, _, _ in moves:
        if len(table.legal_moves(seat)) > 1:
            chances = evaluator.appraise(view := local_view(table, seat))
            stakes[kind_of_choice(view)].append(max(chances) - fmean(chances))
    for kind, costs in stakes.items():
        found[f"a random move costs: {kind}"].append(fmean(costs))
    found["the deal's part in who wins"].append(part_of_the_deal(start))


def part_of_the_deal(start: Table) -> float:
    """How alike two games from the same hands end: 0 if no more than by chance, 1 if always."""
    seed, layout = (
        f"bench {start.setup.deal}",
        {"hands": [list(hand) for hand in start.state.hands]},
    )
    request = simulation(start.game.id, ["expert"] * SEATS, seed=seed, layout=layout)
    won = play(request, 0, REPLAYS).figures["winners"][:, None] >> np.arange(SEATS) & 1
    shares = won / won.sum(axis=1, keepdims=True) - 1 / SEATS
    alike = shares @ shares.T
    return float(alike[~np.eye(REPLAYS, dtype=bool)].mean() / alike.diagonal().mean())


def days_without_a_winner(seats: int, deal: int) -> float:
    *_, (_, _, _, end) = moves_of(DAYS, deal, seats)
    return fmean(auction.winner is None for auction in end.state.auctions)


def describe(game: str) -> None:
    found: Samples = defaultdict(list)
    for deal in range(DEALS):
        study(game, deal, found)
    for seats in GAMES[game].seats if game == DAYS else ():
        days = [days_without_a_winner(seats, deal) for deal in range(DEALS // 4)]
        found[f"all bids cancel, of days with {seats} players"] = days
    show(game, "")
    for name, figures in sorted(found.items()):
        spread = 1.96 * np.std(figures) / len(figures) ** 0.5
        show(f"  {name}", f"{fmean(figures):.1%}", f"± {spread:.1%}, of {len(figures)} games")


def run() -> None:
    for game in GAMES_WITH_CHOICES:
        describe(game)
