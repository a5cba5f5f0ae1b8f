"""A worker goes on with its sweeps, whatever one game or a full Redis does to them."""

import json

import pytest
from redis import Redis

from service import keys
from tests.servers import RedisServer, until, worker

pytestmark = pytest.mark.slow
AT_ONCE = {"CARDFOLD_KEEP_FINISHED_DAYS": 1e-8}


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "redis") as started:
        yield started


def finished(api):
    return api.create("war", 2, seed=1, options={"max_rounds": 1}).play()


def test_damaged_games_stop_neither_retention_nor_the_heartbeat(server, tmp_path, api_with):
    api, redis = api_with(redis_url=server.url), Redis(port=server.port)
    damaged, lost, sound = (finished(api) for _ in range(3))
    stuck = api.create(players=["human", "random", "random"])
    for game in (damaged, stuck):
        redis.xadd(keys.game(game.id, "events"), {"format": 1, "event": "{"}, id="0-*")
    redis.delete(keys.game(lost.id, "events"))
    with worker(tmp_path, server.url, "bots", **AT_ONCE) as bots:
        until(lambda: not redis.keys("*packed"))
        until(lambda: api.get("/health").ok["workers"]["bots"])
        until(lambda: redis.hget(keys.key(stuck.id[0], "attempts"), stuck.id))
        until(lambda: f"Game {stuck.id} is damaged" in bots.log.read_text())
    assert [game.get().status for game in (damaged, sound, stuck)] == [404, 404, 500]
    assert all(f"Game {game.id} is damaged" in bots.log.read_text() for game in (damaged, stuck))


def test_a_full_redis_stops_neither_retention_nor_the_heartbeat(server, tmp_path, api_with):
    api, redis = api_with(redis_url=server.url), Redis(port=server.port)
    old, due = finished(api), api.create(players=["human", "random", "random"])
    redis.zadd(keys.key(due.id[0], "due"), {due.id: 1})
    redis.config_set("maxmemory", 1)
    with worker(tmp_path, server.url, "bots", **AT_ONCE):
        until(lambda: old.get().status == 404)
        until(lambda: api.get("/health").ok["workers"]["bots"])
        redis.config_set("maxmemory", 0)
        until(lambda: due.view()["to_move"] == [0])


def test_a_worker_that_goes_on_does_not_say_that_it_quits(server, tmp_path, api_with):
    api, redis = api_with(redis_url=server.url), Redis(port=server.port)
    with worker(tmp_path, server.url, "bots", CARDFOLD_APIKEY="misspelt") as bots:
        until(lambda: redis.exists("rq:workers"))
        redis.config_set("maxmemory", 1)
        until(lambda: "Cannot take jobs" in bots.log.read_text())
        redis.config_set("maxmemory", 0)
        assert api.create("war", ["random"] * 2, options={"max_rounds": 1}).play().view()["result"]
    lines = list(map(json.loads, bots.log.read_text().splitlines()))
    assert {line["level"] for line in lines} == {"warning"}, lines
    assert "CARDFOLD_APIKEY is no setting" in lines[0]["message"]
