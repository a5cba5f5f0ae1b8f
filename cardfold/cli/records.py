"""Finding a record in a file that has one, or one on each line."""

import json
from collections.abc import Iterable
from itertools import islice, tee

from cardfold.cli.files import JsonFile, parse_json, read_lines
from cardfold.engine.errors import Unusable
from cardfold.input.base import read
from cardfold.input.fields import whole_number
from cardfold.input.requests import DealChoice


def read_record(name: str, deal: str | None) -> JsonFile:
    lines, ahead = tee(read_lines(name))
    first_two = list(islice(filter(str.strip, ahead), 2))
    del ahead  # or it would keep every line
    if len(first_two) < 2 or not _is_record(first_two[0]):
        file = parse_json(name, "".join(lines))
        _refuse_look_alike(name, file.value)
        return file
    _refuse_look_alike(name, json.loads(first_two[0]))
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


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _pick(name: str, lines: Iterable[str], deal: int) -> JsonFile:
    seen = []
    for number, line in enumerate(lines):
        if _is_record(line):  # a line cut short by a crash need not hide the others
            seen.append(whole_number(json.loads(line).get("deal") or 0))
            if seen[-1] == deal:
                return parse_json(name, "\n" * number + line)
    raise Unusable(f"{name} has no deal {deal}. Its records are of deals {seen[0]} to {seen[-1]}.")
