"""Replacing a finished game's stream by its packed events."""

import logging
import zlib

import msgspec

from cardfold.engine.errors import Problem
from service.store import keys, snapshots
from service.store.damage import MISSHAPEN
from service.store.entries import is_end
from service.store.feed import Feed
from service.store.log import EventLog, decoded, game_of
from service.store.packed import Packed

log = logging.getLogger(__name__)


class Packer:
    def __init__(self, event_log: EventLog, feed: Feed) -> None:
        self.log, self.feed = event_log, feed

    def pack(self, game_id: str) -> None:
        """One that is damaged, or of a newer format, stays as it is, and is not tried again."""
        if self.feed.drop_if_gone(game_id):
            return
        try:
            packed = self._packed(game_id)
        except (Problem, zlib.error, *MISSHAPEN) as error:
            log.warning("Game %s is left unpacked, after %s", game_id, type(error).__name__)
            packed = None
        own = [keys.game(game_id, part) for part in ("events", "snapshot")]
        used = [*own, *(keys.key(game_id[0], index) for index in ("unpacked", "packed"))]
        if packed:
            is_long = int(packed.seq > snapshots.SHORT_GAME)
            self.log.scripts.run("pack", used, [game_id, packed.append, packed.encode(), is_long])
        else:
            self.log.scripts.run("pack", used, [game_id, "", "", 1])

    def _packed(self, game_id: str) -> Packed | None:
        if (head := self.log.head(game_id)).packed:
            return None
        events = list(self.log.entries.between(game_id, 0, head.seq))
        self.log.entries.require_whole(game_id)
        _require_readable(game_id, events)
        packed = Packed.of(events, int(head.format), head.append)
        if not is_end(events[-1]) or list(packed.events()) != events:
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
