"""Contests with real processes: the client, `cardfold enter`, and the manual's page."""

import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Barrier, get_ident

import pytest

import cardfold
from tests.client import Api
from tests.contests.helpers import SHORT, Contest, Player
from tests.helpers import ROOT
from tests.helpers import cardfold as command
from tests.servers import CARDFOLD, Process, Web, environment, program, until, worker

pytestmark = pytest.mark.slow
FIRST = "def choose(view, rng): return view['legal_moves'][0]"


def entering(folder, url, contest, bot, name, *flags):
    words = [CARDFOLD, "enter", f"{url}/#/contest/{contest.id}", bot, "--code", contest.code]
    return Process([*words, "--name", name, *flags], folder / f"{name}.log")


def test_the_client_in_three_lines_and_its_table_from_the_records(service):
    client = cardfold.Client(service.url)
    contest = client.create_contest("Cup", **SHORT, games=40, house=["greedy", "random"])

    def take_part(name):
        player, threads = client.register(name), set()
        player.enter(contest.id, contest.entry_code)
        contest.start()
        player.play(lambda view, rng: threads.add(get_ident()) or rng.choice(view["legal_moves"]))
        return threads == {get_ident()} and contest.view()["status"]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(take_part, "ABC")) == ["finished"] * 3
    table, again = contest.view()["table"], contest.recompute()
    for name in ("name", "rating", "ci95", "games", "win_rate"):
        assert [row[name] for row in table] == [row[name] for row in again]


def test_a_turn_does_not_wait_out_its_time_behind_the_clients_other_games(service):
    client, all_thinking = cardfold.Client(service.url), Barrier(2)
    contest = client.create_contest(
        "Cup", "twelve_days", 3, games=2, house=["random"], move_seconds=8
    )

    def choose(view, rng):
        if view["turn"] == 1:
            all_thinking.wait(30)
        return view["legal_moves"][0]

    (player := client.register("Ann")).enter(contest.id, contest.entry_code)
    contest.start()
    player.play(choose)
    assert [row["faults"] for row in contest.view()["table"]] == [0, 0]


@pytest.mark.parametrize("bot", ["bot.py", f"exec:{sys.executable} bot.py"])
def test_no_process_of_a_bot_starts_while_a_clock_runs(live, tmp_path, bot):
    reads = "for line in sys.stdin: print(json.dumps(choose(json.loads(line)['view'], 0)), flush=1)"
    lines = ("import json, sys", "open('starts', 'a').write('x')", FIRST)
    (tmp_path / "bot.py").write_text("\n".join([*lines, reads * bot.startswith("exec")]))
    cup = Contest(live, games=9, house=["random"])
    with entering(tmp_path, live.target, cup, bot, "Ann", "--at-once", "3") as entered:
        until(lambda: cup.view()["entrants"])
        assert (tmp_path / "starts").read_text() == "xxx"
        cup.post("start")
        assert entered.child.wait(60) == 0
    assert (tmp_path / "starts").read_text() == "xxx" and cup.rows()["Ann"]["faults"] == 0


def test_a_key_can_be_given_and_the_players_other_contests_are_left_alone(live, tmp_path):
    practice, cup = Contest(live, house=["random"]), Contest(live, games=2, house=["random"])
    (ann,) = practice.with_entrants(1)
    until(lambda: not practice.rows()[ann.name]["present"])
    practice.post("start"), cup.post("start")
    with entering(tmp_path, live.target, cup, "random", "Ann", "--key", ann.key) as entered:
        assert entered.child.wait(60) == 0
    assert (cup.rows()["Ann"]["player"], practice.post("close").ok["status"]) == (
        ann.id,
        "finished",
    )
    assert ann.key in (tmp_path / ".cardfold-keys.json").read_text()


