"""Everything works on a Redis Cluster, and a shard's trouble is its own."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from service import keys
from service.clock import now
from service.games import schedule
from service.games.uptime import OUTAGE_MS
from service.settings import Settings
from service.storage import Store
from service.store.listing import all_ids
from tests.analysis.records import ending_soon
from tests.client import Game
from tests.cluster import Cluster
from tests.helpers import cardfold, run_bots
from tests.servers import certified, until
from tests.store.finished import KEY, copy, expire_all, finish, follow, pack_all, page
from tests.system.helpers import ACL
from workers import chunks

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path_factory.mktemp("cluster"))


@pytest.fixture
def cluster(running):
    """Empty, and to be used with the manual's ACL."""
    running.settle()
    for node in running.nodes:
        node.redis.flushall()
        node.redis.execute_command("ACL SETUSER", "cardfold", "reset", "on", ">pw", *ACL.split())
    return running


@pytest.fixture
def url(cluster):
    return cluster.url.replace("://", "://cardfold:pw@")


@pytest.fixture
def api(api_with, cluster, url):
    return api_with(redis_url=url, queue_url=cluster.queue.url, operator_key=KEY)


@pytest.fixture
def store(api):
    return api.target.extensions["cardfold"].store


def create_on(api, is_wanted, **body):
    while not is_wanted((game := api.create(**body)).id[0]):
        pass
    return game


def test_games_simulations_the_feed_and_retention(api, store, cluster, compiled):
    store.require_fit()
    game = finish(api)
    ids = [game.id, *(copy(store, game, tag * 32) for tag in keys.TAGS)]
    listed = {api.create(players=["human", "open", "open"], listed=True).id for _ in range(9)}
    assert {view["id"] for view in api.get("/v1/games").ok["games"]} == listed
    simulation = api.post("/v1/simulations", {"game": "war", "players": 2, "games": 1}).ok
    chunks.play_chunk(store)
    assert api.get(f"/v1/simulations/{simulation['id']}").ok["status"] == "finished"
    assert "cardfold_moves_total 34.0" in api.get("/metrics").content.decode()

    before = page(api, events="true").ok
    pack_all(store)
    assert page(api, events="true").ok == before and follow(api, limit=5)[0] == ids
    assert all(node.redis.keys("*:packed") for node in cluster.nodes)
    expire_all(store)
    assert follow(api)[0] == store.runs["simulations"].ended(now()) == []
    assert set(all_ids(store.shards, "game")) == listed


def test_analyses(api, store, compiled):
    game = api.create(**ending_soon())
    path = api.post("/v1/analyses", {"game_id": game.id}, key="k" * 16).headers["Location"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.get, f"{path}?wait=30")
        chunks.play_chunk(store)
    assert len(waiting.result().ok["moves"]) == 2
    assert "cardfold_moves_analysed_total 2.0" in api.get("/metrics").content.decode()
    expire_all(store)
    assert api.get(path).status == 404


def test_health_speaks_for_every_shard(api, cluster):
    assert api.get("/health").ok["durable"]
    for redis in (node.redis for node in cluster.nodes):
        redis.config_set("maxmemory", 1, "appendfsync", "no")
        health = api.get("/health").ok
        redis.config_set("maxmemory", 0, "appendfsync", "always")
        assert (health["status"], health["durable"]) == ("storage_full", False)


def test_the_way_from_one_redis_to_a_cluster_and_back(api_with, redis_url, api, url):
    old = api_with(operator_key=KEY)
    finished, live = [finish(old) for _ in range(8)], old.create().play(moves=2)
    pack_all(Store(Settings(redis_url)))
    export = cardfold("export", env={"REDIS_URL": redis_url}).stdout
    assert cardfold("import", input=export, env={"REDIS_URL": url}).exit_code == 0
    assert cardfold("export", env={"REDIS_URL": url}).stdout == export
    assert "9 games verified" in cardfold("verify", env={"REDIS_URL": url}).stdout
    page(api, follow(old)[1]).refused(409, "stale_cursor")
    assert sorted(follow(api)[0]) == sorted(game.id for game in finished)
    assert Game(api, live.created).play(moves=2).view()["seq"] > live.view()["seq"]


def test_waits_follow_a_slot_that_moves(api, cluster):
    game = api.create("war", 2, seed=1, options={"max_rounds": 1})
    channels = [keys.game(game.id, "events"), keys.key(game.id[0], "feed")]

    def is_heard():
        counts = cluster.primary_of(game.id[0]).redis.pubsub_shardnumsub(*channels)
        return all(count for _, count in counts)

    with ThreadPoolExecutor() as pool:
        waits = [pool.submit(game.get, "?wait=30"), pool.submit(page, api, wait=30)]
        stream = pool.submit(game.get, "/stream")
        until(is_heard)
        cluster.move(game.id[0])
        until(is_heard)
        game.play()
        view, fed = (wait.result(20).ok for wait in waits)
        assert view["result"] and fed["games"][0]["id"] == game.id
        assert stream.result(20).content.count(b"data: ") == view["seq"]


