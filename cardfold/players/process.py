"""A user's bot in a process of its own: a Python script, or a program in any language."""

import codecs
import json
import os
import re
from abc import abstractmethod
from contextlib import suppress
from pathlib import Path
from threading import Event
from time import perf_counter

from cardfold import own_games
from cardfold.children import Child, python
from cardfold.engine import Json
from cardfold.engine.values import encode
from cardfold.games import GAMES
from cardfold.players import script_main
from cardfold.players.channel import Broken, Channel, Late, Warn, excerpt
from cardfold.players.function import BadAnswer, OwnBot
from cardfold.players.names import EXEC, command_of, from_its_folder

START_SECONDS = 30  # where moves have a limit
FIRST_MOVE_SECONDS = 2  # more for a program, which cannot say when it is ready
OURS = re.compile("REDIS|^CARDFOLD_|^OPENBLAS_DEFAULT_")  # settings that a bot does not get


class CannotStart(Broken):
    def __init__(self, why: object) -> None:
        super().__init__(f"cannot start. {why}")


def _environment(game: str) -> dict[str, str]:
    """Ours, less the service's secrets. With its hash seed fixed, a set has a fixed order."""
    kept = {name: value for name, value in os.environ.items() if not OURS.search(name)}
    for name in ("CARDFOLD_CACHE_DIR", "PYTHONPATH"):  # as the bot is in another folder
        if paths := os.environ.get(name):
            kept[name] = ":".join(str(Path(path).absolute()) for path in paths.split(":"))
    sources = filter(None, map(own_games.source_of, GAMES.values()))
    games = {own_games.SETTING: ",".join(sources), "CARDFOLD_GAME": game}
    return kept | games | {"PYTHONHASHSEED": "0"}


class Process(OwnBot):
    """It is started when it is first asked. `limit` is in seconds for a move."""

    def __init__(self, name: str, game: str, limit: float | None, stop: Event, warn: Warn) -> None:
        self.name, self.game, self.limit, self.stop, self.warn = name, game, limit, stop, warn
        self.channel: Channel | None = None

    def close(self, grace: float = 0) -> None:
        channel, self.channel = self.channel, None
        if channel:
            channel.close(grace)

    def start(self) -> Channel:
        """Ahead of its first move. A blank does no harm before a line of JSON."""
        return self._start(b" ")

    @abstractmethod
    def _launch(self, questions: int, answers: int, prints: int) -> Child: ...

    def _start(self, first: bytes) -> Channel:
        """It has started once it reads its input."""
        self.seconds, limit = None, self.limit and max(self.limit, START_SECONDS)
        try:
            self.channel = Channel(self._launch, self.stop, self.warn, first)
            self.channel.wait_until_read(limit)
        except Late:
            raise CannotStart(f"It was not ready for its input within {limit:g} s.") from None
        except Broken as why:
            raise CannotStart(f"It {why}") from None
        return self.channel

    def _exchange(self, channel: Channel, question: bytes) -> bytes:
        began = perf_counter()
        try:
            channel.send(question)
            return channel.receive(self.limit)
        finally:
            self.seconds = perf_counter() - began


class Script(Process):
    """`file.py:function` or `module:function`, for which `script_main` is the program."""

    def ask(self, view: Json, word: int) -> bytes:
        line = self._exchange(self.channel or self.start(), _question(view, word))
        if line.startswith(script_main.FAILED):
            raise BadAnswer(f"raised an error.\n{script_main.failure_in(line)}")
        return line

    def load(self) -> None:
        self.start()

    def start(self) -> Channel:
        if (channel := super().start()).heard:  # it speaks unasked only if its import fails
            raise CannotStart(script_main.failure_in(channel.receive(None)))
        return channel

    def _launch(self, questions: int, answers: int, prints: int) -> Child:
        pipes, env = (questions, answers), _environment(self.game)
        command = python(script_main.__name__, self.name, *pipes)
        return Child(command, env=env, pass_fds=pipes, stdout=prints, stderr=prints)


class Program(Process):
    """`exec:COMMAND`."""

    spell = staticmethod(json.dumps)

    def ask(self, view: Json, word: int) -> bytes:
        question, self.seconds = _question(view, word >> 11), None  # a double holds 53 bits
        if self.channel:
            self.channel.require_silence()
            line = self._exchange(self.channel, question)
        else:
            line = self._start(question).receive(self.limit and self.limit + FIRST_MOVE_SECONDS)
        line = line.removeprefix(codecs.BOM_UTF8)
        with suppress(ValueError, RecursionError):
            if isinstance(sent := json.loads(line), dict) and "type" in sent:
                return line
        raise Broken(  # as its real answer may follow, and would be out of step
            f"printed {excerpt(line)}, which is no move. A move is a JSON object with a type, "
            "on one line, and all else belongs on standard error."
        )

    def load(self) -> None:
        """A trial run, which ends as soon as it reads, and so before it has a line to act on."""
        self.start()
        self.close()

    def _launch(self, questions: int, answers: int, prints: int) -> Child:
        (command, folder), env = from_its_folder(command_of(self.name)), _environment(self.game)
        return Child(command, cwd=folder, env=env, stdin=questions, stdout=answers, stderr=prints)


def process_class(name: str) -> type[Script | Program]:
    return Program if name.startswith(EXEC) else Script


def _question(view: Json, random: int) -> bytes:
    return encode({"view": view, "random": random}) + b"\n"
