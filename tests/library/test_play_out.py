"""A kernel plays out any position as the plain rules do, and a search can be built on that."""

import runpy
from random import Random

import pytest

import cardfold
from cardfold.engine.values import as_json
from cardfold.games import GAMES
from cardfold.positions.position import on_the_rules
from tests.helpers import ROOT, at_once, vectors
from tests.library.games import CHRISTMAS, DAYS, any_positions, positions

pytestmark = pytest.mark.usefixtures("compiled")
BOTH = pytest.mark.parametrize("game", [DAYS, CHRISTMAS])


@pytest.fixture
def on_the_kernel(monkeypatch):
    """`play_out`, which fails if it takes the plain rules."""

    def play_out(position, bots):
        with monkeypatch.context() as patch:
            patch.setattr("cardfold.positions.position.on_the_rules", None)
            return position.play_out(bots)

    return play_out


@BOTH
def test_from_real_and_imagined_positions_in_any_part_of_a_turn(game, on_the_kernel):
    rng = Random(0)
    unfinished = [position for position in any_positions(game, 18) if not position.finished]
    for number, real in enumerate(rng.sample(unfinished, 120)):
        seats = len(real.view()["players"])
        position = cardfold.imagine(real.view(rng.randrange(seats)), rng) if number % 2 else real
        bots = rng.choices(["random", "greedy"], k=seats)
        if number % 5 == 0:
            bots[rng.randrange(seats)] = rng.choice(GAMES[game].bots[2:])
        assert on_the_kernel(position, bots) == as_json(on_the_rules(position._table, bots))


def test_war(on_the_kernel):
    outcomes = set()
    for number, vector in enumerate(vectors("war")):
        if vector["result"]["rounds"] < 60:
            *unfinished, end = positions(cardfold.deal(**vector["game"]), rng := Random(number))
            bots = ["random"] * len(end.record()["players"])
            assert on_the_kernel(rng.choice(unfinished), bots) == end.result
            outcomes.add(end.result["outcome"])
    assert outcomes == set(GAMES["war"].outcomes)


@BOTH
def test_threads_share_a_position(game):
    position, bots = cardfold.deal(game, players=3, seed=1), ["search", "greedy", "random"]
    assert at_once([lambda: position.play_out(bots)] * 3) == [position.play_out(bots)] * 3


def test_the_search_bot_finds_what_only_looking_ahead_shows():
    choose = runpy.run_path(str(ROOT / "examples/search_bot.py"))["choose"]
    layout = {"hands": [[1, 12], [11, 11], [10, 10]], "stock": []}
    view = cardfold.deal(CHRISTMAS, players=3, layout=layout).view(0)
    assert choose(view, Random(0)) == {"type": "play", "cards": [1]}  # which keeps the lead
    view = cardfold.deal(DAYS, players=4, seed=1).view(2)
    assert choose(view, Random(0)) in view["legal_moves"]
