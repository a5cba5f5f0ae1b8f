"""Starting, stopping, dying and coming back."""

import json
import signal
import socket
import subprocess
import sysconfig
import venv
from itertools import islice
from pathlib import Path

import psutil
import pytest
import requests
from redis import Redis

from cardfold import __version__
from tests.client import Api
from tests.helpers import ROOT
from tests.servers import (
    CARDFOLD,
    RedisServer,
    Web,
    environment,
    free_port,
    is_alive,
    procfile,
    program,
    serving,
    until,
    worker,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("compiled")]
SMALL = ("--web-workers", 1, "--simulation-workers", 0)
PLAYERS = ["human", "random", "random"]


def test_a_game_goes_on_after_every_process_is_killed(tmp_path):
    program("redis-server", "valkey-server")
    with serving(tmp_path, *SMALL) as first:
        game = Api(first.url).create(players=PLAYERS).play(moves=5)
        before = game.events()
    with serving(tmp_path, *SMALL) as second:
        game.api = Api(second.url)
        assert game.events()[: len(before)] == before

        family = second.family()
        for child in family[0].children():
            child.kill()
        until(lambda: not any(map(is_alive, family[1:])))  # an orphan may answer for a moment
        until(lambda: game.get().status == 200)
        assert game.play().view()["status"] == "finished"

        family = second.family()
        second.child.send_signal(signal.SIGINT)
        assert second.child.wait(20) == 0
        assert not any(map(is_alive, family))
        assert "Traceback" not in second.log.read_text().partition("restarting")[0]


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells a process of its parent's death")
def test_in_memory_it_runs_on_fakeredis_and_none_outlives_it(tmp_path):
    with serving(tmp_path, "--web-workers", 1, "--simulation-workers", 1, "--in-memory") as served:
        api = Api(served.url)
        assert "nothing is kept" in served.log.read_text()
        assert api.get("/health").ok["durable"] is False
        assert api.create(players=PLAYERS).play().view()["status"] == "finished"
        assert api.simulate(game="war", players=2, games=99)["games_done"] == 99
        family = served.family()
        assert not (tmp_path / "data").exists()
        served.child.kill()
        until(lambda: not any(map(is_alive, family)))


@pytest.mark.parametrize(
    ("command", "settings", "cause"),
    [
        ("serve --port {taken}", {}, "is in use"),
        ("serve --port 0 --data-dir file/data", {}, "Cannot write to the data directory"),
        ("serve --port 0", {"REDIS_URL": "localhost:6379"}, "REDIS_URL cannot be read"),
        ("serve --port 0", {"REDIS_URL": "redis://:hush@127.0.0.1:{free}"}, "refused"),
        ("web --port 0", {"REDIS_URL": "redis://127.0.0.1:{free}?colour=red"}, "colour"),
        ("worker bots", {"REDIS_URL": "redis://:hush/x@127.0.0.1:{free}"}, "percent-encoded"),
        ("web --port 0", {"CARDFOLD_MAX_GAMES": "0", "WEB_CONCURRENCY": ""}, "CARDFOLD_MAX_GAMES"),
        ("worker bots", {}, "Set REDIS_URL"),
    ],
)
def test_what_cannot_start_says_so_in_one_line(tmp_path, command, settings, cause):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"taken": taken.getsockname()[1], "free": free_port()}
        ran = subprocess.run(
            [CARDFOLD, *command.format(**ports).split()],
            env=environment(**{name: value.format(**ports) for name, value in settings.items()}),
            capture_output=True,
            text=True,
            cwd=tmp_path,
            timeout=30,
        )
    (line,) = ran.stderr.splitlines()
    assert (ran.returncode, cause in line, "hush" in line) == (1, True, False), line


def test_while_redis_is_down_requests_get_503_and_then_all_recovers(tmp_path):
    with (
        RedisServer(tmp_path / "redis", "--appendonly", "yes", "--appendfsync", "always") as redis,
        worker(tmp_path, redis.url, "bots") as bots,
        Web(tmp_path, redis.url) as web,
    ):
        game = Api(web.url).create(players=PLAYERS).play(moves=2)
        redis.kill()
        for reply in (game.get(), game.api.get("/health"), game.post("/moves", {}, 0)):
            assert reply.refused(503, "storage_unavailable")
            assert reply.headers["Retry-After"] == "1"
        redis.start()
        until(lambda: game.get().status == 200)
        assert game.play().view()["status"] == "finished"
        with Redis.from_url(redis.url, protocol=2) as client:
            until(lambda: client.info()["blocked_clients"])  # RQ has gone back to waiting for a job
        redis.kill()
        until(lambda: "could not connect" in bots.log.read_text())
        bots.child.terminate()
        assert bots.child.wait(20) == 0


