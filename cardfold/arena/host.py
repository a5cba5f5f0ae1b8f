"""The process of a Python bot. It reads what an `exec:` bot does, but on pipes of its own."""

import os
import sys
from random import Random

import msgspec

from cardfold.arena.own_bot import Choose, as_line, load
from cardfold.engine import Json
from cardfold.engine.errors import Unusable
from cardfold.user_code import own_traceback

READY = b"ready"
FAILED = b"!"  # begins a line that tells of an error, with NUL for its line ends
LONGEST_ERROR = 20_000


def main(name: str, *pipes: str) -> None:
    questions, answers = map(int, pipes)
    os.set_inheritable(questions, False)
    os.set_inheritable(answers, False)
    sys.argv[:], sys.stdout = [name], sys.stderr
    with os.fdopen(answers, "wb", buffering=0) as out, os.fdopen(questions, "rb") as lines:
        try:
            choose = load(name)
        except Unusable as error:
            out.write(_failure(str(error)) + b"\n")
            return
        out.write(READY + b"\n")
        for question in map(msgspec.json.Decoder().decode, lines):
            out.write(_answer(choose, question) + b"\n")


def _answer(choose: Choose, question: Json) -> bytes:
    try:
        return as_line(choose(question["view"], Random(question["random"])))
    except (Exception, SystemExit) as error:
        return _failure(own_traceback(error))


def _failure(text: str) -> bytes:
    told, half = text.encode(errors="backslashreplace"), LONGEST_ERROR // 2
    if len(told) > LONGEST_ERROR:
        told = told[:half] + b" ... " + told[-half:]
    return FAILED + told.replace(b"\n", b"\0")


def failure_in(line: bytes) -> str:
    return line.removeprefix(FAILED).replace(b"\0", b"\n").decode(errors="replace")
