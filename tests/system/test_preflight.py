"""A Redis that will not do is refused at the start, with the reason."""

import re
import subprocess
from contextlib import ExitStack

import pytest
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from cardfold.engine.errors import Unusable
from service.settings import Settings, from_environment
from service.storage import Store
from service.store import preflight
from service.store.connection import ClusterUrl, connect
from tests.client import Api
from tests.cluster import cluster_node
from tests.replicas import replicated
from tests.servers import CARDFOLD, RedisServer, Web, environment, free_port, until, worker
from tests.store import finished
from tests.system.helpers import ACL

LASTING = ("--appendonly", "yes")
NO_CONFIG, NO_INFO = (("--rename-command", name, "") for name in ("CONFIG", "INFO"))


@pytest.fixture
def url_with(tmp_path):
    """Makes a user with the given rules."""
    with RedisServer(tmp_path / "redis", *LASTING) as server, Redis(port=server.port) as redis:

        def make(rules):
            redis.execute_command("ACL SETUSER", "cardfold", "reset", "on", ">pw", *rules.split())
            return f"redis://cardfold:pw@127.0.0.1:{server.port}"

        yield make


@pytest.mark.parametrize(
    ("rules", "lacking"),
    [
        (ACL.replace("&cardfold:*", ""), "the channels `&cardfold:*`"),
        (ACL.replace("~rq:*", ""), "the keys `~rq:*`"),
        (ACL.replace("~cardfold:*", ""), "the keys `~cardfold:*`"),
        (ACL + " -xadd -blmove", "the command `+xadd`, the command `+blmove`."),
        (ACL + " -@scripting", "`+@scripting`"),
        (ACL + " -wait", "`+wait`"),
    ],
)
def test_what_an_acl_lacks_is_named(url_with, rules, lacking):
    with pytest.raises(Unusable, match=re.escape(lacking)):
        Store(Settings(url_with(rules), wait_replicas=1)).require_fit()


def test_a_user_who_only_reads_can_still_export(url_with):
    Store(Settings(url_with("~cardfold:* +@read +@scripting +@connection"))).require_answer()


def test_a_game_that_was_stored_is_acknowledged_though_its_channel_is_taken_away(
    url_with, api_with
):
    api = api_with(redis_url=url_with(ACL.replace("&cardfold:*", "")))
    assert api.create().view()["seq"] == 2


@pytest.mark.parametrize("rules", [ACL, ACL.replace("+info", "")])
def test_the_feed_and_packing_need_no_more_than_the_manuals_acl(url_with, api_with, rules):
    api = api_with(redis_url=url_with(rules), operator_key=finished.KEY)
    game = finished.finish(api)
    finished.pack_all(api.target.extensions["cardfold"].store)
    assert finished.follow(api)[0] == [game.id]
    assert api.call("DELETE", game.path, token=game.owner).status == 204


@pytest.mark.slow
def test_the_manuals_acl_is_enough(url_with, tmp_path, compiled):
    url = url_with(ACL)
    with worker(tmp_path, url, "bots") as bots, worker(tmp_path, url, "simulations") as others:
        with Web(tmp_path, url) as web:
            api = Api(web.url)
            assert api.create(players=["human", "random", "random"]).play().view()["result"]
            assert api.simulate(game="war", players=2, games=10)["status"] == "finished"
        assert bots.log.read_text() + others.log.read_text() == ""


@pytest.mark.slow
@pytest.mark.parametrize("command", ["web --port 0", "worker bots", "serve --port 0"])
def test_every_process_checks(url_with, tmp_path, command):
    settings = environment(REDIS_URL=url_with(ACL.replace("~rq:*", "")))
    words = [CARDFOLD, *command.split()]
    ended = subprocess.run(words, env=settings, cwd=tmp_path, capture_output=True, timeout=60)
    assert ended.returncode != 0
    assert b"`~rq:*`" in ended.stderr and b"Traceback" not in ended.stderr


