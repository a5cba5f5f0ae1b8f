"""A child process that is started again if it dies, and that never outlives its parent."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import cardfold

PR_SET_PDEATHSIG = 1
RESTART_SECONDS = 1  # between starts, so that one that cannot run does not spin


def python(module: str, *arguments: object) -> list[str]:
    # With -P, a folder called `service` where the user happens to be does not shadow ours.
    # Ours may be there, though: in a checkout, from which nothing need be installed.
    in_checkout = Path.cwd() == Path(cardfold.__file__).resolve().parents[1]
    flags = [] if in_checkout else ["-P"]
    return [sys.executable, *flags, "-m", module, *map(str, arguments)]


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


class Process:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        files: Sequence[int] = (),
        umask: int = -1,
    ) -> None:
        self.name, self.command, self.environment, self.files = name, command, environment, files
        self.umask = umask
        self._start()

    def _start(self) -> None:
        self.started_at = time.monotonic()
        self.child = subprocess.Popen(
            self.command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            pass_fds=self.files,
            umask=self.umask,
            process_group=0,  # Ctrl-C reaches the parent alone, which stops its children in order
            preexec_fn=_die_with_parent,
        )

    @property
    def running(self) -> bool:
        return self.child.poll() is None

    def keep_running(self) -> None:
        if not self.running and time.monotonic() > self.started_at + RESTART_SECONDS:
            print(f"{self.name} ended ({self.child.returncode}); restarting it.", file=sys.stderr)
            self._kill_group()
            self._start()

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.child.pid, signal.SIGKILL)

    def finish(self, deadline: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(max(0, deadline - time.monotonic()))
        self._kill_group()
        self.child.wait()


def stop(processes: Sequence[Process], patience: float = 12) -> None:
    for process in processes:
        process.child.terminate()
    deadline = time.monotonic() + patience
    for process in processes:
        process.finish(deadline)
