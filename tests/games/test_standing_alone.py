"""The library meets nothing of the user's, and nothing that it keeps outlives its code."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from cardfold import own_games
from cardfold.games import BUILT_IN
from cardfold.sources import digest, sources_of
from tests.helpers import ROOT
from tests.servers import CARDFOLD

DECK = "cardfold/games/twelve_days/deck.py"
NAMES = """
import json
from cardfold.compiled.cache import folder_of
from cardfold.games import GAMES
from cardfold.sources import digest, sources_of
print(json.dumps({g.id: [folder_of(g.kernel).name, digest(sources_of(g))] for g in GAMES.values()}))
"""


def run(folder, *arguments, **environment):
    command = [sys.executable, *arguments]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.fixture
def copy(tmp_path):
    """The library somewhere else, with other file times, as in an image."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(
        ROOT / "cardfold", tmp_path / "cardfold", copy_function=shutil.copy, ignore=ignored
    )
    return tmp_path


def names_in(folder, cache):
    return json.loads(run(folder, "-c", NAMES, CARDFOLD_CACHE_DIR=cache))


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_it_imports_beside_the_users_own_modules(tmp_path):
    for name in ("service", "schemas", "workers"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('This is the user\\'s.')")
    loaded = run(tmp_path, "-c", "import sys, cardfold; print(*sys.modules)").split()
    assert not {"flask", "redis", "numba", "numpy"} & set(loaded)
    replay = ("replay", "war", "--players", "2", "--seed", "42", "--json")
    assert json.loads(run(tmp_path, "-m", "cardfold", *replay))["rounds"] == 318
    assert "serve" in run(tmp_path, CARDFOLD, "--help")


def test_generic_code_names_no_game():
    named = re.compile("|".join(rf"[\"']{game.id}[\"']" for game in BUILT_IN))
    for package in ("cardfold", "schemas", "service", "workers"):
        for file in (ROOT / package).rglob("*.py"):
            code = re.sub(r'(?s)""".*?"""', "", file.read_text())
            assert "games" in file.parent.parts[-3:] or not named.search(code), file


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        (None, []),
        (DECK, ["twelve_days"]),
        ("cardfold/games/war/rules.py", ["war"]),
        ("cardfold/games/stock.py", [game.id for game in BUILT_IN]),
        ("cardfold/engine/chance.py", [game.id for game in BUILT_IN]),
    ],
)
@pytest.mark.slow
def test_kernels_and_snapshots_go_by_the_content_of_their_code(copy, file, changed):
    if file:
        (copy / file).write_text((copy / file).read_text() + "# changed\n")
    here, there = (names_in(folder, copy / "cache") for folder in (ROOT, copy))
    for mark in (0, 1):
        assert [game for game in here if here[game][mark] != there[game][mark]] == changed


@pytest.mark.slow
def test_a_changed_deck_changes_the_kernel(copy):
    cache = {"CARDFOLD_CACHE_DIR": copy / "cache"}
    simulate = ("-m", "cardfold", "simulate", "twelve_days", "--players", "3", "--seed", "1")
    before = run(ROOT, *simulate, "--games", "50", "--json")
    assert run(copy, *simulate, "--games", "50", "--json", **cache) == before
    edit(copy / DECK, "DECK = (0, 0, ", "DECK = (0, 0, 0, ")
    assert run(copy, *simulate, "--games", "50", "--json", **cache) != before
    run(copy, "-m", "cardfold", "check", "twelve_days", "--games", "4", **cache)


def test_a_snapshot_of_an_own_game_goes_by_its_helpers_too(tmp_path):
    (helper := tmp_path / "parts/scoring/__init__.py").parent.mkdir(parents=True)
    for package in (helper, tmp_path / "parts/__init__.py"):
        package.touch()
    game = own_games.load(
        shutil.copy(ROOT / "examples/goofspiel.py", tmp_path / "game.py").as_posix()
    )
    before = digest(sources_of(game))
    helper.write_text("BONUS = 1")
    assert digest(sources_of(game)) != before
