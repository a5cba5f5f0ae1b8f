"""The primary moves, and no server is killed."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count

import pytest
from redis import Redis

from service.store import keys
from tests.chaos.failovers import Replicated
from tests.chaos.link import Link
from tests.client import Api
from tests.replicas import replicated
from tests.servers import RedisServer, Web, until, worker
from tests.store import finished

WAR = {"game": "war", "players": 2}
KEY = "k" * 16


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def pair(stack, tmp_path):
    """Starts a primary and its replica."""
    folders = (tmp_path / str(number) for number in count())
    return lambda: replicated(stack, next(folders))


def test_only_the_server_that_took_a_write_can_confirm_it(stack, pair, api_with):
    (old, its_replica), (new, _) = pair(), pair()
    link = stack.enter_context(Link(old.port))
    api = api_with(redis_url=link.url, wait_replicas=1)
    api.create()
    its_replica.child.send_signal(signal.SIGSTOP)
    link.target = new.port  # whose own replica would confirm anything
    for client in (redis := Redis(port=old.port)).client_list("normal"):
        if client["cmd"] not in ("wait", "evalsha", "eval", "get", "client|list"):
            redis.client_kill_filter(_id=client["id"])
    for _ in range(2):  # the second time as a repeat
        api.post("/v1/games", WAR, key=KEY).refused(503, "storage_unavailable")
    assert len(redis.keys("*:events")) == 2


def test_a_repeat_is_not_acknowledged_if_its_first_try_was_lost(pair, api_with, monkeypatch):
    primary, _ = pair()
    api = api_with(redis_url=primary.url, wait_replicas=1)
    store, game = api.target.extensions["cardfold"].store, api.create()
    move, confirm = partial(game.post, "/moves", game.legal(0), 0, key=KEY), store.confirm
    assert move().ok == move().ok
    monkeypatch.setattr(store, "confirm", lambda *seen: (store.redis.flushall(), confirm(*seen)))
    move().refused(503, "storage_unavailable")


def test_the_feed_shows_nothing_that_the_replica_lacks(pair, api_with):
    primary, replica = pair()
    api = api_with(redis_url=primary.url, wait_replicas=1, operator_key=finished.KEY)
    _, cursor = finished.follow(api)
    replica.child.send_signal(signal.SIGSTOP)
    game = finished.finish(api_with(redis_url=primary.url, wait_replicas=0))
    finished.page(api, cursor).refused(503, "storage_unavailable")
    replica.child.send_signal(signal.SIGCONT)
    until(lambda: finished.page(api, cursor).status == 200)
    assert finished.follow(api, cursor)[0] == [game.id]


def test_reads_do_not_queue_behind_a_write_that_waits(pair, api_with, monkeypatch):
    primary, replica = pair()
    monkeypatch.setattr("service.store.replication.REPLICA_PATIENCE_MS", 3_500)
    game, redis = (
        api_with(redis_url=primary.url, wait_replicas=1).create(),
        Redis(port=primary.port),
    )
    replica.child.send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        move = pool.submit(game.post, "/moves", game.legal(0), 0)
        until(lambda: redis.info()["blocked_clients"])
        assert game.view()["seq"] == 3
        assert redis.info()["blocked_clients"] == 1
        replica.child.send_signal(signal.SIGCONT)
        assert move.result().ok


@pytest.mark.slow
def test_a_primary_that_moves_behind_one_address_is_found_again(stack, pair, tmp_path):
    old, new = pair()
    link = stack.enter_context(Link(old.port))
    stack.enter_context(worker(tmp_path, link.url, "bots"))
    api = Api(stack.enter_context(Web(tmp_path, link.url)).url)
    game = api.create(players=["human", "random", "random"]).play(moves=2)
    until(lambda: Redis(port=new.port).exists(keys.game(game.id, "events")))
    Redis(port=new.port).replicaof("no", "one")
    Redis(port=old.port).replicaof("127.0.0.1", new.port)
    api.get("/health").refused(503, "storage_unavailable")
    link.target = new.port
    assert game.play().view()["result"]
    until(lambda: api.get("/health").ok["workers"]["bots"])


@pytest.mark.slow
def test_writes_leave_the_old_primary_as_soon_as_sentinel_names_the_new(stack, tmp_path, api_with):
    redis = Replicated(stack, tmp_path)
    api, old = api_with(redis_url=redis.url), Redis(port=redis.primary.target)
    api.create()
    redis.fail_over()
    new = Redis(port=redis.primary.target)
    until(lambda: new.exists(keys.game(api.create().id, "events")))
    assert old.info()["role"] == "master"


def test_an_event_source_is_told_to_come_back_during_an_outage(tmp_path, api_with):
    with RedisServer(tmp_path) as redis:
        game = api_with(redis_url=redis.url).create()
        event_source = {"Accept": "text/event-stream"}
        game.api.get(f"/v1/games/{'0' * 32}/stream", headers=event_source).refused(404, "not_found")
    reply = game.get("/stream", headers=event_source)
    assert (reply.status, reply.headers["Content-Type"]) == (200, "text/event-stream")
    assert reply.content.startswith(b"retry: 1000\n") and b"data:" not in reply.content
    game.get("/stream").refused(503, "storage_unavailable")
