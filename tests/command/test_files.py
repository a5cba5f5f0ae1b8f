"""A file is what its name says, and what we write we can read."""

import gzip
import json

import pytest

import cardfold as library
from cardfold import own_games
from cardfold.engine import limits
from cardfold.engine.draft import Draft
from cardfold.engine.errors import Unusable
from tests.arena import games
from tests.arena.conftest import printed, simulate
from tests.helpers import cardfold, loaded, move_once, replay_of


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("flag", "name"), [("--records", "x.ndjson"), ("--decisions", "x.jsonl"), ("--csv", "x.csv")]
)
def test_gz_is_gzip(tmp_path, flag, name):
    printed(simulate(2, flag, name)), printed(simulate(2, flag, f"{name}.GZ"))
    assert gzip.decompress((tmp_path / f"{name}.GZ").read_bytes()) == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    "flags",
    ["--records x.parquet", "--records x.csv.gz", "--records x.ndjson.zst", "--csv x.XLSX"],
)
def test_a_format_that_we_do_not_write_is_refused(tmp_path, flags):
    ran = simulate(2, *flags.split())
    assert (ran.exit_code, "cannot write" in ran.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "why"), [("x", "line 40 is no whole"), ("x.gz", "is cut short")])
def test_a_file_that_is_cut_short_gives_its_whole_deals_and_says_why_not_more(tmp_path, name, why):
    printed(simulate(2, "--records", name, games=40))
    assert printed(cardfold("replay", name, "--deal", 39, "--json"))["rounds"] == 13
    (file := tmp_path / name).write_bytes(file.read_bytes()[:-40])
    assert cardfold("replay", name, "--deal", 1).exit_code == 0
    ran = cardfold("replay", name, "--deal", 39)
    assert ran.exit_code == 1 and "has no deal 39" in ran.stderr and why in ran.stderr


@pytest.mark.slow
def test_the_longest_record_is_read_everywhere(tmp_path, api_with):
    (tmp_path / "long.py").write_text(games.lasting(limits.MOVES))
    flags = ("--players", 2, "--games", 1, "--jobs", 1, "--records", "x", "--json")
    printed(cardfold("simulate", "long.py", *flags))
    record, api = json.loads((tmp_path / "x").read_text()), api_with()
    assert len(record["moves"]) == limits.MOVES >= 10_000
    assert printed(cardfold("replay", "x", "--json")) == library.replay(record).result
    assert api.post("/v1/replays", record).ok["result"] == record["result"]
    assert api.post("/v1/games", record).ok["result"] == record["result"]


@pytest.mark.slow
def test_a_longer_one_is_not_written(tmp_path):
    (tmp_path / "long.py").write_text(games.lasting(limits.MOVES + 1))
    ran = cardfold("simulate", "long.py", "--players", 2, "--games", 1, "--records", "x")
    assert (
        ran.exit_code == 1
        and f"after {limits.MOVES:,} moves, the most that a record holds" in ran.stderr
    )
    assert not (tmp_path / "x").read_text()


def test_nor_does_the_service_play_one(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOVES", 3)
    (tmp_path / "long.py").write_text(games.lasting(4))
    game = own_games.load("long.py")
    draft = Draft.create(game, replay_of(loaded(game.id, ["random"] * 2)).table.created, now=1)
    for _ in range(3):
        move_once(draft)
    with pytest.raises(Unusable, match="3 moves, the most that a record holds"):
        move_once(draft)


def test_any_name_of_a_bot_makes_a_record_that_replays(tmp_path):
    (tmp_path / "a\tb.py").write_text("def choose(view, rng): return view['legal_moves'][0]")
    printed(simulate("a\tb.py,random", "--records", "x", games=1))
    assert cardfold("replay", "x").exit_code == 0


@pytest.mark.parametrize("players", ["random,random", "bot.py,bot.py"])
def test_a_seat_without_a_legal_move_is_the_games_fault(tmp_path, players):
    (tmp_path / "g.py").write_text(games.DRAWS.replace('[Say("yes"), Say("no")]', "[]"))
    (tmp_path / "bot.py").write_text("def choose(view, rng): return view['legal_moves'][0]")
    ran = cardfold("simulate", "g.py", "--players", players, "--jobs", 1)
    assert ran.exit_code == 1 and "seat 0 is to move, but has no legal move" in ran.stderr
    assert "bot.py" not in ran.stderr
