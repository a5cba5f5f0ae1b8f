"""What a user's bot is given, and how it is found."""

import hashlib
import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from cardfold.engine import Generator
from tests import servers
from tests.arena.conftest import FIRST, GOOFSPIEL, LAST, lines, printed, simulate
from tests.helpers import ROOT, cardfold

pytestmark = pytest.mark.slow
# Of the files that da72aaa writes for the command below.
RELEASED = [
    ("twelve_days", "--csv", "0e17715bb384e5c5"),
    ("twelve_days", "--records", "eb00e17f27546297"),
    ("twelve_days_of_christmas", "--csv", "34a36dd010b306b9"),
    ("twelve_days_of_christmas", "--records", "37aad6020852832e"),
]


@pytest.mark.parametrize(("game", "flag", "digest"), RELEASED)
def test_a_released_bot_plays_the_very_same_games(tmp_path, monkeypatch, game, flag, digest):
    monkeypatch.chdir(Path(__file__).with_name("released"))
    flags = "--players bot.py,greedy,bot:choose,random --shuffle-seats --games 8 --seed 7 --jobs 1"
    ran = cardfold("simulate", game, *flags.split(), "--json", flag, tmp_path / "file")
    assert printed(ran)["outcomes"]["won"] == 8
    assert set(ran.stderr.splitlines()) == {"thinking"}
    assert hashlib.sha256((tmp_path / "file").read_bytes()).hexdigest()[:16] == digest


@pytest.mark.parametrize("helper", ["strategy", "workers", "schemas", "queue"])
def test_each_finds_its_own_neighbours(tmp_path, write, helper):
    for folder, move in (("v1", FIRST), ("v2", LAST)):
        write(f"{folder}/{helper}.py", f"def pick(view): return {move}")
        write(f"{folder}/bot.py", f"import {helper}\ndef choose(v, rng): return {helper}.pick(v)")
    printed(simulate("v1/bot.py,v2/bot.py", "--records", "records", games=1))
    assert [move["card"] for move in lines(tmp_path / "records")[0]["moves"][:2]] == [1, 13]
    replayed = cardfold("replay", GOOFSPIEL, "--players", "v1/bot.py,v2/bot.py", "--seed", "s")
    assert "bids [1, 13]" in replayed.stdout.replace("(1, 13)", "[1, 13]")


def test_a_classmate_called_random_does_no_harm(write, bot):
    name = bot(
        name="random.py", on_import="import random", move="random.choice(view['legal_moves'])"
    )
    printed(simulate(f"{name},random"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_process_sees_one_seat_of_one_game_at_a_time_and_no_seed(tmp_path, bot, jobs):
    spy = bot(
        on_import="import json; log = open(f'{os.getpid()}.log', 'w')",
        first="print(json.dumps([view, sys.argv, sys.orig_argv, dict(os.environ)]), file=log)",
    )
    flags = ("--against", spy, "--games", 12, "--seed", "s3cr3t", "--jobs", jobs, "--json")
    printed(cardfold("compare", GOOFSPIEL, spy, spy, *flags, "--move-seconds", "none"))
    moves = 0
    for log in tmp_path.glob("*.log"):
        assert "s3cr3t" not in log.read_text()
        turns = [(view["deal"], view["turn"]) for view, *_ in lines(log)]
        assert turns == sorted(set(turns))
        moves += len(turns)
    assert moves == 12 * 4 * 13  # so each had the time to flush its file


def test_a_program_gets_the_view_and_a_number_fixed_by_the_seed(tmp_path, program):
    name = program("print(line, end='', file=sys.stderr)")
    ran = simulate(f"random,{name}", "--decisions", "decisions", games=2)
    asked = [json.loads(line) for line in ran.stderr.splitlines()]
    views = [line["view"] for line in lines(tmp_path / "decisions") if line["seat"] == 1]
    words = [Generator("s", view["deal"], "bot 1", view["turn"]).word() for view in views]
    assert len(asked) == 26
    assert asked == [{"view": v, "random": w >> 11} for v, w in zip(views, words, strict=True)]


def test_a_command_may_have_quotes_and_end_its_lines_as_on_windows(program):
    plain = printed(simulate(f"{program()},random"))["seats"][0]["score"]
    name = program(
        on_import="assert sys.argv[1] == 'a, b'; sys.stdout.reconfigure(newline='\\r\\n')",
        first="print('\\n\\ufeff', end='')",
    )
    assert printed(simulate(f"{name} 'a, b', random"))["seats"][0]["score"] == plain


@pytest.mark.parametrize("game", ["twelve_days", "twelve_days_of_christmas"])
def test_the_example_in_javascript_beats_random(monkeypatch, game):
    servers.program("node")
    monkeypatch.chdir(ROOT)
    flags = ("--players", "exec:node examples/mybot.js,random,random", "--shuffle-seats", "--json")
    ran = cardfold("simulate", game, *flags, "--games", 100, "--seed", 1, "--jobs", 1)
    assert printed(ran)["players"][0]["ci95"][0] > 1 / 3


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bot.js", "write exec:"),
        ("bot.js:choose", "write exec:"),
        ("node bot.js", "write exec:"),
        ("./mine", "write exec:"),
        ("mine", "write exec:"),
        ("python bot.py", "write 'exec:python bot.py'"),
        ("missing.py", "there is no file missing.py"),
        ("exec:", "needs a command"),
        ("exec:no-such-program", "there is no program no-such-program"),
        ("exec:./bot.js", "make it executable"),
        ("exec:./mine", "Exec format error"),
        ("exec:sh 'open", "no closing quotation"),
        ("broken.py", "SyntaxError"),
        ("no_such_module:choose", "No module named"),
    ],
)
def test_a_bot_that_cannot_start_is_named_and_empties_no_file(tmp_path, write, name, cause):
    write("bot.js", ""), write("broken.py", "def choose(:"), write("kept.csv", "earlier work")
    (tmp_path / write("mine", "no program")).chmod(0o755)
    ran = simulate(f"random,{name}", "--csv", "kept.csv", "--first-deal", 5)
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert all(part in ran.stderr for part in (name, "deal 5", cause)), ran.stderr
    assert (tmp_path / "kept.csv").read_text() == "earlier work"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("kind", ["bot", "program"])
