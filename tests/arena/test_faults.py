"""Bots that fail, and runs that end early."""

import json
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from cardfold.players import channel, process
from cardfold.players.faults import Supervised
from tests.arena.conftest import GOOFSPIEL, games_in, lines, printed, simulate
from tests.helpers import cardfold
from tests.servers import CARDFOLD, is_alive, until

pytestmark = pytest.mark.slow
ONCE = "if (view['deal'], view['turn']) == (1, 3): "
FAULTS = [
    ("bot", "1 / 0", "ZeroDivisionError"),
    ("bot", "raise KeyError('x' * 10**6)", "KeyError"),
    ("bot", "sys.exit(2)", "SystemExit"),
    ("bot", "os._exit(2)", "exited with status 2"),
    ("bot", "os.kill(os.getpid(), 9)", "killed by signal 9"),
    ("bot", "os.fork() and os._exit(2); time.sleep(99)", "exited with status 2"),
    ("bot", "return {'type': 'bid', 'card': 1}", "bid the 1 already"),
    ("bot", "return {(1, 2): object()}", "illegal move"),
    ("bot", "[print('spam' * 9999) for _ in iter(int, 1)]", "floods its output"),
    ("program", "sys.exit('my last words')", "exited with status 1"),
    ("program", "print('thinking', flush=True); continue", '"thinking", which is no move'),
    ("program", "os.write(1, b'\\xff\\x1b[2J\\n'); continue", '\\u001b[2J", which is no move'),
    ("program", "print('{}', flush=True)", "belongs on standard error"),
    ("program", "view['legal_moves'][0]['card'] = 1", 'illegal move, {"type": "bid", "card": 1}'),
    ("program", "os.write(1, b'{}\\n{}\\n'); continue", "floods its output"),
    ("program", "[print(end='x') for _ in iter(int, 1)]", "floods its output"),
    ("program", "os.close(1); time.sleep(99)", "closed its output"),
]


@pytest.mark.parametrize(("kind", "fault", "cause"), FAULTS)
def test_a_fault_ends_the_run_or_costs_one_move(request, tmp_path, kind, fault, cause):
    name = request.getfixturevalue(kind)(ONCE + fault)
    ran = simulate(f"random,{name}", "--records", "records")
    assert (ran.exit_code, games_in(json.loads(ran.stdout))) == (1, 1)
    assert f"In deal 1 of seed 's', at seat 1, {name} " in ran.stderr and cause in ran.stderr
    assert len(ran.stderr) < 2 * channel.SHOWN_BYTES

    ran = simulate(f"random,{name}", "--records", "records", "--on-fault", "random")
    assert games_in(printed(ran)) == 3 and cause in ran.stderr
    assert ran.stderr.endswith(f"{name} had 1 fault.\n")
    _, faulty, last = ([m["card"] for m in r["moves"][1::2]] for r in lines(tmp_path / "records"))
    assert faulty[3:] == sorted(faulty[3:]) and last == sorted(last)  # it is playing again


@pytest.fixture
def spend(tmp_path, monkeypatch):
    """The arena's clock stands still, but for the seconds that a bot spends by this code."""
    (clock := tmp_path / "clock").touch()
    monkeypatch.setattr(channel, "monotonic", lambda: clock.stat().st_size)
    return lambda seconds: f"print(end='.' * {seconds}, file=open('clock', 'a'), flush=True)"


@pytest.mark.parametrize("kind", ["bot", "program"])
def test_a_late_bot_is_started_again_and_start_up_is_free(request, spend, kind):
    hang = f"{ONCE} {spend(6)}; time.sleep(99)"
    name = request.getfixturevalue(kind)(hang, on_import=spend(process.START_SECONDS - 1))
    ran = simulate(f"{name},random", "--move-seconds", 5, "--on-fault", "random")
    assert games_in(printed(ran)) == 3
    assert ran.stderr.splitlines() == [
        f"In deal 1 of seed 's', at seat 0, {name} gave no move within 5 s.",
        f"{name} had 1 fault.",
    ]


@pytest.mark.parametrize("kind", ["bot", "program"])
def test_one_that_never_gets_ready_is_retired_at_once(request, spend, kind):
    name = request.getfixturevalue(kind)(on_import=f"while True: {spend(1)}; time.sleep(0.001)")
    ran = simulate(f"{name},random", "--move-seconds", 1, "--on-fault", "random")
    assert games_in(printed(ran)) == 3
    assert "cannot start" in ran.stderr and "had 1 fault, and was retired" in ran.stderr


