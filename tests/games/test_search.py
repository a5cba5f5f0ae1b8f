"""`search` and analyses, for any game with `imagine`."""

import json
from random import Random

import pytest

import cardfold
from cardfold import InvalidInput
from cardfold.engine import replace
from cardfold.engine.imagining import reimagined
from cardfold.engine.views import local_view
from cardfold.players import bot_move, playouts
from tests.games import small
from tests.helpers import ROOT, run_bots
from tests.helpers import cardfold as command
from workers.chunks import play_chunk

BIDS = [12, 13, 7, 6, 3, 1, 2, 5, 4, 11, 10, 9, 8]  # a released bot never changes its play
EXAMPLES = {"hearts": 4, "crazy_eights": 3, "goofspiel": 2, "high_bids": 4}


def example(name):
    return ROOT / "examples" / f"{name}.py"


def after(game, seats, moves):
    position, rng = cardfold.deal(game, players=seats, seed="test"), Random(1)
    for _ in range(moves):
        position = position.play(
            seat := position.to_move[0], rng.choice(position.legal_moves(seat))
        )
    return position


@pytest.mark.parametrize(("name", "seats"), EXAMPLES.items())
@pytest.mark.parametrize("moves", [1, 9])
def test_worlds_with_one_view_get_the_same_move(name, seats, moves):
    table = after(example(name), seats, moves)._table
    view = local_view(table, seat := table.to_move[0])
    twins = [replace(table, state=reimagined(table, view, seed).state) for seed in "abc"]
    assert any(twin.state != table.state for twin in twins)
    assert {bot_move(twin, seat, "search:24") for twin in twins} == {
        bot_move(table, seat, "search:24")
    }


@pytest.mark.parametrize("effort", [1, 2, 7, 100, 1_000])
def test_its_effort_is_counted_in_playouts(monkeypatch, effort):
    made = []
    monkeypatch.setattr(playouts, "payoffs_after", lambda table, seed: made.append(1) or [0] * 4)
    bot_move(after(example("hearts"), 4, 0)._table, 0, f"search:{effort}")
    assert 0.8 * effort - 2 <= len(made) <= effort


def test_it_goes_by_the_payoffs():
    class Misere(small.Trap):
        id, payoff_range = "misere", (-1, 1)

        def payoffs(self, result):
            return (
                [-(seat in result["winners"]) for seat in range(2)]
                if result["winners"]
                else [-1, -1]
            )

    winners = [
        after(kind(), 2, 0).play_out(["search", "random"])["winners"]
        for kind in (small.Trap, Misere)
    ]
    assert winners == [[0], [1]]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seats"), EXAMPLES.items())
def test_it_beats_random(name, seats):
    players = ["search:40", *["random"] * (seats - 1)]
    run = cardfold.simulate(example(name), players=players, games=120, seed=1, shuffle_seats=True)
    assert run.summary["players"][0]["ci95"][0] > 1 / seats


def test_the_same_seed_gives_the_same_game_here_in_a_record_and_on_the_service(
    api_with, store, tmp_path
):
    flags = ("--players", "search,random", "--seed", 7, "--games", 1, "--jobs", 1)
    command("simulate", example("goofspiel"), *flags, "--records", tmp_path / "x")
    game = (api := api_with()).create("goofspiel", ["search", "random"], seed=7)
    run_bots(store, game)
    assert game.get("/record").ok == json.loads((tmp_path / "x").read_text())
    assert [move["card"] for move in game.get("/record").ok["moves"][::2]] == BIDS
    for route in ("games", "simulations"):
        body = {"game": "goofspiel", "players": ["search:9", "random"]} | (
            {"games": 1} if route != "games" else {}
        )
        api.post(f"/v1/{route}", body).refused(422, "invalid_request")


def test_a_record_of_a_chosen_effort_replays(tmp_path):
    flags = (
        "--players",
        "Search:8,greedy,greedy",
        "--games",
        1,
        "--jobs",
        1,
        "--records",
        tmp_path / "x",
    )
    assert "search:8" in command("simulate", "twelve_days", *flags).stdout
    assert command("replay", tmp_path / "x").exit_code == 0


@pytest.mark.parametrize("bot", ["search:0", "search:", "search:-1", "search:1.5"])
def test_a_bad_effort_is_named(bot):
    ran = command("simulate", example("goofspiel"), "--players", f"{bot},random")
    assert (ran.exit_code, "Must be a whole number from 1" in ran.stderr) == (1, True)


def test_without_imagine_both_are_refused_with_what_to_add():
    position = after(small.BlindNoughts(), 2, 1)
    for ask in (
        lambda: position.play_out(["search", "random"]),
        lambda: cardfold.simulate("blind_noughts", players=["search:9", "random"], games=1),
        lambda: cardfold.analyse(position.record()),
    ):
        with pytest.raises(InvalidInput, match=r"Add `imagine\(setup, view\)`"):
            ask()


def test_an_analysis_finds_the_win_that_was_missed(api_with, store):
    moves = [
        {"seat": turn % 2, "type": "pick", "n": n} for turn, n in enumerate([0, 3, 1, 4, 8, 5])
    ]
    record = cardfold.deal(small.Noughts(), players=2, seed=1, moves=moves).record()
    judged = cardfold.analyse(record)["moves"]
    assert judged[4]["options"][0] == {"move": {"type": "pick", "n": 2}, "chance": 1}
    assert (judged[4]["loss"] > 0.3, judged[5]["loss"], judged[5]["chances"]) == (True, 0, [0, 1])
    path = (api := api_with()).post("/v1/analyses", record).headers["Location"]
    while play_chunk(store):
        pass
    assert api.get(path).ok["moves"] == judged


def test_luck_among_many_moves_makes_no_blunder():
    class ManyTosses(small.Tosses):
        id, width = "many_tosses", 200

        def follow_up(self, setup, state):
            return (
                small.ending(setup.chance("coin", state.picks[0]).below(2)) if state.picks else None
            )

    (judged,) = cardfold.analyse(after(ManyTosses(), 2, 1).record())["moves"]
    assert judged["options"][0]["chance"] - judged["options"][-1]["chance"] < 0.2


def test_a_simulation_gives_up_on_a_game_without_an_end(monkeypatch):
    class Endless(small.Small):
        id = "without_an_end"

        def follow_up(self, setup, state):
            return None

    monkeypatch.setattr("cardfold.simulation.chunks.MOST_MOVES", 500)
    with pytest.raises(Exception, match=r"Deal 0 of .* has not ended after 500 moves"):
        cardfold.simulate(Endless(), players=2, games=1, jobs=1)
