"""Users' files, read however their editor saved them."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple, cast

import click

from cardfold.engine.errors import Problem, Unusable
from cardfold.input.fields import SURROGATE

GAP = re.compile(r"[\s,:]*")
GZIP = b"\x1f\x8b"
OTHER_FORMATS = (b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zX", b"BZh", b"PAR1")


def marked_lines(name: str) -> Iterator[str]:
    """Of a file, or with `-` standard input: in UTF-8, -16 or -32, with any line ends, or gzipped.

    Bytes that are not text are marked, for `require_text` to find.
    """
    with click.open_file(name, "rb") as raw:
        file = io.BufferedReader(raw)  # type: ignore[type-var]
        unpacked = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
        try:
            if (start := unpacked.peek(4)[:4]).startswith(OTHER_FORMATS):
                raise Unusable(
                    f"{name}: this file is compressed, and not by gzip. Unpack it first."
                )
            yield from io.TextIOWrapper(unpacked, json.detect_encoding(start), "cardfold.mark")
        except (EOFError, gzip.BadGzipFile, zlib.error) as why:
            raise Unusable(f"{name}: this gzip file is cut short, or damaged ({why}).") from None


codecs.register_error(
    "cardfold.mark", lambda error: ("\udcff", cast(UnicodeDecodeError, error).end)
)


def require_text(text: str, where: str = "") -> str:
    if SURROGATE.search(text):
        raise Unusable(f"{where}this is not UTF-8. Save the file as UTF-8.")
    return text


def read_lines(name: str) -> Iterator[str]:
    for number, line in enumerate(marked_lines(name), 1):
        yield require_text(line, f"{name}, line {number}: ")


class JsonFile(NamedTuple):
    name: str
    text: str
    value: object

    def blame(self, problem: Problem, under: str = "") -> Unusable | Problem:
        """The problem with the line of its first faulty field, if that is in this file."""
        path = next(iter(problem.extra.get("errors", ())), "")
        if not path.startswith(under):
            return problem
        start = _find(self.text, path.removeprefix(under).strip(".").split("."))
        line = self.text.count("\n", 0, start) + 1
        return Unusable(f"{self.name}, line {line}: {problem.detail}")


def read_json(name: str) -> JsonFile:
    return parse_json(name, "".join(read_lines(name)))


def parse_json(name: str, text: str) -> JsonFile:
    try:
        return JsonFile(name, text, json.loads(text))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at") if text.strip() else "The file is empty"
        raise Unusable(f"{name}, line {error.lineno}, column {error.colno}: {cause}.") from None
    except (RecursionError, ValueError):
        raise Unusable(f"{name}: this JSON nests too deep, or has a huge number.") from None


def _find(text: str, path: list[str]) -> int:
    """Where in valid JSON the value at a path begins, or the nearest that encloses it."""
    start = len(text) - len(text.lstrip())
    for step in path:
        start = dict(_members(text, start)).get(step, start)
    return start


def _members(text: str, start: int) -> Iterator[tuple[str, int]]:
    def skip(position: int) -> int:
        gap = GAP.match(text, position)
        return gap.end() if gap else position

    parse, position, index = json.JSONDecoder().raw_decode, skip(start + 1), 0
    while text[start] in "[{" and text[position] not in "]}":
        name = str(index)
        if text[start] == "{":
            name, end = parse(text, position)
            position = skip(end)
        yield name, position
        position, index = skip(parse(text, position)[1]), index + 1