def test_a_slot_that_is_half_moved_gives_no_wrong_answer_and_holds_up_no_other(
    api, store, cluster, url, monkeypatch
):
    monkeypatch.setattr("service.store.cluster.PATIENCE_SECONDS", 0.2)
    game = finish(api)
    moving = [copy(store, game, f"0{n:031x}") for n in range(6)]
    cursor = page(api, limit=1).ok["next"]
    create_on(api, "0".__eq__, players=["random"] * 3)
    other = create_on(api, "0".__ne__, players=["random"] * 3)

    def midway():
        for game_id in moving:
            api.get(f"/v1/games/{game_id}").refused(503, "storage_unavailable")
        page(api, cursor).refused(503, "storage_unavailable")
        assert cardfold("export", env={"REDIS_URL": url}).exit_code != 0
        claims = schedule.claim(store.scripts, "background", keys.TAGS, now() + 60_000, 9)
        assert other.id in {claim.game_id for claim in claims} and api.get("/health").ok

    cluster.move("0", midway, first=[keys.game(moving[-1], "events")])
    assert follow(api, cursor)[0] == moving


def test_an_export_misses_no_game_that_moves_during_its_scan(api, store, cluster, monkeypatch):
    game = finish(api)
    ids = {game.id, *(copy(store, game, tag * 32) for tag in keys.TAGS)}
    scanned = []

    def spy(server):
        scan = server.redis.scan_iter

        def scan_iter(*arguments):
            yield from scan(*arguments)
            scanned.append(server)
            if len(scanned) == 1:  # every tag moves on, and some to where the scan has been
                for tag in keys.TAGS:
                    cluster.move(tag)

        monkeypatch.setattr(server.redis, "scan_iter", scan_iter)

    for server in store.shards.servers():
        spy(server)
    assert set(all_ids(store.shards, "game")) == ids


def test_a_frozen_primary_stops_only_its_own_games_and_their_clocks(api, store, cluster):
    victim = cluster.primary_of(keys.SERVICE)
    tags = [tag for tag in keys.TAGS if cluster.primary_of(tag) is victim]
    body = {"players": ["human", "random", "random"], "move_seconds": 1_000}
    stuck = create_on(api, tags.__contains__, **body)
    other = create_on(api, lambda tag: tag not in tags, **body)
    stuck.view()
    victim.child.send_signal(signal.SIGSTOP)
    try:
        stuck.get().refused(503, "storage_unavailable")
        health, name = api.get("/health").ok, f"127.0.0.1:{victim.port}"
        assert (health["status"], health["shards_down"]) == ("degraded", [name])
        metrics = api.get("/metrics").content.decode()
        assert f'cardfold_shard_up{{shard="{name}"}} 0.0' in metrics
        assert metrics.count("cardfold_shard_up{") == 3 and "cardfold_moves_total" not in metrics
        assert other.id in store.indexes.until("due", "+inf")
        run_bots(store, other.play(moves=1))
        assert other.view()["turn"] == 2
    finally:
        victim.child.send_signal(signal.SIGCONT)
    until(lambda: stuck.get().status == 200)
    until(lambda: store.uptime.resumed_at(stuck.id) > now() - 5 * OUTAGE_MS)


def test_simulations_go_on_without_the_shard_of_analyses(api, store, cluster, compiled):
    while (victim := cluster.primary_of(keys.ANALYSES)) in map(
        cluster.primary_of, (keys.SERVICE, keys.SIMULATIONS)
    ):
        cluster.move(keys.ANALYSES)
    simulation = api.post("/v1/simulations", {"game": "war", "players": 2, "games": 1}).ok
    victim.child.send_signal(signal.SIGSTOP)
    try:
        chunks.play_chunk(store)
    finally:
        victim.child.send_signal(signal.SIGCONT)
    assert api.get(f"/v1/simulations/{simulation['id']}").ok["status"] == "finished"


def test_tls_to_every_shard_from_one_address(tmp_path, api_with):
    ca, tls = certified(tmp_path)
    with ExitStack() as stack:
        cluster = Cluster(stack, tmp_path, tls=tls)
        url = f"rediss+cluster://127.0.0.1:{cluster.nodes[0].tls_port}?ssl_ca_certs={ca}"
        api = api_with(redis_url=url, queue_url=cluster.queue.url, operator_key=KEY)
        game, store = finish(api), api.target.extensions["cardfold"].store
        ids = {game.id, *(copy(store, game, tag * 32) for tag in keys.TAGS)}
        assert set(follow(api)[0]) == ids
        for node in cluster.nodes:
            ports = [int(client["laddr"].split(":")[1]) for client in node.redis.client_list()]
            assert node.tls_port in ports and ports.count(node.port) == 1  # which is asking
