"""The directory in which a private Redis keeps its files."""

import errno
import fcntl
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from cardfold.engine.errors import Unusable

STORE_FILES = ("appendonlydir", "appendonly.aof")  # of Redis 7 and later, and of earlier ones
LEAST_ROOM = 512 * 1024  # bytes: more than any one append takes
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DataDir:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.socket, self.log = self.path / "redis.sock", self.path / "redis.log"
        self.url_file, self._lock_file = self.path / "redis.url", self.path / "lock"

    def has_store(self) -> bool:
        return any((self.path / name).exists() for name in STORE_FILES)

    def has_room(self) -> bool:
        """By trying, which sees quotas too."""
        try:
            with tempfile.TemporaryFile(dir=self.path) as probe:
                probe.write(os.urandom(LEAST_ROOM))  # a file system may compress zeros away
        except OSError as error:
            return error.errno not in NO_ROOM
        return True

    def is_in_use(self) -> bool:
        """A copy has all the files of the original, but nobody holds its lock."""
        with suppress(FileNotFoundError, NotADirectoryError), self._lock_file.open() as lock:
            return not _try_to_lock(lock)
        return False

    def take(self) -> IO[str]:
        """Make it ours alone, for as long as the returned file is open."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = self._lock_file.open("w")
        except OSError as error:
            cause = error.strerror
            raise Unusable(f"Cannot write to the data directory {self.path}: {cause}") from None
        for _ in range(30):  # the last one may still be stopping
            if _try_to_lock(lock):
                self.url_file.unlink(missing_ok=True)  # left by a kill, or copied from elsewhere
                self._keep_others_out()
                return lock
            time.sleep(0.1)
        lock.close()
        raise Unusable(f"The data directory {self.path} is in use by another cardfold.")

    def _keep_others_out(self) -> None:
        """The store has the seeds of live games. A directory with other uses keeps its mode."""
        entries = set(self.path.iterdir())
        ours = {self.socket, self.log, self._lock_file, *(self.path / n for n in STORE_FILES)}
        ours.update(self.path.glob("temp-rewriteaof-*.aof"))
        closed = (entries & ours) | set(self.path.glob("appendonlydir/*"))
        for path in closed | ({self.path} if entries <= ours else set()):
            with suppress(PermissionError):  # a volume's root can belong to another user
                path.chmod(path.stat().st_mode & 0o700)


def _try_to_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
