"""What `simulate`, `compare` and `league` share: however a run ends, its games are kept."""

import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from threading import Event
from typing import IO, Self

import click

from cardfold.arena import runs
from cardfold.arena.conduct import Register
from cardfold.arena.guest import Policy
from cardfold.arena.referee import Chunk, Plan
from cardfold.cli.report import progress_bar
from cardfold.engine import Json
from cardfold.engine.errors import Unusable
from cardfold.simulation.counting import tally_of
from cardfold.simulation.spreadsheet import csv_of_games
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally

PATIENCE_SECONDS = 2  # after which another signal ends us at once


class Session:
    """A failure within it is held back until `end`, so that the summary so far can be printed."""

    def __init__(self, games: int, outputs: Mapping[str, Path | None], layout: Path | None) -> None:
        self.planned, self.games = games, 0
        self.paths = {name: path for name, path in outputs.items() if path}
        _check_writable(self.paths, layout)
        self.stop = Event()
        self.failure: Exception | None = None
        self.signal, self._signalled_at = signal.SIGINT.value, 0.0
        self._files: dict[str, IO[bytes]] = {}
        self._registers: list[Register] = []
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # by nohup
                self._stack.callback(signal.signal, number, signal.signal(number, self._on_signal))
        self.progress = self._stack.enter_context(progress_bar(self.planned))
        self._began = time.perf_counter()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        self.seconds = time.perf_counter() - self._began
        if isinstance(error, Exception):
            self.failure = self.failure or error
        with self.holding_failure():
            self._stack.close()
        return isinstance(error, Exception)

    @property
    def has_news(self) -> bool:
        return bool(self.games) or not self.failure

    def register(self, plan: Plan) -> Register:
        self._registers.append(Register(plan.entrants, lambda told: print(told, file=sys.stderr)))
        return self._registers[-1]

    def play(self, plan: Plan, jobs: int, rows: bool = False) -> Iterator[Chunk]:
        """Each is in the files when it is given out. With `rows`, so is a CSV row for each game."""
        names = [entrant["kind"] for entrant in plan.entrants]
        for chunk in self._stack.enter_context(closing(runs.play(plan, jobs, self.stop))):
            for name, lines in chunk.lines.items():
                self.write(name, lines)
            if rows and "csv" in self.paths:
                self.write("csv", csv_of_games(chunk.played[0], names, with_header=not self.games))
            self.games += chunk.games
            self.progress(self.games)
            yield chunk

    def simulate(self, request: Json, policy: Policy, jobs: int, rows: bool) -> Json:
        """The summary of all that could be played."""
        plan, tally = runs.simulation(request, policy, self.paths.keys() - {"csv"}), Tally()
        register = self.register(plan)
        with self.holding_failure():
            for chunk in self.play(plan, jobs, rows):
                register.add(chunk)
                tally.add(tally_of(*chunk.played))
        return summarise(request, tally)

    @contextmanager
    def holding_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failure = self.failure or error

    def write(self, name: str, content: bytes | bytearray) -> None:
        """An older file stays until there is something to put in its place."""
        if name not in self._files:
            self._files[name] = self._stack.enter_context(self.paths[name].open("wb"))
        self._files[name].write(content)
        self._files[name].flush()

    def end(self, is_whole: bool = False) -> None:
        for line in (line for register in self._registers for line in register.totals()):
            click.echo(line, err=True)
        if self.games < self.planned and not is_whole and self.has_news:
            click.echo(f"Stopped after {self.games:,} of {self.planned:,} games.", err=True)
            if not self.failure:
                sys.exit(128 + self.signal)
        if self.failure:
            raise self.failure

    def _on_signal(self, number: int, frame: object) -> None:
        if not self.stop.is_set():
            self.signal, self._signalled_at = number, time.monotonic()
            self.stop.set()
        elif time.monotonic() > self._signalled_at + PATIENCE_SECONDS:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)


def _check_writable(paths: Mapping[str, Path], layout: Path | None) -> None:
    """All of them first, so that a slip in one empties no other."""
    flags: dict[Path, str] = {layout.resolve(): "layout"} if layout else {}
    for name, path in paths.items():
        if (other := flags.setdefault(path.resolve(), name)) != name:
            raise Unusable(f"--{other} and --{name} each need a file of their own.")
    for path in paths.values():
        if not path.is_fifo():
            path.open("ab").close()
