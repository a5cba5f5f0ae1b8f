"""The War kernel gives the known answers, and agrees with the plain rules game by game."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec.structs import replace

from cardfold.compiled.kernel import Deals
from cardfold.engine import GameFinished
from cardfold.engine.specs import GameSpec, PlayerSpec
from cardfold.engine.values import as_json
from cardfold.games.war import GAME as WAR
from cardfold.games.war import deck as war
from cardfold.games.war import kernel
from cardfold.games.war.schema import Flip
from cardfold.games.war.state import State
from cardfold.simulation.played import figures_of
from tests.helpers import vectors

PICKUPS = ("shuffled", "seat_order", "winner_first", "winner_last")


def setup_of(players=2, seed="kernel", deal=0, options=None, layout=None, game="war"):
    seats = (PlayerSpec("random"),) * players
    spec = GameSpec(game=game, players=seats, seed=str(seed), options=options or {}, layout=layout)
    return WAR.set_up(spec, deal)


def play(setup, games):
    return kernel.play(Deals(setup, np.zeros((games, setup.seats), np.uint8)))


def row(columns, game):
    return {name: column[game].tolist() for name, column in columns.items()}


def figures(result):
    return as_json(figures_of(WAR, result))


def play_plainly(setup):
    state = WAR.evolve(State(), WAR.deal(setup))
    while True:
        event = WAR.follow_up(setup, state) or WAR.decide(state, WAR.to_move(state)[0], Flip())
        if isinstance(event, GameFinished):
            return event.result
        state = WAR.evolve(state, event)


def any_layout(chance, players):
    """Few ranks make many ties, and few cards make short stacks and cycles."""
    cards = chance.sample([*war.DECK[::4], war.JOKER], chance.choice([1, 2, 3, 5, 14, 14]))
    total = chance.choice([players, 5, 7, 10, 16, 35, 70, 108, 108])
    cuts = [0, *sorted(chance.sample(range(1, total), players - 1)), total]
    hands = [chance.choices(cards, k=cuts[seat + 1] - cuts[seat]) for seat in range(players)]
    return {"hands": hands, "shuffle": chance.random() < 0.7}


def any_setup(chance, players, pickup):
    options = {
        "jokers": chance.random() < 0.5,
        "wars_to_win": chance.choice([None, None, None, 1, 2, 5, 1000]),
        "face_down": chance.choice([0, 1, 3, 3, "by_rank", "by_rank", chance.randint(0, 12)]),
        "pickup": pickup,
        "when_short": chance.choice(["last_card", "lose"]),
        "ties": chance.choice(["any", "highest"]),
        "max_rounds": chance.choice([chance.randint(1, 20), chance.randint(21, 140), 600]),
    }
    layout = any_layout(chance, players) if chance.random() < 0.7 else None
    deal = chance.choice([0, chance.randrange(2**52), 2**53 - 200])
    return setup_of(players, chance.random(), deal, options, layout)


def test_known_games():
    for vector in vectors("war"):
        assert row(play(setup_of(**vector["game"]), 1), 0) == figures(vector["result"])


@pytest.mark.parametrize("vector", vectors("war_batches"))
def test_known_batches(vector):
    request = dict(vector["simulation"])
    games = request.pop("games")
    setup = setup_of(**request)
    columns = play(setup, games)

    outcomes = {name: (columns["outcome"] == code).sum() for code, name in enumerate(WAR.outcomes)}
    assert outcomes == vector["outcomes"]
    assert [(columns["winners"] >> seat & 1).sum() for seat in range(setup.seats)] == vector["wins"]
    assert columns["rounds"].sum() == vector["total_rounds"]
    assert columns["wars"].sum() == vector["total_wars"]


@pytest.mark.parametrize("pickup", PICKUPS)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_kernel_agrees_with_the_plain_rules(players, pickup):
    chance = random.Random(f"{players} {pickup}")
    for _ in range(70):
        setup, games = any_setup(chance, players, pickup), chance.choice([1, 2, 7, 33, 65, 199])
        columns = play(setup, games)
        for game in {chance.randrange(games), games - 1}:
            alone = replace(setup, deal=setup.deal + game)
            assert row(columns, game) == figures(play_plainly(alone)), alone


@pytest.mark.parametrize("pickup", PICKUPS)
@pytest.mark.parametrize("players", [2, 4])
def test_long_games_with_the_most_cards(players, pickup):
    cards = war.DECK * 2 + (war.JOKER,) * 4
    layout = {"hands": [cards[seat::players] for seat in range(players)], "shuffle": True}
    setup = setup_of(players, options={"pickup": pickup, "max_rounds": 1_000_000}, layout=layout)
    columns = play(setup, 50)
    game = int(np.abs(columns["rounds"] - 3000).argmin())  # long, but quick by the plain rules

    assert columns["rounds"][game] > 1000
    assert row(columns, game) == figures(play_plainly(replace(setup, deal=game)))


@pytest.mark.parametrize("pickup", PICKUPS)
def test_a_game_does_not_depend_on_its_batch(pickup):
    chance = random.Random(pickup)
    for players in [2, 3, 4] * 4:
        setup = any_setup(chance, players, pickup)
        columns = play(setup, 150)
        for game in range(150):
            assert row(columns, game) == row(play(replace(setup, deal=setup.deal + game), 1), 0)


def test_threads_do_not_disturb_each_other():
    setups = [setup_of(players, seed) for players in (2, 3, 4) for seed in "ab"]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda setup: play(setup, 5000), setups))
    for setup, columns in zip(setups, together, strict=True):
        np.testing.assert_equal(columns, play(setup, 5000))


def assert_mean(sample, published, rounding):
    error = sample.std() / len(sample) ** 0.5
    assert sample.mean() == pytest.approx(published, abs=3 * error + rounding)


def test_norvigs_count_of_cards_laid():
    columns = play(setup_of(options={"when_short": "lose"}), 100_000)
    assert_mean(columns["rounds"] + 4 * columns["wars"], 294, rounding=0.5)


@pytest.mark.parametrize(("face_down", "published"), [(1, 0.809), (3, 0.655)])
def test_hectorpefos_four_aces_against_the_rest(face_down, published):
    layout = {"hands": [war.DECK[48:], war.DECK[:48]], "shuffle": True}
    options = {"when_short": "lose", "face_down": face_down}
    columns = play(setup_of(options=options, layout=layout), 100_000)
    assert_mean(columns["winners"] == 1, published, rounding=0.0005)