@pytest.mark.parametrize(
    ("flags", "mend"),
    [
        ((), "appendonly yes"),
        (("--save", "60 1", *NO_INFO), "appendonly yes"),
        ((*LASTING, "--maxmemory-policy", "allkeys-lru"), "maxmemory-policy noeviction"),
        (("--maxmemory-policy", "volatile-ttl", *NO_CONFIG), "maxmemory-policy noeviction"),
        ((*LASTING, "--maxmemory-policy", "allkeys-lfu", *NO_INFO), "maxmemory-policy noeviction"),
    ],
)
def test_a_redis_that_would_lose_games_is_refused_with_the_line_that_mends_it(
    tmp_path, flags, mend
):
    with RedisServer(tmp_path, *flags) as server:
        with pytest.raises(Unusable, match=f"`{mend}`.*CARDFOLD_ALLOW_VOLATILE_REDIS=1"):
            Store(Settings(server.url)).require_fit()
        accepting = {"REDIS_URL": server.url, "CARDFOLD_ALLOW_VOLATILE_REDIS": "1"}
        Store(from_environment(accepting)).require_fit()


@pytest.mark.parametrize("flags", [LASTING, NO_CONFIG, (*NO_CONFIG, *NO_INFO)])
def test_one_that_keeps_games_or_hides_its_settings_is_used(tmp_path, api_with, flags):
    evicting = ("--maxmemory-policy", "allkeys-lru")
    with RedisServer(tmp_path, *flags) as store, RedisServer(tmp_path / "q", *evicting) as queue:
        api = api_with(redis_url=store.url, queue_url=queue.url)
        api.target.extensions["cardfold"].store.require_fit()
        assert api.create().play(moves=1).view()["seq"] == 3


def test_a_replica_stands_in_for_the_disk(tmp_path):
    with ExitStack() as stack:
        primary, replica = replicated(stack, tmp_path)
        Store(Settings(primary.url)).require_fit()
        replica.kill()
        until(lambda: not Redis(port=primary.port).info()["connected_slaves"])
        with pytest.raises(Unusable, match="has no replica"):
            Store(Settings(primary.url)).require_fit()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["web --port 0", "worker bots", "serve --port 0"])
def test_every_process_refuses_a_volatile_redis(redis_url, tmp_path, command):
    settings = environment(REDIS_URL=redis_url, CARDFOLD_ALLOW_VOLATILE_REDIS="")
    words = [CARDFOLD, *command.split()]
    ended = subprocess.run(words, env=settings, cwd=tmp_path, capture_output=True, timeout=60)
    assert (ended.returncode, b"`appendonly yes`" in ended.stderr) == (1, True)


@pytest.mark.parametrize(
    "url",
    [
        "{scheme}+sentinel://{at}/cards?sentinel_password={password}",
        "{scheme}+sentinel://:{password}@{at}/cards/0?sentinel_password={password}&db=0",
        "{scheme}+cluster://{at}?password={password}",
        "{scheme}://{at}?sentinel_password={password}",
        "{scheme}://:{password}@{at}",
    ],
)
@pytest.mark.parametrize("scheme", ["redis", "rediss"])
def test_no_part_of_a_password_shows_in_an_error(monkeypatch, url, scheme):
    monkeypatch.setattr(preflight, "STARTING", Retry(NoBackoff(), 0))
    at = f"127.0.0.1:{free_port()}"
    for middle in ("", "@", "://", "?", "#", "/", "&", "&ssl_", "%40", "@x@"):
        password = f"hush{middle}mum=word"
        with pytest.raises(Unusable) as refusal:
            Store(Settings(url.format(scheme=scheme, at=at, password=password))).require_answer()
        assert not re.search(r"hush|mum|\bword", str(refusal.value)), password


@pytest.mark.parametrize("has_slots", [False, True])
def test_a_cluster_under_a_plain_url_is_refused(tmp_path, has_slots):
    with cluster_node(tmp_path) as server:
        if has_slots:
            Redis(port=server.port).execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16_383)
        with pytest.raises(Unusable, match=r"it is a Redis Cluster. Write it as redis\+cluster"):
            Store(Settings(server.url)).require_fit()


