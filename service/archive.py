"""All that an export holds: games, and around them players and contests, each as a line of JSON."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec

from cardfold.engine import Json
from cardfold.engine.errors import Unusable, require_known
from cardfold.engine.replay import first_difference
from cardfold.engine.values import encode
from service import keys
from service.contests.contest import Counted, counted
from service.contests.log import rows_of
from service.games import archive as games
from service.storage import Store
from service.store.aggregates import Log
from service.store.damage import MISSHAPEN
from service.store.entries import BATCH
from service.store.listing import all_ids
from service.store.streams import StreamMoved

PLAYER, GAME, CONTEST = KINDS = ("player", "game", "contest")  # in the order of an export


class Archived(msgspec.Struct, omit_defaults=True):
    """A player or a contest."""

    format: int
    kind: str
    id: str
    events: list[Json]
    table: list[Json] = []


class Line(NamedTuple):
    kind: str
    id: str
    is_new: bool


def _log(store: Store, kind: str) -> Log[Any, Any]:
    if kind not in (PLAYER, CONTEST):
        raise Unusable("This is no exported game, player or contest.")
    return store.players if kind == PLAYER else store.contests


def ids_of(store: Store, kind: str) -> Iterator[str]:
    return all_ids(store.shards, kind)


def exists(store: Store, its_id: str) -> bool:
    return any(store.shards.send(("EXISTS", keys.part(kind, its_id, "events"))) for kind in KINDS)


def export(store: Store, kind: str, its_id: str) -> Archived | games.Archived:
    if kind == GAME:
        return games.export_game(store.log, its_id)
    log = _log(store, kind)
    stored, entries = log.load(its_id), log.streams.entries
    events = list(entries.between(its_id, 0, stored.version.seq))
    entries.require_whole(its_id)
    try:
        log.fold(its_id, None, iter(events))
    except MISSHAPEN:
        raise entries.damaged(its_id, "its events do not fit together") from None
    table = rows_of(stored) if kind == CONTEST else []
    return Archived(log.format, kind, its_id, list(map(msgspec.json.decode, events)), table)


def import_line(store: Store, text: str) -> Line:
    """Add the events that the store lacks. Nothing is overwritten."""
    if (kind := games.kind_of(text)) == GAME:
        game = games.read_game(text)
        return Line(GAME, game.id, games.import_game(store.log, game))
    log = _log(store, kind)
    try:
        archived = msgspec.json.decode(text, type=Archived)
    except msgspec.DecodeError as error:
        raise Unusable(f"This is no exported {kind}. {error}") from None
    require_known(archived.format, log.format, "format")
    if not (keys.ID.fullmatch(archived.id) and archived.events):
        raise Unusable(f"A {kind} needs an id of 32 hex digits, and its events.")
    try:
        return Line(kind, archived.id, _import(store, log, archived))
    except StreamMoved:
        raise Unusable(
            f"The {kind} {archived.id} changed during the import. Run it again."
        ) from None


def _import(store: Store, log: Log[Any, Any], archived: Archived) -> bool:
    its_id, events = archived.id, [log.decode(encode(event)) for event in archived.events]
    log.after(None, iter(events))  # nothing is stored of one that does not fit together
    stored = log.load(its_id) if log.streams.entries.exists(its_id) else None
    held = list(log.events(its_id, 0, stored.version.seq)) if stored else []
    if held[: len(events)] != events[: len(held)]:
        raise Unusable(f"The {log.noun} {its_id} is here with other events, and was left as it is.")
    table = [store.contests.noting(its_id, archived.table)] if archived.table else []
    append = partial(log.append, its_id, is_whole=False)
    for start in range(len(held), len(events) - BATCH, BATCH):
        stored = append(stored, events[start : start + BATCH])
    if rest := events[stored.version.seq if stored else 0 :]:
        log.append(its_id, stored, rest, writes=table)
    return len(events) > len(held)


def fault_in(store: Store, kind: str, its_id: str) -> str | None:
    """A game must play again from its seed, and a contest must have counted its games rightly."""
    if kind == GAME:
        return first_difference(*games.history_of(games.stored_game(store.log, its_id)))
    events = export(store, kind, its_id).events
    for seq, fields in enumerate(events if kind == CONTEST else (), 1):
        event = store.contests.decode(encode(fields))
        if isinstance(event, Counted) and store.log.exists(event.game_id):  # or it has expired
            table = store.log.load(event.game_id).table
            due = table.finished and counted(event.number, event.game_id, event.lineup, table)
            if due != msgspec.structs.replace(event, at=None):
                return f"event {seq} counts game {event.game_id} otherwise than it ended."
    return None