def test_bots_of_each_kind_enter_outlast_a_restart_and_come_back_as_themselves(
    tmp_path, redis_url, compiled
):
    (tmp_path / "bot.py").write_text(FIRST)
    bots = {
        "py": "bot.py",
        "js": f"exec:{program('node')} {ROOT}/examples/mybot.js",
        "in": "greedy",
    }
    with Web(tmp_path, redis_url) as web, worker(tmp_path, redis_url, "bots"), ExitStack() as stack:
        cup = Contest(Api(web.url), game="twelve_days", options={}, house=["random"])
        entered = {
            n: stack.enter_context(entering(tmp_path, web.url, cup, b, n)) for n, b in bots.items()
        }
        until(lambda: cup.view()["entrants"] == 3)
        cup.post("start")
        until(lambda: cup.view()["games_done"] > 2)
        web.kill()
        entered["py"].kill()
        web.start()
        done = until(lambda: cup.view()["games_done"])
        entered["py"].start()
        until(lambda: cup.view()["games_done"] > done + 8, 60)
        cup.post("close")
        assert [one.child.wait(60) for one in entered.values()] == [0] * 3
        assert (cup.view()["entrants"], cup.rows()["js"]["faults"]) == (3, 0)
    assert re.search(r'has ended. "py" is in place \d of 4', entered["py"].log.read_text())
    assert (tmp_path / ".cardfold-keys.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("source", "change", "told"),
    [
        ("def choose(:", {}, "SyntaxError"),
        (FIRST, {"--code": "X"}, "entry_code"),
        (FIRST, {"--name": "RANDOM"}, "already"),
    ],
)
def test_what_keeps_a_bot_out_is_told(live, tmp_path, monkeypatch, source, change, told):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    (tmp_path / "bot.py").write_text(source)
    cup = Contest(live, house=["random"])
    flags = [
        word for pair in ({"--code": cup.code, "--name": "Ann"} | change).items() for word in pair
    ]
    ran = command("enter", live.target + cup.path, "bot.py", *flags)
    assert (ran.exit_code, told in ran.stderr, cup.view()["entrants"]) == (1, True, 0)


def test_a_bot_that_keeps_failing_leaves_its_moves_to_the_clock_and_then_leaves(live, tmp_path):
    (tmp_path / "bot.py").write_text("def choose(view, rng): return view['nothing']")
    cup = Contest(
        live, game="twelve_days", options={}, house=["random"], move_seconds=1, bank_seconds=5
    )
    cup.post("start")
    with entering(tmp_path, live.target, cup, "bot.py", "Ann") as entered:
        assert entered.child.wait(60) == 1
    assert "KeyError" in entered.log.read_text() and "faults in a row" in entered.log.read_text()
    cup.post("close")


def test_one_who_waits_is_present_and_one_whose_connection_ends_is_soon_not(live):
    cup = Contest(live)
    (ann,), witness = cup.with_entrants(1), Player(live, "Witness")
    cup.enter(witness)
    with socket.create_connection(("127.0.0.1", int(live.target.rpartition(":")[2]))) as link:
        head = f"Host: x\r\nAuthorization: Bearer {ann.key}\r\n\r\n"
        link.sendall(f"GET /v1/me/turns?wait=30 HTTP/1.1\r\n{head}".encode())
        until(lambda: not cup.rows()["Witness"]["present"])
        assert cup.rows()["Team 0"]["present"]
    until(lambda: not cup.rows()["Team 0"]["present"], 18)  # before its wait would have ended


def test_the_manuals_contest(service, tmp_path):
    program("curl"), program("jq")
    shutil.copytree(
        ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("typescript")
    )
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/contests.md").read_text(), re.DOTALL)
    script = "".join(blocks).replace("http://127.0.0.1:8000", service.url)
    settings = environment()
    settings["PATH"] = f"{Path(CARDFOLD).parent}:{settings['PATH']}"
    printed = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=settings, text=True, timeout=200
    )
    table = [line.split("\t") for line in printed.splitlines() if "\t" in line]
    assert sorted(row[0] for row in table) == ["Ada", "Grace", "greedy", "random"]
    ratings, games, faults = ([int(row[column]) for row in table] for column in (1, 2, 3))
    assert ratings == sorted(ratings, reverse=True) and ratings[0] > 0 > ratings[-1]
    assert (sum(games), min(games) > 20, faults) == (120, True, [0] * 4)
    assert printed.count("The contest has ended.") == 2