@pytest.mark.parametrize(
    ("store", "queue", "reason"),
    [
        ("redis+cluster://{plain}", None, "Set CARDFOLD_QUEUE_URL"),
        ("redis://{plain}", "redis+cluster://{node}", "Set CARDFOLD_QUEUE_URL"),
        ("redis://{plain}", "redis://{node}", "CARDFOLD_QUEUE_URL .* RQ needs a plain Redis"),
        ("redis://{plain}", "{plain}", "CARDFOLD_QUEUE_URL cannot be read"),
        ("redis+cluster://{plain}", "redis://{plain}", "it is no Redis Cluster"),
        ("redis+cluster://{node}", "redis://{plain}", "no slots yet"),
        ("redis+cluster://:secret@{node}x", "redis://{plain}", "REDIS_URL cannot be read"),
        ("redis+cluster://{node}/3", "redis://{plain}", "REDIS_URL cannot be read"),
    ],
)
def test_a_slip_about_a_cluster_gets_one_line(tmp_path, monkeypatch, store, queue, reason):
    monkeypatch.setattr(preflight, "STARTING", Retry(NoBackoff(), 0))
    with RedisServer(tmp_path / "a", *LASTING) as plain, cluster_node(tmp_path / "b") as node:
        hosts = {"plain": f"127.0.0.1:{plain.port}", "node": f"127.0.0.1:{node.port}"}
        settings = Settings(store.format(**hosts), queue and queue.format(**hosts))
        with pytest.raises(Unusable, match=reason) as refusal:
            Store(settings).require_fit()
    assert not re.search("\n|secret", str(refusal.value))


@pytest.mark.slow
def test_processes_start_while_the_queues_redis_is_down(tmp_path):
    with RedisServer(tmp_path / "store") as store, RedisServer(tmp_path / "queue") as queue:
        queue.kill()
        apart = {"CARDFOLD_QUEUE_URL": queue.url}
        with worker(tmp_path, store.url, "bots", **apart), Web(tmp_path, store.url, **apart) as web:
            game = Api(web.url).create("war", ["random"] * 2, options={"max_rounds": 1})
            assert game.get("?wait=30").ok["status"] == "finished"
            assert "CARDFOLD_QUEUE_URL does not answer" in web.log.read_text()
            queue.start()
            until(lambda: Redis(port=queue.port).exists("rq:workers"))


def test_a_wrong_password_for_the_queues_is_no_outage(url_with, monkeypatch):
    monkeypatch.setattr(preflight, "STARTING", Retry(NoBackoff(), 0))
    with pytest.raises(Unusable, match=r"CARDFOLD_QUEUE_URL .*password"):
        Store(Settings(url_with(ACL), url_with(ACL).replace(":pw@", ":wrong@"))).require_fit()


def test_a_cluster_url_gives_each_node_its_login_and_options():
    url = ClusterUrl.read("rediss+cluster://me:p%40ss@a:1, [::1]:2,b/?ssl_cert_reqs=none")
    assert list(map(url.of, url.seeds)) == [
        f"rediss://me:p%40ss@{node}?ssl_cert_reqs=none" for node in ("a:1", "[::1]:2", "b:6379")
    ]


def test_options_in_a_sentinel_url_have_their_types(tmp_path):
    with RedisServer(tmp_path) as server:
        query = "ssl_check_hostname=false&socket_timeout=2.5&sentinel_password=false"
        pool = connect(f"rediss+sentinel://127.0.0.1:{server.port}/a/3?{query}", 1).connection_pool
    primary, sentinels = pool.connection_kwargs, pool.sentinels.clients[0].get_connection_kwargs()
    assert (primary["ssl_check_hostname"], primary["socket_timeout"], primary["db"]) == (
        False,
        2.5,
        3,
    )
    assert (sentinels["ssl_check_hostname"], sentinels["password"]) == (False, "false")
