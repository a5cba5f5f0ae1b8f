"""Finding games. Every append keeps these indexes, one of each for each tag."""

from collections.abc import Iterator

from redis import ConnectionError

from service.store import keys
from service.store.script import Argument, Scripts
from service.store.shards import Server, Shards

# After each attempt at a due turn, the wait for the next. A game that fails them all is left
# alone for a long while, so that it holds up no other, but goes on once its fault is mended.
RETRY_MS = (1_000, 2_000, *[4_000] * 10, 600_000)


class Indexes:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shards, self.scripts = shards, scripts

    def _gather(self, command: str, index: str, *arguments: Argument) -> list[bytes]:
        """A shard that is down must not hold up the games on the others."""
        commands = ((command, keys.key(tag, index), *arguments) for tag in keys.TAGS)
        return [item for reply in self.shards.gather_available(commands) for item in reply]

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
        """From the logs themselves, so that no fault in an index can hide a game."""
        logs = keys.key("?", "game:*:events")
        while True:  # a scan can miss the keys that move meanwhile
            holders = self._holders()
            found = {
                name for server in set(holders) for name in server.redis.scan_iter(logs, 1_000)
            }
            if self._holders() == holders:
                return iter(sorted(name.decode().split(":")[3] for name in found))

    def _holders(self) -> list[Server]:
        """Each tag's server, once none of them is moving."""
        self.shards.gather(("EXISTS", keys.probe(tag)) for tag in keys.TAGS)
        servers = self.shards.servers()
        holders = [one for tag in keys.TAGS for one in servers if self.shards.holds(one, tag)]
        if len(holders) < len(keys.TAGS):
            raise ConnectionError("A primary does not answer.")
        return holders
