"""A Redis of our own, with its files in the data directory."""

import os
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from redis import Redis, RedisError

from cardfold import machine
from cardfold.engine.errors import Unusable
from service.launch.data_dir import DataDir
from service.launch.process import RESTART_SECONDS, Process, stop
from service.launch.redis_program import redis_program

LONGEST_SOCKET_PATH = 100
STOP_SECONDS = 60
LEAST_GROWTH = 64 * 2**20
ALWAYS = {"appendonly": "yes", "maxmemory-policy": "noeviction", "port": 0, "save": ""}
DURABLE = {"appendfsync": "always"}
# With `always`, Redis exits when it cannot write. For want of a replica, this one takes no write.
READ_ONLY = {"appendfsync": "no", "min-replicas-to-write": 1, "auto-aof-rewrite-percentage": 0}
DISK_IS_FULL = (
    "The disk of {} is full: no space is left. Games can be read and exported to another disk, "
    "but nothing can be stored until you free some space."
)


def running_url(data_dir: DataDir) -> str | None:
    """Where the Redis of a `cardfold serve` on this very directory answers, if one does."""
    if not data_dir.is_in_use():
        return None
    urls = [socket_url(data_dir.socket)]
    with suppress(FileNotFoundError):
        urls.append(data_dir.url_file.read_text())
    return next((url for url in urls if url and _answers(url)), None)


@contextmanager
def private_redis(path: Path, memory: int | None) -> Iterator["PrivateRedis"]:
    """`memory` is its limit in bytes: 0 for none, and None for the default."""
    data_dir = DataDir(path)
    with ExitStack() as stack:
        lock = stack.enter_context(data_dir.take())
        socket = data_dir.socket
        if len(os.fsencode(socket)) > LONGEST_SOCKET_PATH:
            socket = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")), socket.name)
        redis = PrivateRedis(data_dir, socket, lock.fileno(), memory)
        stack.callback(redis.stop)
        redis.wait_until_ready()
        stack.callback(data_dir.url_file.unlink, missing_ok=True)
        yield redis


class PrivateRedis:
    """It is read-only for as long as its disk is full."""

    def __init__(self, data_dir: DataDir, socket: Path, lock: int, memory: int | None) -> None:
        self.data_dir, self.socket, self.lock, self.memory = data_dir, socket, lock, memory
        self.url, self.program = socket_url(socket), redis_program()
        self._start()

    def _start(self) -> None:
        self.is_ready, self.next_look = False, time.monotonic() + RESTART_SECONDS
        self.read_only = not self.data_dir.has_room()
        if self.read_only:
            _say(DISK_IS_FULL.format(self.data_dir.path))
        self.log_start = self.data_dir.log.stat().st_size if self.data_dir.log.exists() else 0
        # Redis holds the lock too, so that no second one opens its files while it is ending.
        self.process = Process("Redis", self._command(), files=[self.lock], umask=0o077)

    def _command(self) -> list[str]:
        config = ALWAYS | (READ_ONLY if self.read_only else DURABLE)
        config |= {"dir": self.data_dir.path, "unixsocket": self.socket}
        config |= {"logfile": os.devnull if self.read_only else self.data_dir.log}
        flags = (word for name, value in config.items() for word in (f"--{name}", str(value)))
        return [self.program, *flags]

    def wait_until_ready(self) -> None:
        while not self._get_ready():  # a large store takes a while to load
            if not self.process.running:
                raise Unusable(f"Redis did not start. {self._why_it_ended()}")
            time.sleep(0.02)

    def _get_ready(self) -> bool:
        """Set what can only be set once the store is loaded."""
        with suppress(RedisError), _client(self.url) as redis:
            redis.dbsize()  # PING would fail on a full disk
            if self.read_only:
                redis.config_set("appendonly", "no")
            else:
                stored = redis.info("memory")["used_memory"]
                limit = default_limit(stored) if self.memory is None else self.memory
                redis.config_set("maxmemory", limit)
            with suppress(OSError):  # without it, the socket in the directory is still found
                self.data_dir.url_file.write_text(self.url)
            self.is_ready = True
        return self.is_ready

    def keep_running(self) -> None:
        if not self.is_ready:
            self._get_ready()
        if time.monotonic() < self.next_look:
            return
        if not self.process.running:
            _say(f"Redis ended; restarting it. {self._why_it_ended()}")
        elif self.read_only and self.data_dir.has_room():
            _say("There is space on the disk again; restarting Redis to take writes.")
        else:
            self.next_look = time.monotonic() + RESTART_SECONDS * self.read_only
            return
        self.stop()
        self._start()

    def stop(self) -> None:
        stop([self.process], STOP_SECONDS)

    def _why_it_ended(self) -> str:
        said = ""
        if (status := self.process.child.returncode) > 0:  # else a signal ended it
            with suppress(OSError), self.data_dir.log.open(errors="replace") as log:
                log.seek(self.log_start)
                said = log.read().strip().rpartition("\n")[2].rpartition(" # ")[2]
        if "-check-aof" in said:
            return _how_to_repair(self.program, self.data_dir.path)
        return f"{self.data_dir.log} ends: {said}" if said else f"Its exit status was {status}."


def default_limit(stored: int) -> int:
    """Half, as Redis forks to rewrite its files. A store that is larger already can still grow."""
    return max(machine.memory() // 2, stored + max(stored // 4, LEAST_GROWTH))


def _how_to_repair(program: str, folder: Path) -> str:
    # The server's own: one on the PATH may be missing, or too old for these files.
    name = Path(program).name.replace("server", "check-aof")
    checker = shutil.which(name, path=Path(program).resolve().parent) or name
    file = next(folder.glob("appendonlydir/*.manifest"), folder / "appendonly.aof")
    return (
        f"Its append-only file is damaged, as a power cut can leave it. Copy {folder} somewhere "
        f"safe, and then run `{shlex.join([checker, '--fix', str(file)])}`, which cuts off the "
        "damage and all that follows it. Check the games with `cardfold verify` afterwards."
    )


def socket_url(socket: Path) -> str:
    return f"unix://{quote(str(socket))}"


def _client(url: str) -> Redis:
    return Redis.from_url(url, protocol=2, retry=None, socket_timeout=4)


def _answers(url: str) -> bool:
    with suppress(RedisError), _client(url) as redis:
        return bool(redis.ping())
    return False


def _say(message: str) -> None:
    with suppress(OSError):  # our own log may be on the full disk
        print(message, file=sys.stderr)
