import csv
import json
import signal
import subprocess

import pytest

from tests.arena.conftest import GOOFSPIEL, games_in, printed
from tests.helpers import cardfold
from tests.servers import CARDFOLD, serving, until

WAR = ("simulate", "war", "--games", 200, "--seed", "s")
VARY = ("--vary", "face-down=1, by_rank", "--vary", "players=2,3")


def test_each_combination_is_the_simulation_that_it_names(tmp_path):
    results = printed(cardfold(*WAR, *VARY, "--json", "--csv", tmp_path / "table"))
    variants = [{"face_down": n, "players": p} for n in (1, "by_rank") for p in (2, 3)]
    assert [result["variant"] for result in results] == variants
    rows = csv.DictReader((tmp_path / "table").read_text().splitlines())
    for variant, result, row in zip(variants, results, rows, strict=True):
        flags = ("--players", variant["players"], "--option", f"face_down={variant['face_down']}")
        assert result["summary"] == (summary := printed(cardfold(*WAR, *flags, "--json")))
        assert float(row["rounds_low"]) < float(row["rounds"]) == summary["rounds"]["mean"]
        assert float(row["player_1_win_rate_high"]) == summary["players"][1]["ci95"][1]
        assert bool(row["player_2_win_rate"]) == (variant["players"] == 3)
    table = cardfold(*WAR, *VARY).stdout
    assert len([line for line in table.splitlines() if "±" in line]) == 4


def test_a_comma_always_separates_values():
    results = printed(cardfold(*WAR, "--players", 2, "--vary", "max_rounds=1,100", "--json"))
    assert [result["variant"] for result in results] == [{"max_rounds": 1}, {"max_rounds": 100}]


def test_players_are_varied_by_number_or_by_name():
    flags = ("--players", "greedy,random", "--vary", "players=3,4,random+greedy+greedy", "--json")
    results = printed(cardfold("simulate", "twelve_days", "--games", 5, *flags))
    kinds = ["".join(one["kind"][0] for one in r["summary"]["players"]) for r in results]
    assert kinds == ["grr", "grrr", "rgg"]


def test_a_fault_keeps_the_variants_so_far(tmp_path):
    (bot := tmp_path / "bot.py").write_text("def choose(view, rng): 1 / 0")
    flags = ("--vary", f"players=2,random+{bot},2", "--games", 5, "--jobs", 1, "--json")
    ran = cardfold("simulate", GOOFSPIEL, *flags, "--csv", tmp_path / "table")
    assert (ran.exit_code, len(json.loads(ran.stdout))) == (1, 1)
    assert len((tmp_path / "table").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary players=2,9", "With players=9: "),
        ("--players 2 --vary face_down=1,99", "With face_down=99: options.face_down"),
        ("--players 2 --vary max_rounds=1,000", "With max_rounds=000"),
        ("--players 2 --vary facedown=1,2", 'Did you mean "face_down"'),
        ("--players 2 --vary face_down", "NAME=A,B"),
        ("--players 2 --vary face_down=1,,2", "NAME=A,B"),
        ("--vary players=2 --vary players=3", "given twice"),
        ("--vary players=2,3 --records records", "only without --vary"),
    ],
)
def test_an_invalid_variant_is_refused_before_any_is_played(tmp_path, flags, cause):
    (file := tmp_path / "kept").write_text("earlier work")
    ran = cardfold("simulate", "war", "--games", 10**9, *flags.split(), "--csv", file)
    assert (ran.exit_code, ran.stdout, file.read_text()) == (1, "", "earlier work")
    assert cause in ran.stderr


@pytest.mark.slow
def test_on_a_service_it_waits_for_room_and_a_signal_cancels_it(tmp_path, compiled):
    with serving(tmp_path, "--simulation-workers", 1, CARDFOLD_MAX_SIMULATIONS=1) as service:
        command = [*map(str, (CARDFOLD, *WAR, *VARY, "--json", "--url", service.url))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*command, "--games", "1e9"], **pipes) as hog:
            try:
                until(
                    lambda: "war" in cardfold("simulations", "--data-dir", tmp_path / "data").stdout
                )
                waiting = subprocess.Popen(command, **pipes)
                assert "Waiting for the service" in waiting.stderr.readline()
            finally:
                hog.send_signal(signal.SIGTERM)
            assert all(games_in(one["summary"]) < 10**9 for one in json.load(hog.stdout))
        assert hog.returncode == 143
        results = json.loads(waiting.communicate(timeout=60)[0])
        assert results == printed(cardfold(*WAR, *VARY, "--json"))
