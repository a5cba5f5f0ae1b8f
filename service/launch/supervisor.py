"""`cardfold serve`: every process of the service, started, watched and stopped together."""

import json
import os
import signal
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from service.launch.listener import address, listen
from service.launch.private_redis import private_redis
from service.launch.process import Process, python, stop
from service.settings import from_environment
from service.store import Store

WELCOME = """cardfold is ready at {0}

  Play:    {0}/
  The API: {0}/docs
  Try:     curl '{0}/v1/replays?limit=1' -d '{{"game": "war", "players": 2, "seed": 42}}'

Ctrl-C stops it."""


def serve(host: str, port: int, data_dir: Path, web: int, bots: int, simulations: int) -> None:
    settings, signals = from_environment(), []
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, lambda number, _: signals.append(number))
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        url, stores, environment = settings.redis_url, [], dict(os.environ)
        if not url:
            redis = stack.enter_context(private_redis(data_dir, settings.redis_memory))
            url, stores = redis.url, [redis]
            environment |= {"REDIS_URL": url, "CARDFOLD_REDIS_DIR": f"{redis.data_dir.path}/"}
        Store(replace(settings, redis_url=url)).require_fit()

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


def _is_ready(url: str, workers: int, read_only: bool) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/health", timeout=1) as health:
            return bool(sum(json.load(health)["workers"].values()) >= workers)
    except HTTPError:
        return read_only  # on a full disk it is not healthy, but games can be read
    except OSError:
        return False