def test_it_finds_the_files_beside_it_and_may_have_commas_in_its_path(request, write, kind, jobs):
    write("Roe,Jo/weights.json", "0"), write("weights.json", "99")
    name = request.getfixturevalue(kind)(
        move="view['legal_moves'][int(open('weights.json').read())]", name="Roe,Jo/a,b.py"
    )
    players = printed(simulate(f"{name},{name}", "--jobs", jobs))["players"]
    assert [player["kind"] for player in players] == [name, name]


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_it_may_use_a_pool_and_pickles_of_its_own_classes(write, method):
    source = f"""\
        import functools, multiprocessing, pickle
        class Model: place = 0
        def pick(moves): return moves[pickle.loads(b"c__main__\\nModel\\n.").place]
        pool = functools.cache(lambda: multiprocessing.get_context({method!r}).Pool(1))
        def choose(view, rng): return pool().apply(pick, [view["legal_moves"]])
        if __name__ == "__main__": raise SystemExit("This is not to be run.")
        """
    printed(simulate(f"{write('in/my bot.v2.py', source)},random", games=1))


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_search_bot_plays_a_house_rule_from_its_file(monkeypatch, compiled, jobs):
    monkeypatch.chdir(ROOT)
    players = ("--players", "examples/search_bot.py,random,random", "--jobs", jobs, "--json")
    ran = cardfold("simulate", "examples/high_bids.py", *players, "--games", 2, "--seed", 1)
    assert printed(ran)["players"][0]["wins"]


@pytest.mark.parametrize("kind", ["bot", "program"])
def test_sets_have_one_order_and_our_secrets_stay_ours(request, monkeypatch, kind):
    name = request.getfixturevalue(kind)(
        "assert 'hush' not in str(os.environ) and os.environ['ITS_OWN_KEY']",
        "{'type': 'bid', 'card': int(next(iter({str(m['card']) for m in view['legal_moves']})))}",
    )
    for secret in ("REDIS_URL", "CARDFOLD_API_KEY", "CARDFOLD_OPERATOR_KEY", "REDISCLI_AUTH"):
        monkeypatch.setenv(secret, "hush")
    monkeypatch.setenv("ITS_OWN_KEY", "kept")
    summaries = []
    for jobs in (1, 2):
        monkeypatch.setenv("PYTHONHASHSEED", str(jobs))
        summaries.append(printed(simulate(f"{name},random", "--jobs", jobs)))
    assert summaries[0] == summaries[1]


@pytest.mark.parametrize("command", [[sys.executable, "-m", "cardfold"], [servers.CARDFOLD]])
def test_files_that_have_our_packages_names_never_run(tmp_path, write, bot, command):
    for name in ("service.py", "schemas/__init__.py", "workers.py"):
        write(name, "raise SystemExit('This is the user\\'s.')")
    run = partial(subprocess.run, capture_output=True, text=True)
    play = ["simulate", GOOFSPIEL, "--players", f"{bot()},random", "--games", "2", "--jobs", "2"]
    for arguments in (["--help"], ["worker", "--help"], play, ["check", GOOFSPIEL, "--games", "1"]):
        ran = run([*command, *arguments], env=os.environ | {"PYTHONPATH": "."})
        assert (ran.returncode, ran.stderr) == (0, "")
    write("click.py", "raise SystemExit('This is the user\\'s too.')")
    assert run([*command, "--help"]).returncode == 0