def test_without_a_limit_a_long_move_is_named(bot, spend, monkeypatch):
    monkeypatch.setattr(
        Supervised, "_warn", lambda self, what: Path("told").write_text(self._told(what))
    )
    wait = "[time.sleep(0.01) for _ in iter(lambda: os.path.exists('told'), True)]"
    ran = simulate(f"{bot(f'{ONCE} {spend(11)}; {wait}')},random")
    assert games_in(printed(ran)) == 3
    assert Path("told").read_text().startswith("In deal 1 of seed 's', at seat 0, bot.py has taken")


def test_bots_that_share_a_core_get_more_time(bot, monkeypatch):
    monkeypatch.setattr("cardfold.simulation.runner.CORES", 1)
    ran = simulate(f"{bot('time.sleep(99)')},random", "--move-seconds", 0.1, "--jobs", 2)
    assert "gave no move within 0.2 s" in ran.stderr


def test_a_program_that_answers_without_reading_cannot_block_us(write):
    script = """while :; do echo '{"type": "bid", "card": 99}'; done"""
    ran = simulate(f"exec:sh {write('deaf.sh', script)},random", "--on-fault", "random", games=20)
    assert games_in(printed(ran)) == 20 and "was retired" in ran.stderr


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("fault", "a_game"), [("1 / 0", 13), ("os._exit(1)", 2)])
def test_one_that_fails_game_after_game_is_retired(bot, fault, a_game, jobs):
    ran = simulate(f"{bot(fault)},random", "--on-fault", "random", "--jobs", jobs, games=200)
    chance = printed(simulate("random,random", games=200))
    assert printed(ran)["seats"][0]["score"] == chance["seats"][0]["score"]
    assert ran.stderr.count("In deal") == 3 and ran.stderr.count("bot.py is retired in deal") == 1
    assert jobs > 1 or f"had {5 * a_game} faults, and was retired" in ran.stderr


def test_one_that_fails_now_and_then_is_not(bot):
    name = bot("if view['deal'] % 5 and view['turn'] == 1: 1 / 0")
    assert simulate(f"{name},random", "--on-fault", "random", games=20).stderr.endswith(
        "bot.py had 16 faults.\n"
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_files_have_every_deal_before_a_fault(tmp_path, bot, jobs):
    name = bot("if view['deal'] == 150: 1 / 0")
    files = ("--records", "records", "--csv", "csv", "--decisions", "decisions")
    ran = simulate(f"{name},random", *files, "--jobs", jobs, games=1000)
    assert (ran.exit_code, json.loads(ran.stdout)) == (
        1,
        printed(simulate(f"{name},random", games=150)),
    )
    assert [record["deal"] for record in lines(tmp_path / "records")] == list(range(150))
    assert len((tmp_path / "csv").read_text().splitlines()) == 151
    assert len(lines(tmp_path / "decisions")) == 150 * 26


def test_a_full_disk_still_gives_its_cause():
    ran = simulate("random,random", "--records", "/dev/full")
    assert (ran.exit_code, "No space left" in ran.stderr) == (1, True)


def test_an_error_in_a_game_of_ones_own_keeps_the_deals_before_it(write):
    source = f"""\
        import runpy
        class Broken(runpy.run_path({GOOFSPIEL!r})["Goofspiel"]):
            def deal(self, setup):
                return 1 / (7 - setup.deal) and super().deal(setup)
        GAME = Broken()
        """
    flags = ("--players", 2, "--jobs", 2, "--json")
    ran = cardfold("simulate", write("broken.py", source), *flags)
    assert (ran.exit_code, games_in(json.loads(ran.stdout))) == (1, 7)
    assert "ZeroDivisionError" in ran.stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_deals_so_far_and_no_process(tmp_path, bot, ending, jobs):
    name = bot(
        on_import="import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)",
        first="if view['deal'] == 150: os.system('touch stuck; sleep 99')",
    )
    flags = f"--players {name},random --games 151 --json --records records --jobs {jobs}".split()
    with subprocess.Popen([CARDFOLD, "simulate", GOOFSPIEL, *flags], stdout=subprocess.PIPE) as run:
        try:
            until((tmp_path / "stuck").exists)
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.send_signal(ending)
        summary = run.stdout.read()
    until(lambda: not any(map(is_alive, family)), 10)
    assert len(family) >= 3
    if ending != signal.SIGKILL:
        deals = [record["deal"] for record in lines(tmp_path / "records")]
        assert (run.returncode, deals) == (128 + ending, list(range(games_in(json.loads(summary)))))
        assert len(deals) == 150 or jobs != "1"  # the other core may be behind
