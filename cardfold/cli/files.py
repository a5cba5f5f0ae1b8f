"""Users' files: a layout, a record, or a record on each line."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice, tee
from typing import NamedTuple

import click

from cardfold.engine import Json, Problem, Unusable, limits
from cardfold.input.fields import SURROGATE, Integer, read_field, whole_number

OTHER_ARCHIVES = (b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zX", b"BZh", b"PAR1")
NEXT_VALUE = re.compile(r"[^\s,:]")


def marked_lines(name: str) -> Iterator[str]:
    """Of a file, or with `-` standard input: in UTF-8, -16 or -32, with any line ends, or gzipped.

    Bytes that are not UTF-8 are marked, for `require_text` to find.
    """
    with click.open_file(name, "rb") as raw:
        file = io.BufferedReader(raw)  # type: ignore[type-var]
        unpacked = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            if (start := unpacked.peek(4)[:4]).startswith(OTHER_ARCHIVES):
                raise Unusable(f"{name} is compressed, and not by gzip. Unpack it first.")
            yield from io.TextIOWrapper(unpacked, json.detect_encoding(start), "surrogateescape")
        except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError) as why:
            raise Unusable(f"{name}: this file is cut short, or damaged ({why}).") from None


def require_text(text: str, where: str = "") -> str:
    if SURROGATE.search(text):
        raise Unusable(f"{where}this is not UTF-8. Save the file as UTF-8.")
    return text


def _read_lines(name: str) -> Iterator[str]:
    for number, line in enumerate(marked_lines(name), 1):
        yield require_text(line, f"{name}, line {number}: ")


class JsonFile(NamedTuple):
    name: str
    text: str
    value: object

    def blame(self, problem: Problem, under: str = "") -> Unusable | Problem:
        """The problem with the line of its first faulty field, if that is in this file."""
        if not (path := next(iter(problem.extra.get("errors", ())), "")).startswith(under):
            return problem
        start = _next_value(self.text, 0)
        for step in path.removeprefix(under).strip(".").split("."):
            start = dict(_members(self.text, start)).get(step, start)
        line = self.text.count("\n", 0, start) + 1
        return Unusable(f"{self.name}, line {line}: {problem.detail}")


def _next_value(text: str, start: int) -> int:
    return next(NEXT_VALUE.finditer(text, start)).start()


def _members(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Where each begins, in the valid list or object that begins at `start`."""
    parse, end, names = json.JSONDecoder().raw_decode, start + 1, map(str, count())
    while text[start] in "[{" and text[at := _next_value(text, end)] not in "]}":
        name, end = parse(text, at) if text[start] == "{" else (next(names), at)
        yield name, (at := _next_value(text, end))
        end = parse(text, at)[1]


def read_json(name: str, lines: Iterable[str] | None = None) -> JsonFile:
    text = "".join(lines or _read_lines(name))
    try:
        return JsonFile(name, text, json.loads(text))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at") if text.strip() else "The file is empty"
        raise Unusable(f"{name}, line {error.lineno}, column {error.colno}: {cause}.") from None
    except (RecursionError, ValueError):
        raise Unusable(f"{name}: this JSON nests too deep, or has a huge number.") from None


def read_record(name: str, deal: str | None) -> JsonFile:
    lines, ahead = tee(_read_lines(name))
    first_two = list(islice(filter(str.strip, ahead), 2))
    del ahead  # or it would keep every line
    if len(first_two) < 2 or (first := _object_in(first_two[0])) is None:
        _refuse_look_alike(name, (file := read_json(name, lines)).value)
        return file
    _refuse_look_alike(name, first)
    if deal is None:
        raise Unusable(f"{name} has a record on each line. Pick one with --deal.")
    return _pick(name, lines, read_field("deal", Integer(0, limits.LAST_DEAL), deal))


def _refuse_look_alike(name: str, value: object) -> None:
    """The other JSON in which the service gives out whole games."""
    fields = set(value) if isinstance(value, dict) and "game" not in value else set()
    if fields >= {"next_game", "events"}:
        raise Unusable(f"{name} is an export, not a record. Import it, and get a game's /record.")
    if fields >= {"finished_at", "record"} or fields >= {"games", "next"}:
        raise Unusable(f"{name} is from the feed. Give only the `record` of one of its games.")


def _object_in(line: str) -> Json | None:
    with suppress(ValueError, RecursionError):  # files that were joined may each bring a mark
        return value if isinstance(value := json.loads(line.lstrip("\ufeff")), dict) else None
    return None


def _pick(name: str, lines: Iterable[str], deal: int) -> JsonFile:
    """A line that was cut short by a crash need not hide the others, but may be the one."""
    seen, broken = [], ""
    try:
        for number, line in enumerate(lines):
            if (record := _object_in(line)) is not None:
                seen.append(whole_number(record.get("deal") or 0))
                if seen[-1] == deal:
                    return read_json(name, ["\n" * number, line.lstrip("\ufeff")])
            elif line.strip() and not broken:
                broken = f" But line {number + 1} is no whole record: it is cut short, or broken."
    except Unusable as why:
        broken = f" But then: {why}"
    known = f"Its records are of deals {seen[0]} to {seen[-1]}."
    raise Unusable(f"{name} has no deal {deal}. {known}{broken}")
