"""The store that an operator's command works on: that of REDIS_URL, or of a data directory."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from cardfold.engine.errors import Unusable

if TYPE_CHECKING:
    from service.storage import Store


@contextmanager
def opened(data_dir: Path, create: bool = False) -> Iterator["Store"]:
    from dataclasses import replace

    from redis import RedisError

    from service.settings import from_environment
    from service.storage import Store

    settings = from_environment()
    with ExitStack() as stack:
        url = settings.redis_url or stack.enter_context(_redis_of(data_dir, create))
        source = click.get_current_context().get_parameter_source("data_dir")
        if settings.redis_url and source is ParameterSource.COMMANDLINE:
            click.echo("Warning: REDIS_URL is set, so --data-dir is not used.", err=True)
        store = Store(replace(settings, redis_url=url))
        store.require_answer()
        try:
            yield store
        except RedisError as error:
            raise Unusable(f"Redis failed: {error}") from None


@contextmanager
def _redis_of(path: Path, create: bool) -> Iterator[str]:
    """Its URL. If the data directory's Redis is not running, it runs for as long as the command."""
    from service.launch.data_dir import DataDir
    from service.launch.private_redis import private_redis, running_url

    data_dir = DataDir(path)
    if url := running_url(data_dir):
        yield url
    elif not (create or data_dir.has_store()):
        raise Unusable(f"There is no store in {path}. Set REDIS_URL, or give --data-dir.")
    else:
        with private_redis(path, memory=0) as redis:
            yield redis.url
