"""What `simulate`, `compare` and `league` share: however a run ends, its games are kept."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from threading import Event
from typing import Self

import click

from cardfold.cli.compile import compile_for
from cardfold.cli.options import Flags
from cardfold.cli.outputs import Outputs
from cardfold.cli.report import progress_bar
from cardfold.engine import Game, Json
from cardfold.engine.specs import SimulationSpec
from cardfold.players.faults import Policy
from cardfold.simulation.chunks import Chunk, Plan
from cardfold.simulation.counting import tally_of
from cardfold.simulation.fault_log import FaultLog
from cardfold.simulation.runner import run
from cardfold.simulation.spreadsheet import csv_of_games
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally

PATIENCE_SECONDS = 2  # after which another signal ends us at once


class Session:
    """A failure within it is held back until `end`, so that the summary so far can be printed."""

    def __init__(
        self, games: int, flags: Flags, game: Game | None, is_contest: bool = False
    ) -> None:
        """The `game` is one that will be played on this machine."""
        self.planned, self.games, self.flags = games, 0, flags
        self.policy = Policy(flags.move_seconds, flags.on_fault, is_contest)
        self.stop, self._stack = Event(), ExitStack()
        self.outputs = Outputs(flags.files, flags.layout, self._stack)
        self.failure: Exception | None = None
        self.signal, self._signalled_at = signal.SIGINT.value, 0.0
        self._logs: list[FaultLog] = []
        if game:
            compile_for(game)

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

    def fault_log(self, plan: Plan) -> FaultLog:
        self._logs.append(FaultLog(plan))
        return self._logs[-1]

    def play(self, plan: Plan, rows: bool = False) -> Iterator[Chunk]:
        """Each is in the files when it is given out. With `rows`, so is a CSV row for each game."""
        names, files = [entrant.kind for entrant in plan.entrants], self.flags.files.keys()
        plan = plan._replace(policy=self.policy, files=files & {"records", "decisions"})
        for chunk in self._stack.enter_context(closing(run(plan, self.flags.jobs, self.stop))):
            for name, lines in chunk.lines.items():
                self.outputs.write(name, lines)
            if rows and "csv" in files:
                self.outputs.write("csv", csv_of_games(chunk.played[0], names, not self.games))
            self.games += chunk.games
            self.progress(self.games)
            yield chunk

    def simulate(self, spec: SimulationSpec, rows: bool) -> Json:
        """The summary of all that could be played."""
        plan, tally = Plan.of(spec), Tally()
        log = self.fault_log(plan)
        with self.holding_failure():
            for chunk in self.play(plan, rows):
                log.add(chunk)
                tally.add(tally_of(*chunk.played))
        return summarise(spec, tally)

    @contextmanager
    def holding_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failure = self.failure or error

    def end(self, is_whole: bool = False) -> None:
        for line in (line for log in self._logs for line in log.totals()):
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
