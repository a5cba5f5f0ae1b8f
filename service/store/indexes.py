"""Finding games. Every append keeps these indexes, one of each for each tag."""

from collections.abc import Iterator

from service.store import keys
from service.store.script import Argument, Scripts
from service.store.shards import Shards

# After each attempt at a due turn, the wait for the next. A game that fails them all is left
# alone for a long while, so that it holds up no other, but goes on once its fault is mended.
RETRY_MS = (1_000, 2_000, *[4_000] * 10, 600_000)


class Indexes:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shards, self.scripts = shards, scripts

    def _gather(self, command: str, index: str, *arguments: Argument) -> list[bytes]:
        replies = self.shards.gather((command, keys.key(t, index), *arguments) for t in keys.TAGS)
        return [item for reply in replies for item in reply]

    def until(self, index: str, moment: int | str) -> list[str]:
        """Some of the games whose time in an index such as `due` or `packed` is no later."""
        found = self._gather("ZRANGEBYSCORE", index, 0, moment, "LIMIT", 0, 50)
        return [game_id.decode() for game_id in found]

    def lease(self, game_id: str, now: int, is_attempt: bool, index: str = "due") -> int:
        """Take a due game from other sweeps. Gives the attempt's number, or 0 if one was first."""
        used = [keys.key(game_id[0], name) for name in (index, "attempts")]
        return int(self.scripts.run("lease", used, [game_id, now, int(is_attempt), *RETRY_MS]))

    def oldest_due(self) -> int | None:
        found = self._gather("ZRANGE", "due_since", 0, 0, "WITHSCORES")
        return min((int(float(due_at)) for due_at in found[1::2]), default=None)

    def lobby(self, after: str | None, limit: int) -> tuple[list[str], str | None]:
        """The ids on a page of the lobby, newest first, and what the next page comes after."""
        start = f"({after}" if after else "+"
        found = self._gather("ZREVRANGEBYLEX", "lobby", start, "-", "LIMIT", 0, limit + 1)
        page = [entry.decode() for entry in sorted(found, reverse=True)[:limit]]
        return [entry.partition("-")[2] for entry in page], page[-1] if found[limit:] else None

    def all_games(self) -> Iterator[str]:
        """From the streams themselves, so that no fault in an index can hide a game."""
        streams, shards = keys.key("?", "game:*:events"), self.shards.all()
        found = (name for shard in shards for name in shard.redis.scan_iter(streams, count=1_000))
        yield from sorted({name.decode().split(":")[3] for name in found})
