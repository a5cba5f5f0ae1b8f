"""Finding a Redis server to run, or else fetching conda-forge's."""

import asyncio
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from cardfold import cache
from cardfold.engine.errors import Unusable
from service.launch.process import python

NAMES = ("redis-server", "valkey-server")
FETCH_SECONDS = 600


def redis_program() -> str:
    places = (Path(sys.executable).parent, None)  # None is the PATH
    found = (shutil.which(name, path=place) for place in places for name in NAMES)
    return next(filter(None, found), None) or str(_fetched())


def _fetched() -> Path:
    folder = cache.folder(f"redis-{platform.machine()}")
    if not (folder / cache.DONE).exists():
        with FileLock(folder / "lock"):
            if not (folder / cache.DONE).exists():  # another process may have been first
                _fetch_apart(folder)
    return folder / "prefix/bin/redis-server"


def _fetch_apart(folder: Path) -> None:
    """In a process of its own, as the installer's threads would stay with one that forks."""
    print("Getting Redis from conda-forge. This happens once.", file=sys.stderr)
    ended = subprocess.run(python(__name__, folder), capture_output=True, text=True, umask=0o022)
    if not (folder / cache.DONE).exists():
        cause = " ".join(ended.stderr.split())[-300:]
        raise Unusable(
            f"There is no redis-server here, and conda-forge's could not be fetched ({cause}). "
            "Install Redis 7 or later, as with `apt install redis-server`, or set REDIS_URL. "
            "`cardfold serve --in-memory` needs none, and keeps nothing."
        )


async def _fetch(folder: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    prefix, downloads = folder / "prefix", folder / "downloads"
    for remains in (prefix, downloads):  # of a fetch that was cut short
        shutil.rmtree(remains, ignore_errors=True)
    channel = f"{os.environ.get('CONDA_CHANNEL_ALIAS', '').rstrip('/')}/conda-forge".lstrip("/")
    packages = await solve(
        [channel], ["redis-server>=7"], Gateway(downloads), virtual_packages=VirtualPackage.detect()
    )
    await install(packages, prefix, downloads, show_progress=False)
    subprocess.run([prefix / "bin/redis-server", "--version"], check=True)
    shutil.rmtree(downloads)
    (folder / cache.DONE).touch()


if __name__ == "__main__":
    try:
        asyncio.run(asyncio.wait_for(_fetch(Path(sys.argv[1])), FETCH_SECONDS))
    except Exception as error:
        sys.exit(str(error) or type(error).__name__)
