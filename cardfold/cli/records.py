"""Finding a record in a file that has one, or one on each line."""

import json
from collections.abc import Iterable
from itertools import islice, tee

from cardfold.cli.files import JsonFile, parse_json, read_lines
from cardfold.engine import Json, limits
from cardfold.engine.errors import Unusable
from cardfold.input.base import read_field
from cardfold.input.fields import Integer, whole_number


def read_record(name: str, deal: str | None) -> JsonFile:
    lines, ahead = tee(read_lines(name))
    first_two = list(islice(filter(str.strip, ahead), 2))
    del ahead  # or it would keep every line
    if len(first_two) < 2 or (first := _object_in(first_two[0])) is None:
        file = parse_json(name, "".join(lines))
        _refuse_look_alike(name, file.value)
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
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _pick(name: str, lines: Iterable[str], deal: int) -> JsonFile:
    """A line that was cut short by a crash need not hide the others, but may be the one."""
    seen, broken = [], ""
    try:
        for number, line in enumerate(lines):
            if (record := _object_in(line)) is not None:
                seen.append(whole_number(record.get("deal") or 0))
                if seen[-1] == deal:
                    return parse_json(name, "\n" * number + line)
            elif line.strip() and not broken:
                broken = f" But line {number + 1} is no whole record: it is cut short, or broken."
    except Unusable as why:
        broken = f" But then: {why}"
    known = f"Its records are of deals {seen[0]} to {seen[-1]}."
    raise Unusable(f"{name} has no deal {deal}. {known}{broken}")
