"""Finding games. Every append keeps these indexes, one of each for each tag."""

from collections.abc import Callable, Iterator
from typing import Any

from redis.client import Pipeline

from service.store import keys
from service.store.script import Scripts
from service.store.shards import Shards

# After each attempt at a due turn, the wait for the next. A game that fails them all is left
# alone for a long while, so that it holds up no other, but goes on once its fault is mended.
RETRY_MS = (1_000, 2_000, *[4_000] * 10, 600_000)


class Indexes:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shards, self.scripts = shards, scripts

    def _gather(self, index: str, ask: Callable[[Pipeline, str], object]) -> list[Any]:
        replies = self.shards.gather(keys.TAGS, lambda redis, tag: ask(redis, keys.key(tag, index)))
        return [item for reply in replies for item in reply]

    def until(self, index: str, moment: int) -> list[str]:
        """Some of the games whose time in an index such as `due` or `finished` is no later."""
        found = self._gather(index, lambda redis, key: redis.zrangebyscore(key, 0, moment, 0, 50))
        return [game_id.decode() for game_id in found]

    def lease(self, game_id: str, now: int, is_attempt: bool, index: str = "due") -> int:
        """Take a due game from other sweeps. Gives the attempt's number, or 0 if one was first."""
        used = [keys.key(game_id[0], name) for name in (index, "attempts")]
        return int(self.scripts.run("lease", used, [game_id, now, int(is_attempt), *RETRY_MS]))

    def oldest_due(self) -> int | None:
        found = self._gather("due_since", lambda redis, key: redis.zrange(key, 0, 0, False, True))
        return min((int(due_at) for _, due_at in found), default=None)

    def lobby(self, after: str | None, limit: int) -> tuple[list[str], str | None]:
        """The ids on a page of the lobby, newest first, and what the next page comes after."""
        start = f"({after}" if after else "+"
        found = self._gather(
            "lobby", lambda r, key: r.zrevrangebylex(key, start, "-", 0, limit + 1)
        )
        page = [entry.decode() for entry in sorted(found, reverse=True)[:limit]]
        return [entry.partition("-")[2] for entry in page], page[-1] if found[limit:] else None

    def all_games(self) -> Iterator[str]:
        """From the streams themselves, so that no fault in an index can hide a game."""
        streams, shards = keys.key("?", "game:*:events"), self.shards.all()
        found = (name for shard in shards for name in shard.redis.scan_iter(streams, count=1_000))
        yield from sorted({name.decode().split(":")[3] for name in found})
