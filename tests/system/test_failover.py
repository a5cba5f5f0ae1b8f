"""The primary moves, and no server is killed."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count

import pytest
from redis import Redis

from service import keys
from tests.chaos.failovers import Replicated
from tests.chaos.link import Link
from tests.client import Api
from tests.cluster import Cluster
from tests.replicas import following, replicated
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
    shards, redis = api.target.extensions["cardfold"].store.shards, Redis(port=old.port)
    # The loss of either would send the write itself to the new server, and rightly so.
    in_use = [shards.send(("CLIENT", "ID"), confirmed) for confirmed in (False, True)]
    its_replica.child.send_signal(signal.SIGSTOP)
    link.target = new.port  # whose own replica would confirm anything
    for client in redis.client_list("normal"):
        if int(client["id"]) not in (*in_use, redis.client_id()):
            redis.client_kill_filter(_id=client["id"])
    for _ in range(2):  # the second time as a repeat
        api.post("/v1/games", WAR, key=KEY).refused(503, "storage_unavailable")
    assert len(redis.keys("*:events")) == 2


def test_a_repeat_is_not_acknowledged_if_its_first_try_was_lost(pair, api_with, monkeypatch):
    primary, _ = pair()
    api = api_with(redis_url=primary.url, wait_replicas=1)
    store, game = api.target.extensions["cardfold"].store, api.create()
    move, confirm = partial(game.post, "/moves", game.legal(0), 0, key=KEY), store.receipts.confirm
    assert move().ok == move().ok
    monkeypatch.setattr(
        store.receipts, "confirm", lambda *seen: (store.redis.flushall(), confirm(*seen))
    )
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


def created(api):
    """The key of a new game, if it is acknowledged."""
    reply = api.post("/v1/games", WAR)
    return keys.game(reply.json["id"], "events") if reply.status == 201 else None


@pytest.mark.slow
def test_writes_leave_the_old_primary_as_soon_as_sentinel_names_the_new(stack, tmp_path, api_with):
    redis = Replicated(stack, tmp_path)
    api, old = api_with(redis_url=redis.url, wait_replicas=0), redis.primary
    api.create()
    # One replica never follows the new primary, so the failover drags on.
    laggard, heir = (Redis(port=link.target) for link in redis.replicas)
    laggard.config_set("replica-priority", 0)
    until(lambda: 0 in [r["slave-priority"] for r in redis.sentinels[0].sentinel_slaves("cards")])
    laggard.execute_command("ACL SETUSER", "default", "-replicaof", "-slaveof")
    redis.sentinels[0].sentinel_set("cards", "failover-timeout", 600_000)
    redis.sentinels[0].execute_command("SENTINEL FAILOVER", "cards")
    until(lambda: heir.info()["role"] == "master")
    until(lambda: heir.exists(created(api) or "none"))
    assert redis.primary is old and Redis(port=old.target).info()["role"] == "master"


@pytest.mark.slow
@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_the_service_goes_on_when_replicas_die_and_waits_again_for_their_return(
    stack, tmp_path, api_with, end
):
    redis = Replicated(stack, tmp_path)
    api, servers = api_with(redis_url=redis.url), [link.server for link in redis.replicas]
    api.create()
    for server in servers:
        server.child.send_signal(end)
        until(lambda: created(api))
    for server in servers:
        server.kill()
        server.start()
    redis.settle()
    replicas = api.target.extensions["cardfold"].store.shards.servers()[0].replicas
    until(lambda: replicas.wanted == 2)
    servers[0].child.send_signal(signal.SIGSTOP)
    assert not created(api)


@pytest.mark.slow
def test_a_sentinel_that_is_cut_off_with_the_primary_is_not_believed(
    stack, tmp_path, api_with, monkeypatch
):
    monkeypatch.setattr("service.store.replication.DOWN_SECONDS", 1.5)
    redis = Replicated(stack, tmp_path)
    api, (ours, *others) = api_with(redis_url=redis.url), redis.sentinels
    api.create()
    for pid in [one.info()["process_id"] for one in others]:
        os.kill(pid, signal.SIGSTOP)
    for link in redis.replicas:
        link.server.child.send_signal(signal.SIGSTOP)
    until(lambda: all(one["is_sdown"] for one in ours.sentinel_slaves("cards")))
    for _ in range(2):  # the second as a process that starts now
        give_up_at = time.monotonic() + 4
        while time.monotonic() < give_up_at:
            assert not created(api)
        api = api_with(redis_url=redis.url)


@pytest.mark.slow
def test_a_clusters_writes_wait_for_the_replica_until_it_is_called_failed(
    stack, tmp_path, api_with
):
    cluster = Cluster(stack, tmp_path, has_replicas=True, node_timeout=3_000)
    api = api_with(redis_url=cluster.url, queue_url=cluster.queue.url)
    store = api.target.extensions["cardfold"].store
    until(lambda: [server.replicas.wanted for server in store.shards.servers()] == [1] * 3)
    for node in set(cluster.nodes) - set(cluster.primaries()):
        node.child.send_signal(signal.SIGSTOP)
    assert not created(api)
    until(lambda: all(created(api) for _ in range(20)))


def test_without_a_witness_a_replica_that_leaves_is_waited_for_a_while(pair, api_with, monkeypatch):
    monkeypatch.setattr("service.store.replication.REPLICA_PATIENCE_MS", 50)
    monkeypatch.setattr("service.store.replication.UNWITNESSED_DOWN_SECONDS", 10**6)
    primary, replica = pair()
    api = api_with(redis_url=primary.url)
    until(lambda: created(api))
    Redis(port=replica.port).replicaof("no", "one")
    assert not created(api)
    monkeypatch.setattr("service.store.replication.UNWITNESSED_DOWN_SECONDS", 0)
    until(lambda: created(api))


def test_a_new_replicas_first_copy_stops_no_write(stack, tmp_path, api_with):
    primary = stack.enter_context(RedisServer(tmp_path / "a", "--repl-diskless-sync-delay", 600))
    stack.enter_context(RedisServer(tmp_path / "b", *following(primary.port)))
    until(lambda: Redis(port=primary.port).info()["connected_slaves"])
    assert created(api_with(redis_url=primary.url))


def test_an_event_source_is_told_to_come_back_during_an_outage(tmp_path, api_with):
    with RedisServer(tmp_path) as redis:
        game = api_with(redis_url=redis.url).create()
        event_source = {"Accept": "text/event-stream"}
        game.api.get(f"/v1/games/{'0' * 32}/stream", headers=event_source).refused(404, "not_found")
    reply = game.get("/stream", headers=event_source)
    assert (reply.status, reply.headers["Content-Type"]) == (200, "text/event-stream")
    assert reply.content.startswith(b"retry: 1000\n") and b"data:" not in reply.content
    game.get("/stream").refused(503, "storage_unavailable")
