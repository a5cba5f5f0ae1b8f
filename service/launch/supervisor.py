"""`cardfold serve`: every process of the service, started, watched and stopped together."""

import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from cardfold.engine.errors import Unusable
from service.launch.listener import address, listen
from service.launch.private_redis import private_redis, socket_url
from service.launch.process import Process, python, stop
from service.settings import from_environment
from service.storage import Store

WELCOME = """cardfold is ready at {0}

  Play:    {0}/
  The API: {0}/docs
  Try:     curl '{0}/v1/replays?limit=1' -d '{{"game": "war", "players": 2, "seed": 42}}'

Ctrl-C stops it."""


def serve(
    host: str, port: int, data_dir: Path | None, web: int, bots: int, simulations: int
) -> None:
    """Without a data directory, it runs on fakeredis."""
    settings, signals = from_environment(), []
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if (name, signal.getsignal(name)) != (signal.SIGHUP, signal.SIG_IGN):  # as under nohup
            signal.signal(name, lambda number, _: signals.append(number))
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        stores, environment = [], dict(os.environ)
        if not data_dir:
            environment |= _on_our_own(stack.enter_context(_in_memory()))
        elif not settings.redis_url:
            redis = stack.enter_context(private_redis(data_dir, settings.redis_memory))
            stores.append(redis)
            environment |= _on_our_own(redis.url) | {"CARDFOLD_REDIS_DIR": str(redis.data_dir.path)}
        url = environment["REDIS_URL"].strip()
        may_be_volatile = settings.allow_volatile_redis or url != settings.redis_url
        Store(replace(settings, redis_url=url, allow_volatile_redis=may_be_volatile)).require_fit()

        processes: list[Process] = []
        stack.callback(stop, processes)
        stack.callback(listener.close)
        socket = listener.fileno()
        command = python("cardfold", "web", "--fd", socket, "--workers", web)
        processes.append(Process("The web server", command, environment, [socket]))
        for queue in ["bots"] * bots + ["simulations"] * simulations:
            command = python("cardfold", "worker", queue)
            processes.append(Process(f"A worker for {queue}", command, environment))

        ready = False
        while not signals:
            for store in stores:
                store.keep_running()
            for process in processes:
                process.keep_running()
            read_only = any(store.read_only for store in stores)
            if not ready and (ready := _is_ready(address(listener), bots + simulations, read_only)):
                print(WELCOME.format(address(listener)), flush=True)
            time.sleep(0.1)


def _on_our_own(url: str) -> dict[str, str]:
    """On a full disk, our Redis drops its append-only file, but then it takes no writes."""
    return {"REDIS_URL": url, "CARDFOLD_ALLOW_VOLATILE_REDIS": "1"}


@contextmanager
def _in_memory() -> Iterator[str]:
    print("With --in-memory this runs on fakeredis, and nothing is kept.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # a socket's path must be short
        socket = Path(folder, "redis.sock")
        fake = Process("fakeredis", python("service.launch.fake_redis", socket), umask=0o077)
        try:
            while not socket.exists():
                if not fake.running:
                    raise Unusable("fakeredis did not start.")
                time.sleep(0.02)
            yield socket_url(socket)
        finally:
            stop([fake])


def _is_ready(url: str, workers: int, read_only: bool) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/health", timeout=1) as health:
            return bool(sum((json.load(health)["workers"] or {}).values()) >= workers)
    except HTTPError:
        return read_only  # on a full disk it is not healthy, but games can be read
    except OSError:
        return False
