"""Games as lines of JSON, whole: every event with its secrets, and the hashes of the tokens."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

import msgspec

from cardfold.engine import Event, Game, Json, MoveEvent
from cardfold.engine.errors import Problem, Unusable, require_known
from cardfold.engine.events import GameCreated
from cardfold.engine.limits import GAME_FORMAT
from cardfold.engine.snapshot import encode_snapshot
from cardfold.engine.table import Table, evolve, fold, fold_log
from cardfold.engine.values import encode
from cardfold.games import GAMES
from service.games.log import GameLog, indexing
from service.games.schedule import unscheduling
from service.games.uptime import Uptime
from service.keys import ID
from service.store.damage import MISSHAPEN, damaged
from service.store.entries import BATCH
from service.store.streams import Append, StreamMoved, Version

Moment = Annotated[int, msgspec.Meta(ge=0, lt=253_402_300_800_000)]  # before the year 10000


class Archived(msgspec.Struct):
    """Its events stay plain JSON, so that none loses a field on the way."""

    format: int
    id: str
    next_game: str | None
    events: list[Json]


class _Outline(msgspec.Struct):
    id: str
    events: list[msgspec.Raw]


class _Kind(msgspec.Struct):
    kind: str = "game"


class History(NamedTuple):
    """The same events, read by their game."""

    game: Game
    events: list[Event]


def stored_game(log: GameLog, game_id: str) -> Archived:
    """Needs no game's code."""
    try:
        head = log.streams.head(game_id)
    except Problem as problem:
        if problem.code == "not_found" and log.exists(game_id):
            raise damaged("game", game_id, "all its events are missing") from None
        raise
    events: list[Json] = []
    for entry in log.entries.between(game_id, 0, head.version.seq):
        try:
            events.append(msgspec.json.decode(entry, type=dict))
        except MISSHAPEN:
            raise damaged("game", game_id, f"event {len(events) + 1} cannot be read") from None
    log.entries.require_whole(game_id)
    next_game = (head.notes[0] or b"").decode() or None
    return Archived(int(head.format), game_id, next_game, events)


def export_game(log: GameLog, game_id: str) -> Archived:
    archived = stored_game(log, game_id)
    try:
        history_of(archived)  # a fault shows now, and not on the day when the backup is needed
    except Problem as problem:
        if problem.code != "game_not_loaded":  # which must not keep it out of the backup
            raise
    return archived


def kind_of(text: str) -> str:
    """Of a line of an export. What cannot be read is taken for a game, which will say why."""
    with suppress(*MISSHAPEN):
        return msgspec.json.decode(text, type=_Kind).kind
    return "game"


def outline_of(text: str) -> tuple[str, int]:
    """An exported game's id, and how many events it has."""
    with suppress(*MISSHAPEN):
        outline = msgspec.json.decode(text, type=_Outline)
        if ID.fullmatch(outline.id):
            return outline.id, len(outline.events)
    raise Unusable("This is no exported game.")


def read_game(text: str) -> Archived:
    """Raises Unusable, or the Problem of a newer format."""
    try:
        fields = msgspec.json.decode(text, type=dict)
        if isinstance(fields.get("format"), int):  # first, as a newer format may have other fields
            require_known(fields["format"], GAME_FORMAT, "format")
        return msgspec.convert(fields, Archived)
    except msgspec.DecodeError as error:
        raise Unusable(f"This is no exported game. {error}") from None
    except RecursionError:
        raise Unusable("This is no exported game. It nests too deep.") from None


def history_of(archived: Archived) -> History:
    """Raises unless the events make a game that can be stored."""
    if not all(ID.fullmatch(its_id) for its_id in (archived.id, archived.next_game or archived.id)):
        raise Unusable("A game's id must be 32 hex digits.")
    events: list[Event] = []
    table, fault = None, "the first is missing"
    with suppress(*MISSHAPEN):
        for seq, fields in enumerate(archived.events, 1):
            fault = f"event {seq} is misshapen, or cannot follow those before it"
            msgspec.convert(fields["at"], Moment)
            game = table.game if table else GAMES[msgspec.convert(fields, GameCreated).game]
            events.append(game.decode_event(encode(fields)))
            table = evolve(table, events[-1]) if table else fold_log(game, events)
        if table:
            fault = "one of them has a value of the wrong kind"
            encode_snapshot(table)
            return History(table.game, events)
    raise Unusable(f"The events of game {archived.id} do not fit together: {fault}.")


def import_game(log: GameLog, archived: Archived) -> bool:
    """Add the events that the store lacks, and say if there were any. Nothing is overwritten."""
    history, table, append, stored = history_of(archived), None, b"", []
    if log.exists(archived.id):
        stored = stored_game(log, archived.id).events  # first, as it knows an emptied stream
        _, table, append, *_ = log.load(archived.id)
        if len(stored) < min(table.seq, len(archived.events)):
            raise _changed(archived)
    if stored[: len(archived.events)] != archived.events[: len(stored)]:
        raise Unusable(f"Game {archived.id} is here with other events, and was left as it is.")
    try:
        _append(log, archived, history, table, append)
    except StreamMoved:
        raise _changed(archived) from None
    if archived.next_game:
        log.link(archived.id, archived.next_game)
    return len(archived.events) > len(stored)


def _changed(archived: Archived) -> Unusable:
    return Unusable(f"Game {archived.id} changed during the import. Run it again.")


def _append(
    log: GameLog, archived: Archived, history: History, table: Table | None, append: bytes
) -> None:
    """The very bytes that were exported, in their own format."""
    version = Version(table.seq if table else 0, append)
    for batch in _batches(history.events, start=version.seq):
        events, encoded = history.events[batch], list(map(encode, archived.events[batch]))
        table = fold(table, events) if table else fold_log(history.game, events)
        writes = indexing(archived.id, events, table)
        if table.seq < len(history.events):  # no bot may play on from the middle
            writes += unscheduling(archived.id)
        elif not table.finished:
            Uptime(log.database.scripts).await_service(archived.id)
        step = Append(encoded, table, writes, is_last=table.finished, format=archived.format)
        version = log.streams.append(archived.id, version, step)


def _batches(events: Sequence[Event], start: int) -> Iterator[slice]:
    """Cut only before a move, so that an import that is cut short leaves a sound game."""
    for index in range(start, len(events)):
        if index - start >= BATCH and isinstance(events[index], MoveEvent):
            yield slice(start, index)
            start = index
    if start < len(events):
        yield slice(start, len(events))
