"""Following the feed from Python, and the example that keeps a table of it."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import cardfold
from service import keys
from service.store.feed import CHANNELS
from tests.helpers import ROOT
from tests.servers import Process, Web, environment, until
from tests.store.finished import KEY, copy, finish

PROJECTION = [sys.executable, ROOT / "examples/projection.py"]


@pytest.fixture
def url(tmp_path, redis_url):
    with Web(tmp_path, redis_url, CARDFOLD_OPERATOR_KEY=KEY) as web:
        yield web.url


def ids_in(pages):
    return [game["id"] for page in pages for game in page["games"]]


def rows(file, query="SELECT id, problem FROM results"):
    with closing(sqlite3.connect(file, timeout=20)) as database:
        has_table = database.execute("SELECT * FROM sqlite_master WHERE name = 'feed'").fetchone()
        return database.execute(query).fetchall() if has_table else []


def test_the_client_pages_resumes_and_waits(url, api, store):
    server = cardfold.Client(url, api_key="for other routes", operator_key=KEY)
    (start,) = server.feed(wait=None, limit=None)
    game = finish(api)
    ids = [game.id, *(copy(store, game) for _ in range(4))]
    pages = list(server.feed(start["next"], limit=2, events=True))
    assert (ids_in(pages), len(pages)) == (ids, 3)
    assert pages[0]["games"][0]["events"] == game.events()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(next, server.feed(pages[-1]["next"], wait=40))
        until(lambda: store.redis.pubsub_numsub(CHANNELS[-1])[0][1])
        assert [copy(store, game)] == ids_in([waiting.result(20)])
    with pytest.raises(cardfold.InvalidInput, match="after"):
        next(server.feed(""))
    assert ids_in(cardfold.Client(url, api_key=KEY).feed())[:5] == ids
    with pytest.raises(cardfold.Problem, match="operator's key"):
        next(cardfold.Client(url).feed())


@pytest.mark.slow
def test_the_projection_survives_kills_damage_and_lost_history(url, api, store, tmp_path):
    file, game, damaged = tmp_path / "results.sqlite", finish(api), finish(api)
    store.redis.xdel(keys.game(damaged.id, "events"), "0-2")
    wanted = {game.id: None, damaged.id: "damaged"}
    for _ in range(4):
        wanted |= dict.fromkeys(copy(store, game) for _ in range(250))
        had = len(rows(file))
        with Process([*PROJECTION, url, file], tmp_path / "log", CARDFOLD_OPERATOR_KEY=KEY):
            until(lambda had=had: len(rows(file)) > had)

    def catch_up():
        settings = environment(CARDFOLD_OPERATOR_KEY=KEY)
        subprocess.run([*PROJECTION, url, file, "--once"], env=settings, check=True, timeout=60)
        return dict(rows(file))

    assert catch_up() == wanted
    outcome = game.view()["result"]["outcome"]
    assert set(rows(file, "SELECT game, outcome FROM results")) == {("war", outcome), (None, None)}
    store.redis.flushall()
    later = finish(api)
    assert catch_up() == dict.fromkeys(wanted, "stale_cursor") | {later.id: None}


@pytest.mark.slow
def test_the_projection_stops_quietly_at_ctrl_c(url, api, tmp_path):
    file, game = tmp_path / "results.sqlite", finish(api)
    command = ["env", "--default-signal=INT", *PROJECTION, url, file]  # a shell's & ignores it
    with Process(command, tmp_path / "log", CARDFOLD_OPERATOR_KEY=KEY) as following:
        until(lambda: rows(file) == [(game.id, None)])
        following.child.send_signal(signal.SIGINT)
        assert (following.child.wait(30), following.log.read_text()) == (130, "")
