"""The process of a Python bot. It reads what an `exec:` bot does, but on pipes of its own."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random

import msgspec

from cardfold.engine import Json, Unusable
from cardfold.input.from_python import plain
from cardfold.players.names import source_and_function
from cardfold.user_code import folder_of, import_source, own_traceback

FAILED = b"!"  # begins a line that tells of an error, with NUL for its line ends
LONGEST_ERROR = 20_000

Choose = Callable[[Json, Random], object]

_encode = msgspec.json.Encoder(enc_hook=plain).encode


def main(name: str, *pipes: str) -> None:
    questions, answers = map(int, pipes)
    os.set_inheritable(questions, False)
    os.set_inheritable(answers, False)
    sys.argv[:], sys.stdout = [name], sys.stderr
    with os.fdopen(answers, "wb", buffering=0) as out, os.fdopen(questions, "rb") as lines:
        try:
            choose = _load(name)
        except Unusable as error:
            out.write(_failure(str(error)) + b"\n")
            return
        for question in map(msgspec.json.Decoder().decode, filter(bytes.strip, lines)):
            out.write(_answer(choose, question) + b"\n")


def _load(name: str) -> Choose:
    """As if it ran by itself: in its own folder, which comes first on the path."""
    source, function = source_and_function(name)
    sys.path.insert(0, folder := folder_of(source))
    source = str(Path(source).resolve()) if source.endswith(".py") else source
    os.chdir(folder)
    try:
        module = import_source(source, as_script=True)
        if "cardfold" in vars(module) or "cardfold.positions" in sys.modules:
            import_module("cardfold.own_games").load_listed()  # now, when no clock is running
    except (Exception, SystemExit) as error:
        raise Unusable(f"Cannot import the bot {name}.\n{own_traceback(error)}") from None
    choose: Choose | None = getattr(module, function, None)
    if not callable(choose):
        raise Unusable(f"Cannot import the bot {name}: {source} has no function {function}.")
    return choose


def _answer(choose: Choose, question: Json) -> bytes:
    try:
        return as_line(choose(question["view"], Random(question["random"])))
    except (Exception, SystemExit) as error:
        return _failure(own_traceback(error))


def as_line(answer: object) -> bytes:
    """What a function returned, in JSON. numpy's numbers and arrays are as good as Python's."""
    try:
        return _encode(answer)
    except (TypeError, ValueError, RecursionError):
        return _encode(ascii(answer)[:200])


def _failure(text: str) -> bytes:
    told, half = text.encode(errors="backslashreplace"), LONGEST_ERROR // 2
    if len(told) > LONGEST_ERROR:
        told = told[:half] + b" ... " + told[-half:]
    return FAILED + told.replace(b"\n", b"\0")


def failure_in(line: bytes) -> str:
    return line.removeprefix(FAILED).replace(b"\0", b"\n").decode(errors="replace")
