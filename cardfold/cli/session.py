"""What `simulate`, `compare` and `league` share: however a run ends, its games are kept."""

import json
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from threading import Event
from typing import TYPE_CHECKING, Self

import cardfold
from cardfold.cli.compile import compile_for
from cardfold.cli.options import Flags
from cardfold.cli.outputs import Outputs, is_parquet
from cardfold.cli.report import progress_bar
from cardfold.engine import Game, Json, Problem, as_json
from cardfold.engine.specs import SimulationSpec
from cardfold.players.faults import FaultLog
from cardfold.simulation.chunks import Chunk, Plan
from cardfold.simulation.counting import tally_of
from cardfold.simulation.runner import run
from cardfold.simulation.scribes import DecisionColumns, DecisionLines, Record, Scribe
from cardfold.simulation.spreadsheet import csv_of_games
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally

if TYPE_CHECKING:
    from cardfold.simulation.parquet import Parquet

PATIENCE_SECONDS = 2  # after which another signal ends us at once


class Session:
    """A failure within it is held back until `end`, so that the summary so far can be printed."""

    def __init__(self, games: int, flags: Flags, game: Game | None) -> None:
        """The `game` is one that will be played on this machine."""
        self.planned, self.games, self.flags = games, 0, flags
        self.stop, self._stack, self.logs = Event(), ExitStack(), list[FaultLog]()
        self.outputs = Outputs(flags.files, flags.layout, self._stack)
        self.failure: Exception | None = None
        self.signal, self._signalled_at = signal.SIGINT.value, 0.0
        if game:
            compile_for(game)

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # by nohup
                self._stack.callback(signal.signal, number, signal.signal(number, self._on_signal))
        self.progress = self._stack.enter_context(progress_bar(self.planned))
        self._began = time.perf_counter()
        return self

    def __exit__(self, *error: object) -> None:
        self.seconds = time.perf_counter() - self._began
        with self.holding_failure():
            self._stack.close()

    def fault_log(self, plan: Plan) -> FaultLog:
        self.logs.append(FaultLog(plan.entrants))
        return self.logs[-1]

    def play(self, plan: Plan, rows: bool = False) -> Iterator[Chunk]:
        """Each is in the files when it is given out. With `rows`, so is a CSV row for each game."""
        names, flags = [entrant.kind for entrant in plan.entrants], self.flags
        policy = plan.policy._replace(move_seconds=flags.move_seconds, on_fault=flags.on_fault)
        kinds: dict[str, type[Scribe]] = {"records": Record, "decisions": DecisionLines}
        if parquet := self._parquet(names):
            kinds["decisions"] = DecisionColumns
        scribes = {name: kind for name, kind in kinds.items() if name in flags.files}
        plan = plan._replace(policy=policy, scribes=scribes)
        with self.holding_failure(), closing(run(plan, flags.jobs, self.stop)) as chunks:
            for chunk in chunks:
                for name, notes in chunk.notes.items():
                    if parquet and name == "decisions":
                        parquet.write(notes)
                    else:
                        self.outputs.write(name, b"".join(notes))
                if rows and "csv" in flags.files:
                    self.outputs.write("csv", csv_of_games(chunk.played[0], names, not self.games))
                self.games += chunk.games
                self.progress(self.games)
                yield chunk

    def _parquet(self, bots: list[str]) -> "Parquet | None":
        if not is_parquet(self.flags.files.get("decisions")):
            return None
        from cardfold.simulation.parquet import Parquet

        def close() -> None:
            parquet.close(is_whole=self.games == self.planned and not self.failure)
            if parquet.partial.exists():
                print(f"The decisions so far are in {parquet.partial}.", file=sys.stderr)

        parquet = Parquet(self.flags.files["decisions"], bots)
        self._stack.callback(close)
        return parquet

    def simulate(self, spec: SimulationSpec, rows: bool) -> Json:
        """The summary of all that could be played."""
        log, tally = self.fault_log(plan := Plan.of(spec)), Tally()
        for chunk in self.play(plan, rows):
            log.add(chunk.reports)
            tally.add(tally_of(*chunk.played))
        return summarise(spec, tally)

    def queue(self, spec: SimulationSpec, url: str) -> Json:
        """The same, played by a service. A signal cancels the rest."""
        summary, before = summarise(spec, Tally()), self.games
        with self.holding_failure():
            queued = self._submit(spec, url)
            while queued:
                latest = queued.cancel() if self.stop.is_set() else queued.progress(wait=0.5)
                summary, self.games = latest["summary"], before + latest["games_done"]
                self.progress(self.games)
                if latest["status"] not in ("queued", "running"):
                    return queued.summary  # which raises if it failed
        return summary

    def _submit(self, spec: SimulationSpec, url: str) -> "cardfold.client.RemoteSimulation | None":
        """Wait for room, however long that takes. The client alone would give up."""
        client, has_told = cardfold.Client(url, retry_seconds=5), False
        while not self.stop.is_set():
            try:
                queued = client.simulate(**as_json(spec))
                return cardfold.Client(url).simulation(queued.id, owner_token=queued.owner_token)
            except Problem as problem:
                if problem.code != "rate_limited":
                    raise
                if not has_told:
                    print(f"Waiting for the service: {problem}", file=sys.stderr)
                has_told = True
                self.stop.wait(problem.retry_after)
        return None

    @contextmanager
    def holding_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failure = self.failure or error

    def end(self, figures: object, in_words: Callable[[], None], is_whole: bool = False) -> None:
        """Print what was found, as JSON or in words, and then why the run fell short."""
        if has_news := self.games or not self.failure:
            print(json.dumps(figures)) if self.flags.as_json else in_words()
        for line in (line for log in self.logs for line in log.totals()):
            print(line, file=sys.stderr)
        if self.games < self.planned and not is_whole and has_news:
            print(f"Stopped after {self.games:,} of {self.planned:,} games.", file=sys.stderr)
            raise self.failure or SystemExit(128 + self.signal)
        if self.failure:
            raise self.failure

    def _on_signal(self, number: int, frame: object) -> None:
        if not self.stop.is_set():
            self.signal, self._signalled_at = number, time.monotonic()
            self.stop.set()
        elif time.monotonic() > self._signalled_at + PATIENCE_SECONDS:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
