"""The summary, against the games themselves."""

import math
import statistics
from collections import Counter

import numpy as np
import pytest

from cardfold.simulation.counting import spread_of
from cardfold.simulation.statistics import describe, wilson
from cardfold.simulation.summary import seating
from tests.helpers import loaded, play_out, vectors
from tests.simulation.helpers import summary_of


@pytest.mark.parametrize("case", vectors("war_batches"))
def test_the_batch_vectors(case):
    summary = summary_of(case["simulation"])
    assert summary["outcomes"] == case["outcomes"]
    assert [player["wins"] for player in summary["players"]] == case["wins"]
    assert summary["rounds"]["total"] == case["total_rounds"]
    assert summary["wars"]["total"] == case["total_wars"]
    assert summary == summary_of(case["simulation"], cuts=(1, 2, 77, 600))


@pytest.mark.parametrize("highest", [1, 300, 4_096, 4_097, 1_000_000])
def test_a_distribution(highest):
    values = np.append(np.random.default_rng(highest).integers(0, highest, 998), highest)
    shown, ranked = describe(spread_of(values)), sorted(values.tolist())
    assert (shown["min"], shown["max"], shown["total"]) == (ranked[0], highest, sum(ranked))
    assert shown["sd"] == pytest.approx(statistics.stdev(ranked))
    for name, share in (("median", 0.5), ("p90", 0.9), ("p99", 0.99)):
        exact = ranked[math.ceil(share * len(ranked)) - 1]
        assert shown[name] == pytest.approx(exact, rel=0.01 if exact > 4_096 else 0)
    bars = shown["histogram"]
    assert [bar["count"] for bar in bars] == [
        sum(bar["from"] <= value <= bar["to"] for value in ranked) for bar in bars
    ]
    assert sum(bar["count"] for bar in bars) == len(ranked)


def test_a_tally_does_not_grow_with_the_games():
    assert len(spread_of(np.arange(1_000_001)).bins) < 4_097 + 8 * 128


def test_wilson():
    assert wilson(0.5, 100) == pytest.approx([0.40383, 0.59617], abs=1e-5)
    assert wilson(0, 10) == pytest.approx([0, 0.27753], abs=1e-5)


def test_players_and_seats_with_shuffled_seats():
    kinds = ["greedy", "random", "greedy", "random"]
    body = {"game": "twelve_days", "players": kinds, "seed": "s", "games": 80, "first_deal": 5}
    summary, expected = summary_of(body | {"shuffle_seats": True}, cuts=(9,)), Counter()
    for deal in range(5, 85):
        order = seating(loaded("twelve_days", kinds, "s"), deal)
        result = play_out(loaded("twelve_days", [kinds[n] for n in order], "s", deal=deal)).result
        for seat, player in enumerate(order):
            for place in (("seats", seat), ("players", player)):
                expected[*place, "score"] += result["scores"][seat]
                expected[*place, "wins"] += seat in result["winners"]
                expected[*place, "share"] += (seat in result["winners"]) / len(result["winners"])
    assert sum(player["wins"] for player in summary["players"]) > 80, "no shared win is covered"
    for group in ("seats", "players"):
        for n, standing in enumerate(summary[group]):
            assert standing["score"]["total"] == expected[group, n, "score"]
            assert standing["wins"] == expected[group, n, "wins"]
            assert standing["win_rate"] == pytest.approx(expected[group, n, "share"] / 80)


def test_examples_are_the_lowest_such_deals():
    options = {"pickup": "seat_order", "max_rounds": 400}
    summary = summary_of(
        {"game": "war", "players": 2, "seed": "s", "games": 60, "options": options}
    )
    results = [play_out(loaded("war", 2, "s", deal=d, options=options)).result for d in range(60)]
    outcomes = [result["outcome"] for result in results]
    won = {deal: r["rounds"] for deal, r in enumerate(results) if r["outcome"] == "won"}
    assert {name: body["deal"] for name, body in summary["examples"].items()} == {
        "shortest": min(won, key=won.get),
        "longest": max(won, key=won.get),
        "endless": outcomes.index("endless"),
        "round_limit": outcomes.index("round_limit"),
    }
    assert summary["cycle_length"]["total"] == sum(r.get("cycle_length", 0) for r in results)
    assert summary["rounds_by_outcome"]["won"]["total"] == sum(won.values())
