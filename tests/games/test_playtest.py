"""Each figure of a playtest, on a game for which it is known."""

import json
from xml.etree import ElementTree

import pytest

import cardfold
from cardfold.playtesting import effort
from tests.games import small
from tests.helpers import ROOT
from tests.helpers import cardfold as command


@pytest.fixture(autouse=True)
def _with_a_small_budget(monkeypatch):
    monkeypatch.setattr(effort, "BUDGET", 150_000)


def playtest(game, games=None, seed=1, **more):
    return cardfold.playtest(
        game() if isinstance(game, type) else game, games=games, seed=seed, jobs=1, **more
    )


def holds(figure, truth, within):
    low, high = figure["ci95"]
    return abs(figure["value"] - truth) <= 0.75 * (high - low) and high - low <= 2 * within


def said(report, words):
    return any(words in finding for finding in report["findings"])


def test_noughts_and_crosses_at_random():
    report = playtest(small.BlindNoughts, 4_000)
    assert holds(report["seats"][0], 737 / 1260 + 4 / 63, 0.02)
    assert holds(report["seats"][1], 121 / 420 + 4 / 63, 0.02)
    assert holds(report["draws"], 8 / 63, 0.02) and holds(report["unfinished"], 0, 0.001)
    # Games end after five to nine moves with these chances.
    ends = dict(zip(range(5, 10), (2 / 21, 37 / 420, 37 / 140, 1 / 5, 37 / 105), strict=True))
    moves = sum(length * chance for length, chance in ends.items())
    listed = sum(sum(range(10 - length, 10)) * chance for length, chance in ends.items())
    assert holds(report["moves_per_game"], moves, 0.05) and holds(
        report["choices"], listed / moves, 0.03
    )
    assert holds(report["forced"], ends[9] / moves, 0.003)
    assert (
        report["skill"] is None
        and said(report, "Add `imagine")
        and said(report, "Seat 0 has an edge")
    )


def test_a_game_of_pure_luck():
    report = playtest(small.Tosses, 400)
    assert report["skill"] == {"value": 0, "ci95": [0, 0]} and said(report, "pure luck")
    assert said(report, "seats look even") and said(report, "No move is shown")
    assert holds(report["lead_changes"], 0.25, 0.15)  # the first toss's winner loses


def test_skill_and_the_moves_that_are_never_and_always_worth_making():
    report = playtest(small.Trap, 400)
    # It wins as seat 0, and as seat 1 unless the first move has won. `random` gets a half.
    assert holds(report["skill"], (1 + 2 / 3) / 2 - 1 / 2, 0.06) and said(report, "Skill counts")
    chosen = {one["move"].get("n"): (one["offered"], one["chosen"]) for one in report["moves"]}
    assert chosen == {None: (400, 400), 0: (400, 0), 1: (400, 0), 2: (400, 400)}
    assert said(report, "Hardly ever worth making, given a choice: pick 0")
    assert said(report, "Nearly always worth making, given a choice: pick 2")


def test_war():
    report = playtest("war", 30, seats=2)
    assert [report[name]["value"] for name in ("skill", "forced", "choices")] == [0, 1, 1]
    looping = playtest("war", 30, seats=2, options={"max_rounds": 5})
    assert (looping["unfinished"]["value"], looping["draws"]["value"]) == (1, 0)


@pytest.mark.slow
def test_a_fair_game_seldom_gets_a_false_finding():
    false = ("has an edge", "has a handicap", "Skill counts", "worth making")
    reports = [playtest(small.Tosses, 40, seed) for seed in range(60)]
    assert sum(any(said(report, words) for words in false) for report in reports) <= 4


@pytest.mark.slow
def test_a_game_that_never_ends_or_has_thousands_of_moves_is_reported():
    endless, wide = playtest(small.Endless, 1_000), playtest(small.Wide)
    assert endless["unfinished"]["value"] == 1 and said(endless, "It may never end")
    assert endless["seats"] == [None, None] and json.dumps(endless, allow_nan=False)
    assert wide["choices"]["value"] == 5_000 and len(wide["moves"]) == 1 and said(wide, "too many")


def test_variants_and_which_differences_are_real():
    fair, same, biased = playtest(small.Tosses, 200, vary={"bias": [50, "50", 90]})
    assert (same["variant"], same["report"], same["differences"]) == (
        {"bias": 50},
        fair["report"],
        [],
    )
    assert "seat 0's payoff" in biased["differences"] and "skill" not in biased["differences"]


@pytest.mark.slow
def test_the_command_and_its_page(tmp_path):
    file = tmp_path / "game.py"
    file.write_text("from tests.games.small import Tosses\nGAME = Tosses()")
    flags = ("--games", 30, "--seed", "<i>", "--vary", "name=<script>,b", "--vary", "seats=2")
    ran = command("playtest", file, *flags, "--html", tmp_path / "x.html", "--json", "--jobs", 2)
    assert json.loads(ran.stdout) == json.loads(
        command("playtest", file, *flags, "--json", "--jobs", 1).stdout
    )
    page = (tmp_path / "x.html").read_text()
    assert not any(markup in page for markup in ("<script", "<b>", "<i>", "http", "src="))
    plots = [
        ElementTree.fromstring(f"<svg{one.partition('</svg>')[0]}</svg>")
        for one in page.split("<svg")[1:]
    ]
    assert len(plots) == 8 and all(plot.find("rect") is not None for plot in plots)
    assert "takes 3 moves" in command("playtest", file, "--games", 1).stdout


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ("--seats 9", "seats"),
        ("--games 0", "games"),
        ("--vary hands=1,x", "hands"),
        ("--html no/x.html", "no/x"),
    ],
)
def test_bad_input_is_named_at_once(flags, told):
    ran = command("playtest", ROOT / "examples/hearts.py", *flags.split())
    assert (ran.exit_code, told in ran.stderr) == (1, True)
