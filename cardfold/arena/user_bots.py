"""The three kinds of a user's bot. Each gets a view and 64 random bits, and answers in JSON."""

import codecs
import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from random import Random
from threading import Event
from time import perf_counter

from cardfold.arena import host
from cardfold.arena.channel import Broken, Channel, Late, excerpt
from cardfold.arena.child import Child, python
from cardfold.arena.own_bot import EXEC, Choose, as_line, check, command_of
from cardfold.engine.values import Json, as_json, encode

START_SECONDS = 30  # where moves have a limit
FIRST_MOVE_SECONDS = 2  # more for a program, which cannot say when it is ready
EXIT_SECONDS = 1


class Raised(Exception):
    """A bot failed in one move, and can be asked for the next."""


class CannotStart(Broken):
    def __init__(self, why: object) -> None:
        super().__init__(f"cannot start. {why}")


class Bot(ABC):
    seconds: float | None = None  # that its last move took, unless it was also starting

    @abstractmethod
    def ask(self, view: Json, word: int) -> bytes: ...

    def spell(self, line: bytes) -> str:
        """An answer as its author wrote it."""
        return repr(json.loads(line))

    def hang_up(self) -> None:
        """There will be no more moves."""
        return

    def close(self, grace: float = 0) -> None:
        """End its process. It gets a new one if it is asked again."""
        return


class Function(Bot):
    """In the caller's own process, so that it can be any callable, and its errors come through."""

    def __init__(self, choose: Choose) -> None:
        self.choose = choose

    def ask(self, view: Json, word: int) -> bytes:
        return as_line(self.choose(as_json(view), Random(word)))


class _InProcess(Bot):
    def __init__(
        self, name: str, limit: float | None, stop: Event, warn: Callable[[str], None]
    ) -> None:
        self.name, self.limit, self.stop, self.warn = name, limit, stop, warn
        self.start_limit = limit and max(limit, START_SECONDS)
        self.channel: Channel | None = None

    def hang_up(self) -> None:
        if self.channel:
            self.channel.hang_up()

    def close(self, grace: float = 0) -> None:
        channel, self.channel = self.channel, None
        if channel:
            channel.close(grace)

    def _exchange(self, channel: Channel, question: bytes) -> bytes:
        began = perf_counter()
        try:
            channel.send(question)
            return channel.receive(self.limit)
        finally:
            self.seconds = perf_counter() - began


class Script(_InProcess):
    """`file.py:function` or `module:function`."""

    def ask(self, view: Json, word: int) -> bytes:
        line = self._exchange(self.channel or self._start(), _question(view, word))
        if line.startswith(host.FAILED):
            raise Raised(f"raised an error.\n{host.failure_in(line)}")
        return line

    def _start(self) -> Channel:
        self.seconds = None
        try:
            self.channel = Channel(self._launch, self.stop, self.warn)
            line = self.channel.receive(self.start_limit)
        except Late:
            raise CannotStart(f"Its import took over {self.start_limit:g} s.") from None
        except Broken as why:
            raise CannotStart(f"It {why}") from None
        if line != host.READY:
            raise CannotStart(host.failure_in(line))
        return self.channel

    def _launch(self, questions: int, answers: int, prints: int) -> Child:
        command = python(host.__name__, self.name, questions, answers)
        return Child(command, pass_fds=(questions, answers), stdout=prints, stderr=prints)


class Program(_InProcess):
    """`exec:COMMAND`."""

    def ask(self, view: Json, word: int) -> bytes:
        self.seconds = None
        question = _question(view, word >> 11)  # so that a double holds it
        if self.channel:
            self.channel.require_silence()
            line = self._exchange(self.channel, question)
        else:
            line = self._start(question).receive(self.limit and self.limit + FIRST_MOVE_SECONDS)
        line = line.removeprefix(codecs.BOM_UTF8)
        if not _looks_like_a_move(line):  # its real answer may follow, and would be out of step
            raise Broken(
                f"printed {excerpt(line)}, which is no move. A move is a JSON object with a "
                "type, on one line, and all else belongs on standard error."
            )
        return line

    def spell(self, line: bytes) -> str:
        return json.dumps(json.loads(line))

    def _start(self, question: bytes) -> Channel:
        """It has started once it reads its input."""
        try:
            self.channel = Channel(self._launch, self.stop, self.warn)
        except Broken as why:
            raise CannotStart(f"It {why}") from None
        try:
            self.channel.send(question)
            self.channel.wait_until_read(self.start_limit)
        except Late:
            raise CannotStart(f"It read no input within {self.start_limit:g} s.") from None
        return self.channel

    def _launch(self, questions: int, answers: int, prints: int) -> Child:
        return Child(command_of(self.name), stdin=questions, stdout=answers, stderr=prints)


@contextmanager
def as_function(name: str) -> Iterator[Choose]:
    """A bot as the command names it, in a process of its own, for a `Client` to play with."""
    check(name, ())
    kind = Program if name.startswith(EXEC) else Script
    with closing(kind(name, None, Event(), partial(print, name, file=sys.stderr))) as bot:
        yield lambda view, rng: json.loads(bot.ask(view, rng.getrandbits(64)))


def _question(view: Json, random: int) -> bytes:
    return encode({"view": view, "random": random}) + b"\n"


def _looks_like_a_move(line: bytes) -> bool:
    try:
        return isinstance(sent := json.loads(line), dict) and "type" in sent
    except (ValueError, RecursionError):
        return False
