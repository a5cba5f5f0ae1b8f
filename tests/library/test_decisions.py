"""Records and decisions from a kernel are those of the plain rules."""

import json
import re
import signal
import subprocess
import tracemalloc

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest

import cardfold
from cardfold import envs
from cardfold.simulation.chunks import Plan
from tests.helpers import ROOT
from tests.helpers import cardfold as command
from tests.servers import CARDFOLD, until

pytestmark = pytest.mark.usefixtures("compiled")
DAYS, CHRISTMAS = "twelve_days", "twelve_days_of_christmas"
RUNS = [
    (DAYS, "greedy,random,expert,greedy", "--option", "unwon_gift=discard"),
    (DAYS, "random,random,random,random,random,greedy"),
    (CHRISTMAS, "greedy,random,expert", "--option", "hand_size=20"),
    (CHRISTMAS, "random,greedy,random,greedy,random", "--option", "draw_after_trick=no"),
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(game, players, *flags, games=12):
    ran = command(
        "simulate", game, "--players", players, "--games", games, "--seed", 1, "--jobs", 1, *flags
    )
    assert ran.exit_code == 0, ran.output


def both_ways(monkeypatch, run, flag, name):
    more = ("--shuffle-seats", "--first-deal", 2**40)
    simulate(*run, *more, flag, f"kernel.{name}")
    monkeypatch.setattr(Plan, "fits_a_kernel", False)
    simulate(*run, *more, flag, f"plain.{name}")


@pytest.mark.parametrize(
    "run", [*RUNS, ("war", "3", "--option", "pickup=seat_order"), ("war", "2")]
)
def test_records_are_the_same_bytes(tmp_path, monkeypatch, run):
    both_ways(monkeypatch, run, "--records", "ndjson")
    assert (
        (tmp_path / "kernel.ndjson").read_bytes() == (tmp_path / "plain.ndjson").read_bytes() != b""
    )


@pytest.mark.parametrize("run", RUNS)
def test_decisions_are_the_same_table(monkeypatch, run):
    both_ways(monkeypatch, run, "--decisions", "parquet")
    assert pq.read_table("kernel.parquet").equals(pq.read_table("plain.parquet"))


@pytest.mark.parametrize("game", [DAYS, CHRISTMAS])
def test_the_file_the_arrays_and_the_json_form_agree(tmp_path, game):
    for name in ("x.parquet", "x.ndjson"):
        simulate(game, "greedy,random,random", "--decisions", name, games=3)
    rows, lines = (
        pq.read_table("x.parquet").to_pylist(),
        (tmp_path / "x.ndjson").read_text().splitlines(),
    )
    players, moves = ["greedy", "random", "random"], envs.Batch(game, 3).moves
    arrays = cardfold.simulate(game, players=players, games=3, seed=1, decisions=True).decisions
    for n, (row, line) in enumerate(zip(rows, map(json.loads, lines), strict=True)):
        assert [row[name] for name in ("deal", "seat", "bot")] == [
            line[name] for name in ("deal", "seat", "bot")
        ]
        assert (
            row["observation"]
            == envs.observe(line["view"]).tobytes()
            == arrays["observation"][n].tobytes()
        )
        assert [moves[a] for a in np.flatnonzero(row["mask"])] == line["view"]["legal_moves"]
        winners = line["result"]["winners"]
        assert (moves[row["action"]], row["payoff"]) == (
            line["move"],
            (row["seat"] in winners) / len(winners),
        )
        assert all(
            np.array_equal(arrays[name][n], row[name]) for name in row if name != "observation"
        )


def test_a_game_without_an_encoding_has_json_text():
    simulate(ROOT / "examples/goofspiel.py", "2", "--decisions", "x.parquet", games=2)
    rows = pq.read_table("x.parquet").to_pylist()
    assert len(rows) == 52 and set(rows[0]) == {"deal", "seat", "bot", "view", "move", "payoff"}
    assert all(json.loads(row["move"]) in json.loads(row["view"])["legal_moves"] for row in rows)


def test_the_manuals_query():
    text = (ROOT / "docs/command.md").read_text()
    simulate(DAYS, "greedy,random,random", "--decisions", "decisions.parquet", games=200)
    rows = duckdb.sql(re.search(r"```sql\n(.*?)```", text, re.DOTALL)[1]).fetchall()
    assert [row[:2] for row in rows] == [("greedy", 4_800), ("random", 9_600)]


@pytest.mark.slow
def test_memory_stays_flat():
    peaks = []
    for games in (10_000, 40_000):
        tracemalloc.start()
        simulate(DAYS, "4", "--decisions", "x.parquet", "--records", "/dev/null", games=games)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_cut_short_leaves_no_file_that_looks_whole(tmp_path, how):
    (tmp_path / "x.parquet").write_bytes(b"older")
    words = [
        CARDFOLD,
        "simulate",
        DAYS,
        "--players",
        "4",
        "--games",
        "10000000",
        "--decisions",
        "x.parquet",
    ]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as run:
        until((tmp_path / "x.parquet.partial").exists)
        run.send_signal(how)
    assert (tmp_path / "x.parquet").read_bytes() == b"older"
    assert how == signal.SIGKILL or pq.read_table("x.parquet.partial").num_rows % 96 == 0
