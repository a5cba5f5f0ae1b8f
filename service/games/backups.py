"""Which backups a store knows, having written them or been restored from them.

A game that is in one of those, and no longer in the store, was deleted or has expired. Each tag
keeps its own part, so that a shard which has lost its games has lost that knowledge too.
"""

import hashlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from redis import ResponseError

from service import keys
from service.clock import now
from service.store.shards import Shards

REMEMBERED = 2_000  # different ones, in each tag


class Backups:
    """A backup goes by the ids of its games, so it may be renamed, or saved again."""

    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def remember(self, game_ids: Iterable[str]) -> None:
        """As far as it can: a store that takes no writes must still be exported."""
        for tag, digest in _digests(game_ids).items():
            known = keys.key(tag, "backups")
            with suppress(ResponseError):
                self.shards.send(("ZADD", known, "NX", now(), digest))
                self.shards.send(("ZREMRANGEBYRANK", known, 0, -REMEMBERED - 1))

    def never_held(self, game_ids: Collection[str]) -> set[str]:
        """Those of a backup's games that this store may never have had."""
        known = {
            tag
            for tag, digest in _digests(game_ids).items()
            if self.shards.send(("ZSCORE", keys.key(tag, "backups"), digest))
        }
        return {game_id for game_id in game_ids if game_id[0] not in known}


def _digests(game_ids: Iterable[str]) -> dict[str, str]:
    by_tag = groupby(sorted(set(game_ids)), itemgetter(0))
    return {tag: hashlib.sha256("".join(ids).encode()).hexdigest()[:24] for tag, ids in by_tag}
