"""Events and snapshots as bytes."""

import hashlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

import service.games
import service.table
from schemas.limits import NEWEST_FORMAT, RULES_VERSION
from schemas.problems import Problem
from service.games import RULES
from service.games.rules import Event
from service.table.state import Table

encode_event = msgspec.json.Encoder().encode
_EVENT = msgspec.json.Decoder(Event)
_TABLE = msgspec.msgpack.Decoder(tuple[Table, msgspec.Raw])
_STATES = {game: msgspec.msgpack.Decoder(rules.State) for game, rules in RULES.items()}


def _code() -> str:
    folders = (Path(package.__file__ or "").parent for package in (service.games, service.table))
    sources = [Path(__file__), *sorted(path for folder in folders for path in folder.glob("*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]


CODE = _code()  # a snapshot is trusted only by the code that made it


def require_known(version: object, newest: int = NEWEST_FORMAT, what: str = "format") -> None:
    if version not in range(1, newest + 1):
        raise Problem(
            "storage_unavailable",
            f"This was stored with {what} {version}, but this release of cardfold reads only up to "
            f"{what} {newest}. It needs a newer release.",
            retry_after=60,
        )


def decode_event(fields: dict[bytes, bytes]) -> Event:
    require_known(int(fields[b"format"]))
    event = _EVENT.decode(fields[b"event"])
    if event["type"] == "game_created":
        require_known(event["rules"], RULES_VERSION, "rules version")
    return event


def encode_snapshot(table: Table) -> bytes:
    return msgspec.msgpack.encode((replace(table, state=None), table.state))


def decode_snapshot(snapshot: bytes) -> Table | None:
    try:
        table, state = _TABLE.decode(snapshot)
        return replace(table, state=_STATES[table.setup.game].decode(state))
    except msgspec.DecodeError:
        return None
