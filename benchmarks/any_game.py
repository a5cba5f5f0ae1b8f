"""games of one's own: `search` against `random`, and Hearts on the kit beside a bare loop"""

import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random

import cardfold
from benchmarks.measure import in_turns, rate, show, show_ratio
from cardfold.engine import Generator
from cardfold.engine.chance import first_word
from cardfold.lookup import load_game
from cardfold.players import choose

EXAMPLES = Path(__file__).parents[1] / "examples"
MATCHES = (("high_bids", 4, 80), ("goofspiel", 2, 200), ("hearts", 4, 120))
GAMES = 2_000
QUEEN = 36  # cards are numbered by suit, in the order CDSH
Pick = Callable[[int, int, int], int]  # from a seat, a turn, and a number of moves


def bare_hearts(deck: list[int], pick: Pick) -> list[int]:
    hands = [sorted(deck[seat::4]) for seat in range(4)]
    passes = [list(combinations(hand, 3))[pick(seat, 1, 286)] for seat, hand in enumerate(hands)]
    hands = [sorted({*hands[s], *passes[s - 1]} - {*passes[s]}) for s in range(4)]
    leader, points, broken = next(s for s in range(4) if hands[s][0] == 0), [0] * 4, False
    for number in range(13):
        trick: list[int] = []
        for place in range(4):
            hand = hands[seat := (leader + place) % 4]
            if not trick:
                legal = (
                    [0] if not number else hand if broken else [c for c in hand if c < 39] or hand
                )
            else:
                legal = [c for c in hand if c // 13 == trick[0] // 13] or hand
                if not number:
                    legal = [c for c in legal if c < 39 and c != QUEEN] or legal
            card = legal[pick(seat, 2 + 4 * number + place, len(legal))] if legal[1:] else legal[0]
            hand.remove(card)
            trick.append(card)
            broken = broken or card >= 39
        leader = (leader + trick.index(max(c for c in trick if c // 13 == trick[0] // 13))) % 4
        points[leader] += sum(c >= 39 for c in trick) + 13 * (QUEEN in trick)
    return [26 - taken for taken in points] if 26 in points else points


def the_same_games() -> list[list[int]]:
    def pick(deal: int, seat: int, turn: int, moves: int) -> int:
        return (first_word("bench", deal, f"bot {seat}", turn) >> 32) * moves >> 32

    decks = (Generator("bench", deal, "deal", 0).shuffled(range(52)) for deal in range(GAMES))
    return [bare_hearts(deck, partial(pick, deal)) for deal, deck in enumerate(decks)]


def with_pythons_random() -> list[list[int]]:
    rng = Random(1)
    return [
        bare_hearts(rng.sample(range(52), 52), lambda _, __, n: int(rng.random() * n))
        for _ in range(GAMES)
    ]


def on_the_kit() -> list[list[int]]:
    run = cardfold.simulate(EXAMPLES / "hearts.py", players=4, games=GAMES, seed="bench", jobs=1)
    return list(
        map(list, zip(*(run.games[f"seat_{s}_points"].tolist() for s in range(4)), strict=True))
    )


def games_a_second(play: Callable[[], list[list[int]]]) -> float:
    return rate(lambda: len(play()))


def random_games(file: Path, seats: int) -> int:
    return len(cardfold.simulate(file, players=seats, games=1_000, jobs=1).games["deal"])


def seconds_a_move(file: Path, seats: int) -> tuple[float, float]:
    """The mean and the longest, of moves with a choice."""
    times, game = [], load_game(file)
    for deal in range(2):
        position = cardfold.deal(game, players=seats, seed="bench", deal=deal)
        while not position.finished:
            view = position.view(seat := position.to_move[0])
            if seat == 0 and view["legal_moves"][1:]:
                began = time.process_time()
                choose(game, "search", view, Generator("", 0, "", 0))
                times.append(time.process_time() - began)
            position = position.play(seat, Random(view["seq"]).choice(view["legal_moves"]))
    return sum(times) / len(times), max(times)


def run() -> None:
    assert on_the_kit() == the_same_games()
    ways = on_the_kit, the_same_games, with_pythons_random
    kit, same, other = in_turns(5, *(partial(games_a_second, way) for way in ways))
    show_ratio("Hearts, beside a bare loop on the same games", kit, same, "games/s")
    show_ratio("… and beside that loop on Python's own generator", kit, other, "games/s")
    for name, seats, games in MATCHES:
        file, players = EXAMPLES / f"{name}.py", ["search", *["random"] * (seats - 1)]
        run = cardfold.simulate(
            file, players=players, games=games, seed="bench", shuffle_seats=True
        )
        own, (mean, longest) = run.summary["players"][0], seconds_a_move(file, seats)
        told = "{:.0%} to {:.0%}".format(*own["ci95"])
        show(
            f"`search` in {name}",
            f"{own['win_rate']:.0%}",
            f"{told}; {mean:.2f} s a move, at most {longest:.2f}",
        )
        show(
            "… random games a second, on one core",
            f"{rate(partial(random_games, file, seats)):,.0f}",
        )
