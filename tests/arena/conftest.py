import json
import shlex
import sys
from textwrap import dedent

import pytest

from tests.helpers import ROOT, cardfold

GOOFSPIEL = f"{ROOT}/examples/goofspiel.py"  # it has no kernel, so a run starts at once
FIRST, LAST = 'view["legal_moves"][0]', 'view["legal_moves"][-1]'
MATCHER = '{"type": "bid", "card": view["state"]["prize"]}'  # which beats `random`


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves a file in the folder that the command runs in."""
    monkeypatch.chdir(tmp_path)

    def write(name, source):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(dedent(source))
        return name

    return write


@pytest.fixture
def bot(write):
    """A Python bot that does something, and then makes a move."""

    def bot(first="pass", move=FIRST, name="bot.py", on_import="pass"):
        top = f"import os, sys, time\n{on_import}\ndef choose(view, rng):\n"
        return write(name, f"{top}    {first}\n    return {move}\n")

    return bot


@pytest.fixture
def program(write):
    """The same as an `exec:` bot."""

    def program(first="pass", move=FIRST, name="program.py", on_import="pass"):
        source = f"""\
            import json, os, sys, time
            {on_import}
            for line in sys.stdin:
                view, random = map(json.loads(line).get, ("view", "random"))
                {first}
                print(json.dumps({move}), flush=True)
            """
        return f"exec:{shlex.quote(sys.executable)} -S {write(name, source)}"

    return program


def simulate(players, *flags, games=3):
    usual = ("--seed", "s", "--jobs", 1, "--json", "--games", games)
    return cardfold("simulate", GOOFSPIEL, "--players", players, *usual, *flags)


def printed(ran):
    assert ran.exit_code == 0, ran.stderr
    return json.loads(ran.stdout)


def games_in(summary):
    return sum(summary["outcomes"].values())


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
