"""A service to measure: real processes on loopback, and a Redis that syncs every append."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil
import requests

from cardfold.engine import Json
from service.launch.listener import listen
from service.launch.private_redis import private_redis
from service.launch.process import python

OURS = partial(python, "cardfold")


class Service(NamedTuple):
    port: int
    redis_url: str
    folder: Path
    web: psutil.Process
    workers: list[psutil.Process]

    def call(self, path: str, body: object = None, token: str | None = None) -> Json:
        url, method = f"http://127.0.0.1:{self.port}{path}", "GET" if body is None else "POST"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        reply = requests.request(method, url, json=body, headers=headers, timeout=60)
        reply.raise_for_status()
        return dict(reply.json())

    def web_memory(self) -> int:
        return max(child.memory_info().rss for child in self.web.children())


def free_port() -> int:
    with listen("127.0.0.1", 0) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(
    command: Sequence[str], folder: Path, settings: Mapping[str, str]
) -> Iterator[psutil.Process]:
    with (folder / "log").open("ab") as log:
        environment = {**os.environ, **settings}
        child = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        yield psutil.Process(child.pid)
    finally:
        child.terminate()
        child.wait()


def wait_for(port: int, path: str, wanted: str = "") -> None:
    for _ in range(600):
        with suppress(requests.ConnectionError):
            if wanted in requests.get(f"http://127.0.0.1:{port}{path}", timeout=30).text:
                return
        time.sleep(0.05)
    raise SystemExit(f"Nothing came up on port {port}.")


@contextmanager
def service(
    bots: int = 0,
    simulations: int = 0,
    cardfold: Callable[..., list[str]] = OURS,
    settings: Mapping[str, str] = {},
) -> Iterator[Service]:
    """With one web process, which logs every request, as by default."""
    with ExitStack() as stack:
        enter, port = stack.enter_context, free_port()
        folder = Path(enter(tempfile.TemporaryDirectory(dir=".", prefix=".bench-")))  # on a disk
        url = settings.get("REDIS_URL") or enter(private_redis(folder, memory=0)).url
        settings = {**settings, "REDIS_URL": url}
        queues = ["bots"] * bots + ["simulations"] * simulations
        commands = [("web", "--port", port, "--workers", 1), *(("worker", q) for q in queues)]
        web, *workers = (enter(running(cardfold(*c), folder, settings)) for c in commands)
        wait_for(port, "/health", f'{{"bots":{bots},"simulations":{simulations}}}')
        yield Service(port, url, folder, web, workers)
