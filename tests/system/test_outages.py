"""No player loses their time to an outage, whichever part of the service it was."""

import time
from contextlib import ExitStack
from datetime import datetime

import pytest
from redis import Redis

from service import keys
from service.clock import now
from service.games.uptime import OUTAGE_MS
from tests.client import Api, Game
from tests.helpers import cardfold
from tests.servers import RedisServer, Web, until, worker

pytestmark = pytest.mark.slow
CLOCK = 3


def moment(text):
    return round(datetime.fromisoformat(text).timestamp() * 1000)


@pytest.mark.parametrize("down", ["web", "bots", "redis", "web bots"])
def test_players_get_their_time_again(tmp_path, down):
    with ExitStack() as stack:
        durable = ("--appendonly", "yes", "--appendfsync", "always")
        redis = stack.enter_context(RedisServer(tmp_path / "redis", *durable))
        bots = stack.enter_context(worker(tmp_path, redis.url, "bots"))
        web = stack.enter_context(Web(tmp_path, redis.url, CARDFOLD_ABSENT_SECONDS=CLOCK))
        parts = [{"web": web, "bots": bots, "redis": redis}[name] for name in down.split()]
        until(lambda: web.health()["workers"]["bots"])
        api = Api(web.url)
        quick, slow, without = (api.create("war", 2, move_seconds=s) for s in (CLOCK, 61, None))
        for part in parts:
            part.kill()
        time.sleep(CLOCK + OUTAGE_MS / 1000)  # the outage itself
        back_at = now()
        for part in reversed(parts):
            part.start()

        until(lambda: web.health().get("status") == "ok")
        until(lambda: moment(slow.view()["deadline"]) >= back_at + 60_000)
        until(lambda: moment(quick.view()["deadline"]) >= back_at + 1000 * CLOCK)
        assert moment(slow.view()["deadline"]) <= now() + 61_000
        without.post("/autoplay", {"seat": 0, "bot": "random"}, "owner").refused(409, "not_absent")
        shown = quick.view()
        assert shown["turn"] == 1 and moment(shown["deadline"]) >= back_at + 1000 * CLOCK

        first = until(lambda: [event for event in quick.events() if "timed_out" in event])[0]
        assert moment(first["at"]) >= moment(shown["deadline"])
        assert without.post("/autoplay", {"seat": 0, "bot": "random"}, "owner").ok


def test_a_move_to_a_new_store_is_an_outage_too(tmp_path, api, redis_url, monkeypatch):
    monkeypatch.setattr("service.games.commands.now", lambda: now() - 3_600_000)
    old = api.create("war", 2, move_seconds=61)
    export = cardfold("export", env={"REDIS_URL": redis_url}).stdout
    with RedisServer(tmp_path / "redis") as new, worker(tmp_path, new.url, "bots"):
        assert cardfold("import", input=export, env={"REDIS_URL": new.url}).exit_code == 0
        redis, imported_at = Redis(port=new.port), now()
        until(lambda: redis.zscore(keys.key(old.id[0], "due_since"), old.id) > imported_at)
        back_at = now()  # the worker has looked at the clock, and no web process is there
        with Web(tmp_path, new.url) as web:
            game = Game(Api(web.url), old.created)
            until(lambda: moment(game.view()["deadline"]) >= back_at + 60_000)
            assert game.view()["turn"] == 1


def test_an_import_into_a_running_service_is_none(api, redis_url, live, service, monkeypatch):
    monkeypatch.setattr("service.games.commands.now", lambda: now() - 3_600_000)
    old = api.create("war", 2, move_seconds=3_000)
    export = cardfold("export", env={"REDIS_URL": redis_url}).stdout
    where = ("--data-dir", service.log.with_name("data"))
    assert cardfold("import", *where, input=export, env={"REDIS_URL": None}).exit_code == 0
    until(lambda: any("timed_out" in event for event in Game(live, old.created).events()))
