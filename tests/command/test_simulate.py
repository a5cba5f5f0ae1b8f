import csv
import json
import signal
import subprocess

import pytest

from tests.helpers import ROOT, cardfold, loaded, play_out
from tests.servers import CARDFOLD, free_port, until
from tests.simulation.helpers import summary_of

DAYS = {"game": "twelve_days", "players": ["greedy", "random", "random"], "seed": "s", "games": 30}
FLAGS = ("twelve_days", "--players", "greedy,random,random", "--seed", "s", "--games", 30)
MYBOT = f"{ROOT}/examples/mybot.py:choose"


def simulate(*arguments):
    ran = cardfold("simulate", *arguments, "--json")
    assert (ran.exit_code, ran.stderr) == (0, "")
    return json.loads(ran.stdout)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_summary_is_the_same_however_it_is_run(service):
    for how in (
        ["--jobs", 1],
        ["--jobs", 3],
        ["--url", service.url],
        ["--url", f"{service.url}/v1/"],
    ):
        assert simulate(*FLAGS, "--shuffle-seats", *how) == summary_of(
            DAYS | {"shuffle_seats": True}
        )


def test_the_report_for_people_has_no_colour_in_a_pipe():
    report = cardfold("simulate", *FLAGS).stdout
    assert all(part in report for part in ("30 games", "0 greedy", "█", "shortest"))
    assert "\x1b" not in report


def test_the_files_tell_of_the_same_games(tmp_path):
    files = {name: tmp_path / name for name in ("csv", "records", "decisions")}
    flags = [word for name, path in files.items() for word in (f"--{name}", path)]
    assert simulate(*FLAGS, "--shuffle-seats", *flags) == summary_of(DAYS | {"shuffle_seats": True})
    simulate(*FLAGS, "--shuffle-seats", "--csv", tmp_path / "from the kernel")
    assert (tmp_path / "from the kernel").read_text() == files["csv"].read_text()

    rows, decisions = (
        csv.DictReader(files["csv"].read_text().splitlines()),
        lines(files["decisions"]),
    )
    for deal, (row, record) in enumerate(zip(rows, lines(files["records"]), strict=True)):
        assert play_out(loaded(**record)).result == record["result"]
        assert (int(row["deal"]), row["seat_1_bot"]) == (deal, record["players"][1]["kind"])
        assert int(row["seat_2_score"]) == record["result"]["scores"][2]
        own = [line for line in decisions if line["deal"] == deal]
        assert [{"seat": line["seat"]} | line["move"] for line in own] == record["moves"]
        assert all(line["move"] in line["view"]["legal_moves"] for line in own)
        assert all(line["result"] == record["result"] and not line["view"]["seed"] for line in own)


@pytest.mark.slow
def test_a_users_bot_plays_the_same_on_any_number_of_cores():
    flags = ("twelve_days", "--players", f"{MYBOT},random,random", "--games", 60, "--seed", 1)
    summary = simulate(*flags, "--shuffle-seats", "--jobs", 1)
    assert summary == simulate(*flags, "--shuffle-seats", "--jobs", 2)
    assert (summary["players"][0]["kind"], summary["players"][0]["win_rate"] > 0.5) == (MYBOT, True)


def test_a_users_bot_sees_what_http_shows(tmp_path, api):
    players, file = f"{MYBOT},random,random", tmp_path / "decisions"
    simulate("twelve_days", "--players", players, "--games", 1, "--seed", 1, "--decisions", file)
    view = lines(file)[0]["view"]
    assert view == api.create(players=view["players"], seed=1).view(0) | {"id": view["id"]}


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("def choose(:", ["Cannot import", "SyntaxError"]),
        ("chose = 1", ["has no function choose"]),
        ("def choose(view, rng):\n  return 1 / 0", ["deal 0", "seat 1", "line 2", '"legal_moves"']),
        ("def choose(view, rng):\n  return {'type': 'bid', 'card': 9}", ["seat 1", "time to give"]),
        ("def choose(view, rng):\n  pass", ["illegal move, None", '"hand"']),
        ("import os\ndef choose(view, rng):\n  os._exit(1)", ["deal 0", "exited with status 1"]),
    ],
)
def test_a_faulty_bot_stops_the_run(tmp_path, source, parts):
    (bot := tmp_path / "bot.py").write_text(source)
    players = f"random,{bot}:choose,random"
    ran = cardfold("simulate", "twelve_days", "--players", players, "--jobs", 1)
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert all(part in ran.stderr for part in parts), ran.stderr
    assert "own_bot.py" not in ran.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--option", "joker=true"], 'Did you mean "jokers"'),
        (["--option", "jokers"], "NAME=VALUE"),
        (["--players", "human,random"], "no human seats"),
        (["--games", "0"], "games: Must be a whole number from 1"),
        (["--games", "100.000"], "Write either 100 or 100,000"),
        (["--option", "max_rounds=5.000"], "ambiguous"),
        (["--layout", "missing.json"], "missing.json: No such file"),
        (["--records", "/no/such/folder/file"], "No such file"),
        (["--url", "127.0.0.1:1"], "only without --url"),
    ],
)
def test_bad_input_empties_no_file(tmp_path, flags, cause):
    (file := tmp_path / "kept.csv").write_text("earlier work")
    ran = cardfold("simulate", "war", "--players", 2, "--csv", file, *flags)
    assert (ran.exit_code, cause in ran.stderr, file.read_text()) == (1, True, "earlier work")


def test_a_service_that_is_not_there():
    ran = cardfold("simulate", *FLAGS, "--url", f"127.0.0.1:{free_port()}")
    assert (ran.exit_code, "Connection refused" in ran.stderr) == (1, True)


@pytest.mark.slow
def test_ctrl_c_gives_the_summary_so_far(tmp_path):
    file = tmp_path / "rows.csv"
    flags = f"simulate war --players 2 --games 1000000000 --json --csv {file}".split()
    with subprocess.Popen([CARDFOLD, *flags], stdout=subprocess.PIPE) as process:
        try:
            until(lambda: file.exists() and file.stat().st_size, 120)
        finally:
            process.send_signal(signal.SIGINT)
        summary = json.load(process.stdout)
    assert process.returncode == 130
    assert sum(summary["outcomes"].values()) == len(file.read_text().splitlines()) - 1 > 0
