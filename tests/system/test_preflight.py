"""A Redis that will not do is refused at the start, with the reason."""

import re
import subprocess

import pytest
from redis import Redis

from cardfold.engine.errors import Unusable
from service.settings import Settings
from service.store import Store
from service.store.connection import connect
from tests.client import Api
from tests.helpers import ROOT
from tests.servers import CARDFOLD, RedisServer, Web, environment, worker

ACL = re.search(r"^ACL SETUSER cardfold on >\S+ (.*)", (ROOT / "docs/redis.md").read_text(), re.M)[
    1
]


@pytest.fixture
def url_with(tmp_path):
    """Makes a user with the given rules."""
    with RedisServer(tmp_path / "redis") as server, Redis(port=server.port) as redis:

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


@pytest.mark.parametrize("has_slots", [False, True])
def test_a_cluster_is_refused(tmp_path, has_slots):
    with RedisServer(tmp_path, "--cluster-enabled", "yes") as server:
        if has_slots:
            Redis(port=server.port).execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16_383)
        with pytest.raises(Unusable, match="it is a Redis Cluster"):
            Store(Settings(server.url)).require_fit()


def test_options_in_a_sentinel_url_have_their_types(tmp_path):
    with RedisServer(tmp_path) as server:
        query = "ssl_check_hostname=false&socket_timeout=2.5&sentinel_password=false"
        pool = connect(f"rediss+sentinel://127.0.0.1:{server.port}/a/3?{query}", 1).connection_pool
    primary, sentinels = pool.connection_kwargs, pool.sentinel_manager.sentinel_kwargs
    assert (primary["ssl_check_hostname"], primary["socket_timeout"], primary["db"]) == (
        False,
        2.5,
        3,
    )
    assert (sentinels["ssl_check_hostname"], sentinels["password"]) == (False, "false")
