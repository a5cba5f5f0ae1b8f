"""Replacing a finished game's stream by its packed events."""

import logging
import zlib

import msgspec

from cardfold.engine.errors import Problem
from service import keys
from service.games.aggregate import decoded, game_of
from service.games.log import GameLog
from service.store.batcher import Command
from service.store.damage import MISSHAPEN
from service.store.packed import Packed
from service.store.streams import SHORT_STREAM

logger = logging.getLogger(__name__)


def pack(log: GameLog, game_id: str) -> None:
    """One that is damaged, or of a newer format, stays as it is, and is not tried again."""
    unpacked, done = (keys.key(game_id[0], index) for index in ("unpacked", "packed"))
    latest = log.entries.latest_append(game_id)
    if not (finished_at := log.database.shards.send(("ZSCORE", unpacked, game_id))):
        return
    # ZREM goes first, so that a full Redis can make room this way.
    writes: list[Command] = [("ZREM", unpacked, game_id), ("ZADD", done, finished_at, game_id)]
    try:
        if packed := _packed(log, game_id):
            writes.append(("SET", keys.game(game_id, "events"), packed.encode()))
            if packed.seq <= SHORT_STREAM:
                writes.append(("UNLINK", keys.game(game_id, "snapshot")))
    except (Problem, zlib.error, *MISSHAPEN) as error:
        logger.warning("Game %s is left unpacked, after %s", game_id, type(error).__name__)
    log.streams.write_if(game_id, latest, writes)


def _packed(log: GameLog, game_id: str) -> Packed | None:
    if (head := log.streams.head(game_id)).packed:
        return None
    events = list(log.entries.between(game_id, 0, head.version.seq))
    log.entries.require_whole(game_id)
    _require_readable(game_id, events)
    packed = Packed.of(events, int(head.format), head.version.append_id)
    has_ended = msgspec.json.decode(events[-1])["type"] == "game_finished"
    if not has_ended or list(packed.events()) != events:
        raise ValueError("Its events would not come back as a finished game.")
    return packed


def _require_readable(game_id: str, events: list[bytes]) -> None:
    """Packing drops the snapshot, which may be all that still shows a damaged game."""
    try:
        game = game_of(events[0])
    except Problem:  # its code is not loaded
        for event in events:
            msgspec.json.decode(event, type=dict)
    else:
        list(decoded(game, game_id, events))
