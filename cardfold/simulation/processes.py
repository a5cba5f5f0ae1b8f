"""Referees in processes of their own, one for each core, since Python cannot share one."""

import os
import pickle
import signal
import threading
from collections.abc import Collection
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from subprocess import DEVNULL

from cardfold import own_games
from cardfold.children import Child, allow_open_files, naming_limits, python
from cardfold.engine.errors import Problem, Unusable
from cardfold.simulation.chunks import Chunk, Plan, refereeing
from cardfold.user_code import own_traceback

EXIT_SECONDS = 5  # time to finish a move, and to see its bots out
STANDARD_ERROR = 2


class Referees:
    """Each thread that calls `play` gets a referee of its own, whose deals are thus in order."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._own, self._lock = plan, threading.local(), threading.Lock()
        self._started: list[tuple[Child, Connection]] = []
        self._stopping = False

    def play(self, deals: range, retired: Collection[int]) -> Chunk:
        with self._lock:
            if self._stopping:
                return Chunk()
            if is_new := not hasattr(self._own, "job"):
                self._own.job = self._start()
        child, connection = self._own.job
        try:
            if is_new:
                connection.send((own_games.source_of(self.plan.game), pickle.dumps(self.plan)))
            connection.send((deals, retired))
            chunk: Chunk = connection.recv()
        except (EOFError, OSError):
            child.process.wait()
            told = f"The process that played from deal {deals.start} on {child.fate()}."
            return Chunk(error=None if self._stopping else Unusable(told))
        return chunk

    def stop(self) -> None:
        """Each hands in the games that it has finished."""
        with self._lock:
            self._stopping = True
        for child, _ in self._started:
            child.process.terminate()

    def close(self) -> None:
        self.stop()
        for child, _ in self._started:
            child.end(EXIT_SECONDS)

    def _start(self) -> tuple[Child, Connection]:
        allow_open_files(64 + len(self._started))
        with naming_limits():
            ours, theirs = Pipe()
        with theirs, naming_limits():
            pipe = theirs.fileno()
            command = python(__name__, pipe)
            child = Child(command, pass_fds=[pipe], stdin=DEVNULL, stdout=STANDARD_ERROR)
        self._started.append((child, ours))
        return child, ours


def main(pipe: str) -> None:
    connection, stop = Connection(int(pipe)), threading.Event()
    with suppress(EOFError, ConnectionError):
        source, pickled = connection.recv()
        if source:
            own_games.load(source)
        with refereeing(pickle.loads(pickled), stop) as referee:
            signal.signal(signal.SIGTERM, lambda *_: stop.set())
            while not stop.is_set():
                if connection.poll(0.05):
                    connection.send(_portable(referee.play(*connection.recv())))
    os._exit(0)  # the compiler takes long to unload


def _portable(chunk: Chunk) -> Chunk:
    """An error of a user's game may not survive pickling, and its traceback never does."""
    if chunk.error and not isinstance(chunk.error, Problem | Unusable):
        chunk.error = Unusable(own_traceback(chunk.error))
    return chunk
