"""a fresh clone, from `make run` to the first finished game against `greedy`, beside acf84ea"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import cardfold
from benchmarks.measure import show_ratio
from benchmarks.release import LAST, unpack
from benchmarks.service import free_port
from benchmarks.sizing import play


def seconds_to_a_game(commit: str) -> float:
    with TemporaryDirectory() as folder:
        port, began = free_port(), time.monotonic()
        settings = {
            "PORT": str(port),
            "XDG_CACHE_HOME": folder,
            "PYTHON": os.path.realpath(sys.executable),
        }
        with subprocess.Popen(
            ["make", "run"],
            cwd=unpack(commit, Path(folder, "clone")),
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as server:
            try:
                while server.poll() is None:
                    with suppress(ConnectionError):
                        play(cardfold.Client(f"127.0.0.1:{port}", retry_seconds=0), "greedy", 1)
                        return time.monotonic() - began
                    time.sleep(0.2)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGINT)
    raise SystemExit(f"`make run` failed at {commit}.")


def run() -> None:
    show_ratio("the last commit", seconds_to_a_game("HEAD"), seconds_to_a_game(LAST), "s")
