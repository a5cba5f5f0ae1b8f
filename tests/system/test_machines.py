"""More than one machine: TLS, passwords, replicas and Sentinel."""

import signal
from contextlib import ExitStack
from functools import partial

import pytest
from redis import Redis

from tests.chaos.players import Players
from tests.client import Api
from tests.helpers import at_once
from tests.replicas import following, locked, replicated, sentinel
from tests.servers import RedisServer, Web, certified, free_port, until, worker

pytestmark = pytest.mark.usefixtures("compiled")
PASSWORD, LOGIN = "p@ss/word", ":p%40ss%2Fword@"
LOCKED = locked(PASSWORD)


@pytest.mark.slow
@pytest.mark.parametrize("through_sentinel", [False, True])
def test_tls_and_a_password(tmp_path, through_sentinel):
    ca, tls = certified(tmp_path)
    tls.append("--tls-port")
    with ExitStack() as stack:
        stack.enter_context(RedisServer(tmp_path / "redis", *LOCKED, *tls, port := free_port()))
        url = f"rediss://{LOGIN}127.0.0.1:{port}/1?ssl_ca_certs={ca}"
        if through_sentinel:
            flags = (*tls, outer := free_port(), "--requirepass", "watch")
            stack.enter_context(sentinel(tmp_path / "sentinel", port, *flags, password=PASSWORD))
            url = f"rediss+sentinel://{LOGIN}127.0.0.1:{outer}/cards/1?ssl_ca_certs={ca}"
            url += "&sentinel_password=watch"
        stack.enter_context(worker(tmp_path, url, "bots"))
        api = Api(stack.enter_context(Web(tmp_path, url)).url)
        assert api.create(players=["human", "random", "random"]).play().view()["result"]


def test_a_move_is_acknowledged_only_once_the_replica_has_it(tmp_path, api_with):
    with ExitStack() as stack:
        primary, replica = replicated(stack, tmp_path, PASSWORD)
        game = api_with(
            redis_url=f"redis://{LOGIN}127.0.0.1:{primary.port}", wait_replicas=1
        ).create()
        move = partial(game.post, "/moves", game.legal(0), 0, key="k" * 16)
        replica.child.send_signal(signal.SIGSTOP)
        assert all(move().refused(503, "storage_unavailable") for _ in range(2))
        replica.child.send_signal(signal.SIGCONT)
        until(lambda: move().status == 200)
        assert game.view()["seq"] == 3


@pytest.mark.slow
def test_no_acknowledged_move_is_lost_when_the_primary_is_killed(tmp_path):
    with ExitStack() as stack:
        primary, _ = replicated(stack, tmp_path, PASSWORD)
        sentinels = [
            stack.enter_context(sentinel(tmp_path / f"s{n}", primary.port, password=PASSWORD))
            for n in range(3)
        ]
        hosts = ",".join(f"127.0.0.1:{one.port}" for one in sentinels)
        url, waits = f"redis+sentinel://{LOGIN}{hosts}/cards", {"CARDFOLD_WAIT_REPLICAS": 1}
        for _ in range(2):
            stack.enter_context(worker(tmp_path, url, "bots", **waits))
        webs = [stack.enter_context(Web(tmp_path, url, **waits)) for _ in range(2)]
        for watcher in (Redis(port=one.port, protocol=2) for one in sentinels):
            until(lambda w=watcher: w.sentinel_master("cards")["num-other-sentinels"] == 2)
            until(lambda w=watcher: w.sentinel_master("cards")["num-slaves"] == 1)
        players, asked = Players([web.url for web in webs], seed=1), Redis(port=sentinels[0].port)

        def fail_over():
            try:
                until(lambda: players.moves > 40)
                primary.kill()
                until(
                    lambda: asked.sentinel_get_master_addr_by_name("cards")[1] != primary.port, 60
                )
                # Its machine comes back empty, as the new primary's replica.
                port = asked.sentinel_get_master_addr_by_name("cards")[1]
                stack.enter_context(RedisServer(tmp_path / "new", *LOCKED, *following(port)))
            finally:
                players.stop.set()

        at_once([fail_over, players.play, players.play, players.play])
        assert players.faults() == []
        assert players.retries > 0