def test_sigterm_finishes_requests_and_a_stream_resumes_after_the_restart(tmp_path, redis_url):
    with Web(tmp_path, redis_url) as web:
        game = Api(web.url).create()
        stream, move = game.stream(0), json.dumps(game.legal(0)).encode()
        got = list(islice(stream, 2))
        with socket.create_connection(("127.0.0.1", int(web.url.split(":")[2]))) as client:
            client.sendall(
                f"POST {game.path}/moves?wait=30 HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n"
                f"Authorization: Bearer {game.tokens[0]}\r\n"
                f"Content-Length: {len(move)}\r\n\r\n".encode()
            )
            assert b"100 Continue" in client.recv(100)
            web.child.terminate()
            assert list(stream) == []
            client.sendall(move)
            assert b"200 OK" in client.recv(100)
        assert web.child.wait(20) == 0
        web.start()
        until(web.health)
        got += islice(game.play(moves=2).stream(0, {"Last-Event-ID": "2"}), 4)
        assert got == game.events(0)


def test_a_reader_that_has_gone_holds_nothing(tmp_path, redis_url):
    with Web(tmp_path, redis_url, CARDFOLD_HEARTBEAT_SECONDS=0.05) as web:
        game, redis = Api(web.url).create(), Redis.from_url(redis_url, protocol=2)
        with requests.get(f"{web.url}{game.path}/stream", stream=True, timeout=30) as reader:
            assert b": heartbeat" in reader.iter_lines()
            until(lambda: redis.pubsub_channels(f"*{game.id}*"))
        until(lambda: not redis.pubsub_channels(f"*{game.id}*"))


@pytest.fixture
def uninstalled(tmp_path):
    """The `bin` of an environment that has all of this one's packages but cardfold."""
    venv.create(tmp_path / "venv", symlinks=True)
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if "cardfold" not in package.name:
            (packages / package.name).symlink_to(package)
    return tmp_path / "venv" / "bin"


def test_the_procfile_needs_only_the_requirements(tmp_path, redis_url, uninstalled):
    with procfile(tmp_path, redis_url, uninstalled) as url:
        api = Api(url)
        assert api.create(players=PLAYERS).play().view()["status"] == "finished"
        assert api.simulate(game="war", players=2, games=99)["status"] == "finished"
        assert api.get("/openapi.json").ok["info"]["version"] == __version__


def test_so_does_serve_in_a_checkout(tmp_path, uninstalled):
    python = ("env", "--chdir", ROOT, uninstalled / "python", "-m")
    with serving(tmp_path, *SMALL, within=python, command="cardfold") as served:
        assert Api(served.url).create(players=PLAYERS).play().view()["status"] == "finished"


def test_under_nohup_it_outlives_its_terminal(tmp_path):
    with serving(tmp_path, *SMALL, within=[program("nohup")]) as served:
        game, family = Api(served.url).create(players=PLAYERS), served.family()
        for member in (family[0], *family[0].children()):
            member.send_signal(signal.SIGHUP)
        assert game.play().view()["result"]
        assert all(map(is_alive, (family[0], *family[0].children())))
        assert "restarting" not in served.log.read_text()


def test_without_nohup_it_stops_with_its_terminal(tmp_path):
    default = ["env", "--default-signal=HUP"]
    with serving(tmp_path, *SMALL, within=default) as served:
        served.child.send_signal(signal.SIGHUP)
        assert served.child.wait(60) == 0


def test_redis_is_found_beside_python_though_the_path_lacks_it(tmp_path, uninstalled):
    (uninstalled / "redis-server").symlink_to(program("redis-server", "valkey-server"))
    python = (program("env"), "--chdir", ROOT, uninstalled / "python", "-m")
    offline = {"PATH": "", "CONDA_CHANNEL_ALIAS": f"file://{tmp_path}"}
    with serving(tmp_path, *SMALL) as first:
        game = Api(first.url).create()
    with serving(tmp_path, *SMALL, within=python, command="cardfold", **offline) as second:
        assert Api(second.url).get(game.path).ok["id"] == game.id
        assert str(uninstalled / "redis-server") in [
            one.cmdline()[0].split()[0] for one in second.family()
        ]


def test_where_no_redis_can_be_had_it_stops_and_says_what_to_install(tmp_path, uninstalled):
    nowhere = {"CARDFOLD_CACHE_DIR": tmp_path / "cache", "XDG_CACHE_HOME": tmp_path / "cache"}
    offline = {"PATH": "", "CONDA_CHANNEL_ALIAS": f"file://{tmp_path}", "TMPDIR": tmp_path}
    command = [uninstalled / "python", "-m", "cardfold", "serve", "--port", "0"]
    ran = subprocess.run(
        [*command, "--data-dir", tmp_path / "data"],
        env=environment(**nowhere, **offline),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=60,
    )
    progress, error = ran.stderr.splitlines()
    assert (ran.returncode, "Getting Redis" in progress) == (1, True)
    assert "apt install redis-server" in error and "--in-memory" in error
