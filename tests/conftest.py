import os
from pathlib import Path

import pytest
from redis import Redis

from cardfold import own_games
from cardfold.cli.compile import compile_for
from cardfold.games import BUILT_IN, GAMES
from service.api import create_app
from service.launch.process import python
from service.launch.redis_program import redis_program
from service.settings import Settings
from service.storage import Store
from tests.client import Api
from tests.helpers import EXAMPLE_GAMES
from tests.servers import Process, RedisServer, program, serving, until


def pytest_configure():
    """Where the machine has no Redis, the tests get theirs as `cardfold serve` does."""
    os.environ["PATH"] += f"{os.pathsep}{Path(redis_program()).parent}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def compiled():
    compile_for(*BUILT_IN)


def unload_games():
    own_games.SOURCES.clear()
    for game in set(GAMES.values()) - set(BUILT_IN):
        del GAMES[game.id]


@pytest.fixture(autouse=True)
def _only_the_built_in_games():
    yield
    unload_games()


@pytest.fixture
def examples():
    """The games of examples/, loaded in this process."""
    return [own_games.load(file.strip()) for file in EXAMPLE_GAMES.split(",")]


@pytest.fixture(scope="session")
def service(tmp_path_factory, compiled):
    """The whole service, as a user starts it, shared by the tests that do it no harm."""
    program("redis-server", "valkey-server")
    flags = ("--web-workers", 2, "--simulation-workers", 1)
    with serving(tmp_path_factory.mktemp("service"), *flags) as running:
        yield running


@pytest.fixture
def live(service):
    return Api(service.url)


@pytest.fixture(scope="session")
def real_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(scope="session")
def fake_redis(tmp_path_factory):
    socket = tmp_path_factory.mktemp("fake") / "sock"
    with Process(python("service.launch.fake_redis", socket), socket.with_name("log")):
        until(Redis(unix_socket_path=str(socket), retry=None).ping)
        yield f"unix://{socket}"


@pytest.fixture
def redis_url(request):
    """An empty Redis: the kind that the test is parametrised with, or else a real one."""
    url = request.getfixturevalue(getattr(request, "param", "real_redis"))
    with Redis.from_url(url, protocol=2) as redis:
        redis.flushall()
    return url


@pytest.fixture
def store(redis_url):
    opened = Store(Settings(redis_url))
    yield opened
    opened.notifier.close()
    opened.redis.connection_pool.disconnect()  # fakeredis polls each open connection


@pytest.fixture
def api_with(redis_url):
    """Makes the API in this process, with no workers behind it."""
    apps = []

    def make(**changes):
        apps.append(create_app(Settings(**{"redis_url": redis_url} | changes)))
        return Api(apps[-1])

    yield make
    for app in apps:
        for callback in app.extensions["on_stop"]:  # or its counts would reach the next test
            callback()
        app.extensions["cardfold"].store.redis.connection_pool.disconnect()


@pytest.fixture
def api(api_with):
    return api_with()
