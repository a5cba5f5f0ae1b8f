"""Games as lines of JSON, whole: every event with its secrets, and the hashes of the tokens."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import msgspec

from schemas.limits import RULES_VERSION
from schemas.problems import Problem, Unusable
from service.games import RULES
from service.games.rules import Event
from service.store import Store
from service.store.damage import MISSHAPEN, damaged
from service.store.encoding import decode_snapshot, encode_snapshot, require_known
from service.store.log import BATCH, ID, StreamMoved
from service.table.state import Table, fold

Moment = Annotated[int, msgspec.Meta(ge=0, lt=253_402_300_800_000)]  # before the year 10000


class Archived(msgspec.Struct):
    format: int
    id: str
    next_game: str | None
    events: list[Event]


def stored_game(store: Store, game_id: str) -> Archived:
    try:
        game = store.log.load(game_id)
    except Problem as problem:
        if problem.code == "not_found" and store.log.exists(game_id):
            raise damaged("Game", game_id, "all its events are missing") from None
        raise
    events = list(store.log.events(game_id, game.table.seq))
    return Archived(game.table.format, game_id, game.next_game, events)


def export_game(store: Store, game_id: str) -> bytes:
    archived = stored_game(store, game_id)
    _require_sound(archived)  # now, and not on the day when the backup is needed
    return msgspec.json.encode(archived) + b"\n"


def read_game(text: str) -> Archived:
    """Raises Unusable, or the Problem of a newer format, unless the game can be stored."""
    try:
        fields = msgspec.json.decode(text, type=dict)
        if isinstance(fields.get("format"), int):  # first, as a newer format may have other fields
            require_known(fields["format"])
        game = msgspec.convert(fields, Archived)
    except msgspec.DecodeError as error:
        raise Unusable(f"This is no exported game. {error}") from None
    except RecursionError:
        raise Unusable("This is no exported game. It nests too deep.") from None
    _require_sound(game)
    return game


def _require_sound(game: Archived) -> None:
    if not all(ID.fullmatch(game_id) for game_id in (game.id, game.next_game or game.id)):
        raise Unusable("A game's id must be 32 hex digits.")
    table, fault = None, "the first is missing"
    with suppress(*MISSHAPEN):
        for seq, event in enumerate(game.events, 1):
            fault = f"event {seq} is misshapen, or cannot follow those before it"
            if not table:
                require_known(event["rules"], RULES_VERSION, "rules version")
            msgspec.convert(event["at"], Moment)
            table = fold([event], table)
        if table:
            fault = "one of them has a value of the wrong kind"
            if decode_snapshot(encode_snapshot(table)):
                return
    raise Unusable(f"The events of game {game.id} do not fit together: {fault}.")


def import_game(store: Store, game: Archived) -> bool:
    """Add the events that the store lacks, and say if there were any. Nothing is overwritten."""
    table, append, stored = None, b"", []
    if store.log.exists(game.id):
        _, table, append, *_ = store.log.load(game.id)
        stored = list(store.log.events(game.id, table.seq))
    if stored[: len(game.events)] != game.events[: len(stored)]:
        raise Unusable(f"Game {game.id} is here with other events, and was left as it is.")
    try:
        _append(store, game, table, append)
    except StreamMoved:
        raise Unusable(f"Game {game.id} changed during the import. Run it again.") from None
    if game.next_game:
        store.log.link(game.id, game.next_game)
    return len(game.events) > len(stored)


def _append(store: Store, game: Archived, table: Table | None, append: bytes) -> None:
    for batch in _batches(game, after=table.seq if table else 0):
        table = fold(batch, table)
        is_last = table.seq == len(game.events)  # no bot may play on from the middle
        append = store.log.append(game.id, append, batch, table, wake=is_last)


def _batches(game: Archived, after: int) -> Iterator[list[Event]]:
    """Cut only before a move, so that an import that is cut short leaves a sound game."""
    moves = RULES[game.events[0]["game"]].MOVES
    batch: list[Event] = []
    for event in game.events[after:]:
        if len(batch) >= BATCH and event["type"] in moves:
            yield batch
            batch = []
        batch.append(event)
    if batch:
        yield batch
