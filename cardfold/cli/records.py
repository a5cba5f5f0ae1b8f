"""Finding a record in a file that has one, or one on each line."""

import json
from collections.abc import Iterable
from itertools import islice, tee

from cardfold.cli.files import JsonFile, parse_json, read_lines
from cardfold.engine import Json
from cardfold.engine.errors import Unusable
from cardfold.input.base import read
from cardfold.input.fields import whole_number
from cardfold.input.requests import DealChoice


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
    return _pick(name, lines, read(DealChoice().load, {"deal": deal})["deal"])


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
    seen = []
    for number, line in enumerate(lines):
        record = _object_in(line)
        if record is not None:  # a line cut short by a crash need not hide the others
            seen.append(whole_number(record.get("deal") or 0))
            if seen[-1] == deal:
                return parse_json(name, "\n" * number + line)
    raise Unusable(f"{name} has no deal {deal}. Its records are of deals {seen[0]} to {seen[-1]}.")
