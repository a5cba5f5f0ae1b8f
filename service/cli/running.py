"""The commands that run the service."""

import os
import socket
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardfold.cli import options
from cardfold.machine import CORES

if TYPE_CHECKING:
    from flask import Flask

SOME, ANY = click.IntRange(min=1), click.IntRange(min=0)
WEB_WORKERS = min(CORES, 4)


@click.command()
@click.option("--host", default="127.0.0.1")
@options.port
@options.data_dir
@click.option("--in-memory", is_flag=True, help="Run without Redis, and keep nothing.")
@click.option("--web-workers", type=SOME, default=WEB_WORKERS)
@click.option("--bot-workers", type=ANY, default=1)
@click.option("--simulation-workers", type=ANY, default=CORES)
def serve(
    host: str,
    port: int,
    data_dir: Path,
    in_memory: bool,
    web_workers: int,
    bot_workers: int,
    simulation_workers: int,
) -> None:
    """Run the whole service: Redis, the web server and the workers.

    \b
    Examples:
      cardfold serve --port 8080
      REDIS_URL=redis://localhost:6379 cardfold serve --host 0.0.0.0
    """
    from cardfold import own_games
    from service.launch import supervisor

    own_games.load_listed()  # a slip in the setting is told before anything starts
    kept_in = None if in_memory else data_dir
    supervisor.serve(host, port, kept_in, web_workers, bot_workers, simulation_workers)


@click.command()
@click.option("--host", default="127.0.0.1")
@options.port
@click.option("--workers", type=SOME, default=WEB_WORKERS, envvar="WEB_CONCURRENCY")
@click.option("--fd", type=int, hidden=True, help="A listening socket, from `serve`.")
def web(host: str, port: int, workers: int, fd: int | None) -> None:
    """Run the web server alone, on the Redis of REDIS_URL.

    \b
    Example:
      REDIS_URL=redis://localhost:6379 PORT=8080 cardfold web --host 0.0.0.0
    """
    from gevent import monkey

    monkey.patch_all()  # before anything imports ssl or makes a lock

    os.environ.pop("WEB_CONCURRENCY", None)  # it has been read, and gunicorn trips on an empty one

    from service import logs
    from service.api import create_app
    from service.games.own_rules import Watchdog
    from service.launch.listener import address, listen
    from service.server import Server
    from service.storage import Store

    settings = logs.start()
    Store(settings).prepare()
    listener = listen(host, port) if fd is None else socket.socket(fileno=fd)
    if fd is None:
        click.echo(f"cardfold is listening at {address(listener)}")

    def load() -> "Flask":
        Watchdog().start()  # in each process, as a fork has no timer
        return create_app(settings)

    Server(load, listener, workers, settings.max_connections).run()
