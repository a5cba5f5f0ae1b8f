import csv
import json
import sys
from functools import partial
from threading import Lock

import numpy as np
import pytest

import cardfold
from examples import goofspiel, mybot
from tests.helpers import ROOT
from tests.helpers import cardfold as command

DAYS = {"players": ["greedy", "random", "random"], "games": 300, "seed": "s", "first_deal": 9}


def first(view, rng):
    return view["legal_moves"][0]


@pytest.mark.parametrize("game", ["war", "twelve_days", "twelve_days_of_christmas"])
def test_the_summary_is_the_services_and_the_columns_are_the_commands(tmp_path, live, game):
    run = cardfold.simulate(game, **DAYS, shuffle_seats=True)
    assert run.summary == live.simulate(game=game, **DAYS, shuffle_seats=True)["summary"]
    flags = "--players greedy,random,random --games 300 --seed s --first-deal 9 --shuffle-seats"
    command("simulate", game, *flags.split(), "--csv", tmp_path / "rows")
    saved = zip(*csv.reader((tmp_path / "rows").read_text().splitlines()), strict=True)
    assert [(name, *map(str, column)) for name, column in run.games.items()] == list(saved)


def test_the_columns_take_no_python_for_each_row():
    steps = []

    def count(frame, event, argument):
        steps.append(event)
        return count

    run = cardfold.simulate("war", players=2, games=np.int64(500_000), seed=1)
    sys.settrace(count)
    try:
        columns = run.games
    finally:
        sys.settrace(None)
    assert 0 < len(steps) < 50_000 and (columns["deal"] == np.arange(500_000)).all()


@pytest.mark.parametrize("game", ["twelve_days", "twelve_days_of_christmas"])
def test_a_function_plays_as_it_does_from_its_file(game):
    fields = {"games": 20, "seed": "s", "shuffle_seats": True}
    run = cardfold.simulate(game, players=[mybot.choose, "greedy", "random"], **fields)
    flags = "--players examples.mybot:choose,greedy,random --games 20 --seed s --shuffle-seats"
    ran = command("simulate", game, *flags.split(), "--jobs", 1, "--json")
    assert run.summary == json.loads(ran.stdout)


def test_lambdas_closures_and_other_callables_in_a_game_of_ones_own():
    deals, lock = [], Lock()  # which cannot be pickled

    def noting(place, view, rng):
        with lock:
            deals.append(view["deal"])
        return {"type": "bid", "card": np.int8(view["legal_moves"][place]["card"])}

    file = ROOT / "examples" / "goofspiel.py"
    players = (lambda view, rng: noting(0, view, rng), lambda view, rng: noting(-1, view, rng))
    run = cardfold.simulate(file, players=players, games=3, seed=1)
    assert deals == [deal for deal in range(3) for _ in range(26)]
    assert run.games["seat_1_bot"][0] == f"{run.games['seat_0_bot'][0]} (2)"
    again = cardfold.simulate(file, players=[partial(noting, n) for n in (0, -1)], games=3, seed=1)
    assert (again.games["seat_0_score"] == run.games["seat_0_score"]).all()


def test_a_game_that_exists_only_in_this_process():
    class Mine(goofspiel.Goofspiel):
        id = "mine"

    run = cardfold.simulate(Mine(), players=2, games=20, jobs=2)
    again = cardfold.simulate(
        ROOT / "examples/goofspiel.py", players=2, games=20, seed=run.seed, jobs=2
    )
    assert run.summary["players"] == again.summary["players"]


def test_a_functions_faults_are_raised():
    with pytest.raises(ZeroDivisionError) as raised:
        cardfold.simulate("war", players=[first, lambda view, rng: 1 / 0], games=1, seed="s")
    assert "In deal 0 of seed 's', at seat 1" in raised.value.__notes__[0]
    with pytest.raises(cardfold.IllegalMove, match=r"seat 0.*illegal move, None"):
        cardfold.simulate("war", players=[lambda view, rng: None, first], games=1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"games": 0}, "games: Must be a whole number"),
        ({"players": [first]}, "takes 2 to 4 players, not 1"),
        ({"players": first}, "cannot be sent as JSON"),
        ({"players": ["exec:true", "random"]}, "players.0.kind"),
        ({"players": ["examples/mybot.py", "random"]}, "players.0.kind"),
        ({"option": {}}, 'Did you mean "options"'),
        ({"jobs": 0}, "jobs: Must be"),
    ],
)
def test_bad_input(fields, message):
    with pytest.raises(cardfold.InvalidInput, match=message):
        cardfold.simulate("war", **{"players": 2, "games": 1} | fields)
