"""A child process that cannot outlive us, and nor can its own children."""

import os
import signal
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any

# Its input ends when we do, even if we are killed.
WATCHDOG = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"']


def python(module: str, *arguments: object) -> list[str]:
    """The command that calls a module's `main`, and imports from where this process does."""
    path = [entry or os.curdir for entry in map(str, sys.path)]
    script = f"import sys; sys.path[:] = {path!a}; from {module} import main; main(*sys.argv[1:])"
    return [sys.executable, "-c", script, *map(str, arguments)]


class Child:
    def __init__(self, command: list[str], **streams: Any) -> None:
        self.process = Popen(command, start_new_session=True, **streams)
        quiet: dict[str, Any] = {"stdout": DEVNULL, "stderr": DEVNULL, "start_new_session": True}
        self._watchdog = Popen([*WATCHDOG, str(self.process.pid)], stdin=PIPE, **quiet)

    def end(self, grace: float = 0) -> None:
        """Kill its whole group, once it has had so many seconds to end by itself."""
        with suppress(TimeoutExpired):
            self.process.wait(grace)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self._watchdog.kill()
        self._watchdog.communicate()
        self.process.wait()

    def fate(self) -> str:
        """How it ended, in words."""
        if (code := self.process.returncode) >= 0:
            return f"exited with status {code}"
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
