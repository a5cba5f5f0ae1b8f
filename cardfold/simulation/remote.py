"""A referee in a process of its own."""

import gc
import os
import signal
from collections.abc import Collection
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from subprocess import DEVNULL
from threading import Event

from cardfold import own_games
from cardfold.children import Child, naming_limits, python
from cardfold.engine import Problem, Unusable
from cardfold.simulation.chunks import Chunk, Plan, refereeing
from cardfold.user_code import own_traceback

EXIT_SECONDS = 5  # time to finish a move, and to see its bots out
STANDARD_ERROR = 2
ONE_THREAD = {"OPENBLAS_DEFAULT_NUM_THREADS": "1"}  # or each would start some for every core


class RemoteReferee:
    def __init__(self, plan: Plan, stops: Collection[Event]) -> None:
        """When any of the `stops` is set, it hands in the games that it has finished."""
        self.stops = stops
        with naming_limits():
            self.connection, theirs = Pipe()
            with theirs:
                pipe = theirs.fileno()
                command = python(__name__, pipe, own_games.source_of(plan.game) or "")
                streams = {"pass_fds": [pipe], "stdin": DEVNULL, "stdout": STANDARD_ERROR}
                self.child = Child(command, env=os.environ | ONE_THREAD, **streams)
        with suppress(ConnectionError):  # `play` will find how it ended
            self.connection.send(plan)

    def play(self, deals: range, retired: Collection[int]) -> Chunk:
        try:
            self.connection.send((deals, retired))
            while not self.connection.poll(0.05):
                if self._is_stopped():
                    self.child.process.terminate()
                    if not self.connection.poll(EXIT_SECONDS):
                        return Chunk()
            chunk: Chunk = self.connection.recv()
        except (EOFError, OSError):
            told = f"The process that played from deal {deals.start} on {self.child.fate()}."
            return Chunk(error=None if self._is_stopped() else Unusable(told))
        return chunk

    def hang_up(self) -> None:
        """Which asks it to end."""
        self.connection.close()

    def close(self) -> None:
        self.hang_up()
        self.child.end(EXIT_SECONDS)

    def _is_stopped(self) -> bool:
        return any(stop.is_set() for stop in self.stops)


def main(pipe: str, source: str) -> None:
    gc.set_threshold(20_000)  # loading the compiler makes many objects, and no garbage
    connection, stop = Connection(int(pipe)), Event()
    if source:
        own_games.load(source)
    with suppress(EOFError, ConnectionError), refereeing(connection.recv(), stop) as referee:
        signal.signal(signal.SIGTERM, lambda *_: stop.set())
        while True:
            chunk = referee.play(*connection.recv())
            if chunk.error and not isinstance(chunk.error, Problem | Unusable):
                chunk.error = Unusable(own_traceback(chunk.error))  # as it may not survive pickling
            connection.send(chunk)
    os._exit(0)  # the compiler takes long to unload
