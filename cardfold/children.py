"""A child process that cannot outlive us, and nor can its own children."""

import errno
import os
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from subprocess import Popen, TimeoutExpired
from typing import Any

from cardfold.engine import Unusable

WATCHDOG = ["/bin/sh", "-c", 'exec >/dev/null 2>&1; read _; kill -s KILL -- "-$0"']


def python(module: str, *arguments: object) -> list[str]:
    """The command that calls a module's `main`, and imports from where this process does."""
    path = [str(Path(entry).absolute()) for entry in sys.path]
    script = f"import sys; sys.path[:] = {path!a}; from {module} import main; main(*sys.argv[1:])"
    return [sys.executable, "-P", "-c", script, *map(str, arguments)]


@contextmanager
def naming_limits() -> Iterator[None]:
    """Where the machine has no room for a child, that is our trouble and not the child's."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.EMFILE, errno.ENFILE):
            most = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
            limit = f"This run needs more than {most:,} open files. Raise `ulimit -n`"
        elif error.errno in (errno.EAGAIN, errno.ENOMEM):
            limit = "There is no room for another process. Raise `ulimit -u`, free some memory"
        else:
            raise
        raise Unusable(f"{limit}, or have fewer bots or --jobs.") from None


def allow_open_files(needed: int) -> int:
    """As many of those as we may, which it gives. A shell allows too few for a large league."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    possible = min(needed, most) if most > 0 else needed
    if 0 <= allowed < possible:
        resource.setrlimit(resource.RLIMIT_NOFILE, (possible, most))
    return possible


@cache
def _lifeline() -> int:
    """A pipe that nobody writes to. It ends when we do, even if we are killed."""
    return os.pipe()[0]


class Child:
    def __init__(self, command: list[str], **popen: Any) -> None:
        self.process = Popen(command, start_new_session=True, **popen)
        watch = [*WATCHDOG, str(self.process.pid)]
        try:
            self._watchdog = Popen(watch, stdin=_lifeline(), start_new_session=True)
        except OSError:
            self._kill()
            raise

    def end(self, grace: float = 0) -> None:
        """Kill its whole group, once it has had so many seconds to end by itself."""
        self.fate(within=grace)
        self._kill()
        self._watchdog.kill()
        self._watchdog.wait()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def fate(self, within: float | None = None) -> str | None:
        """How it ends, in words, unless that takes more seconds."""
        with suppress(TimeoutExpired):
            if (code := self.process.wait(within)) >= 0:
                return f"exited with status {code}"
            return f"was killed by signal {-code} ({signal.strsignal(-code)})"
        return None
