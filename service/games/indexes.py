"""Finding games. Every append keeps these indexes, one of each for each tag."""

from collections.abc import Iterator
from math import inf

from redis import ConnectionError

from cardfold.engine.table import Table
from service import keys
from service.store.batcher import Command
from service.store.script import Argument, Script, Scripts
from service.store.shards import Server, Shards
from service.store.shares import Share

HEAD_START_MS = 1_500  # how long a sweep leaves a bot's turn to the job that was queued for it
# After each attempt at a due turn, the wait for the next. A game that fails them all is left
# alone for a long while, so that it holds up no other, but goes on once its fault is mended.
RETRY_MS = (1_000, 2_000, *[4_000] * 10, 600_000)

LEASE = Script(__package__, "lease")


def scheduling(game_id: str, table: Table, now: int, is_put_off: bool = False) -> list[Command]:
    """When a worker has something to do here, and when a sweep is to see to it."""
    due_at = now if table.bots_to_move else table.deadline
    if due_at is None:
        return unscheduling(game_id)
    if is_put_off:
        due_at = sweep_at = max(due_at, now)
    else:
        sweep_at = due_at + HEAD_START_MS * bool(table.bots_to_move)
    index = "background" if table.in_background else "due"
    return [
        *unscheduling(game_id),
        _add(index, sweep_at, game_id),
        _add("due_since", due_at, game_id),
    ]


def unscheduling(game_id: str) -> list[Command]:
    due = [_remove(index, game_id) for index in ("due", "background", "due_since")]
    return [*due, _remove("attempts", game_id, "HDEL")]


def deferring(game_id: str, until: int) -> list[Command]:
    return [("ZADD", keys.key(game_id[0], i), "XX", until, game_id) for i in ("due", "background")]


def listing(game_id: str, table: Table, now: int) -> list[Command]:
    """In the lobby, and by its last event, for retention and packing."""
    writes: list[Command] = []
    if entry := lobby_entry(game_id, table):
        lobby = keys.key(game_id[0], "lobby")
        writes.append(("ZADD", lobby, 0, entry) if table.open_seats else ("ZREM", lobby, entry))
    if not table.finished:
        return [*writes, _add("unfinished", now, game_id)]
    writes += (_remove("unfinished", game_id), _remove("shares", game_id, "HDEL"))
    fed = ("FEEDADD", keys.key(game_id[0], "feed"), game_id, now)
    return [*writes, fed, _remove("packed", game_id), _add("unpacked", now, game_id)]


def sharing(game_id: str, share: Share) -> list[Command]:
    value = f"{share.client} {share.allowed}"
    return [("HSET", keys.key(game_id[0], "shares"), game_id, value)] if share.allowed else []


def removing(game_id: str, listed_as: str | bytes) -> list[Command]:
    return [
        *unscheduling(game_id),
        *(_remove(index, game_id) for index in ("unfinished", "unpacked", "packed")),
        _remove("shares", game_id, "HDEL"),
        _remove("feed", game_id, "FEEDREM"),
        ("ZREM", keys.key(game_id[0], "lobby"), listed_as),
    ]


def lobby_entry(game_id: str, table: Table) -> str:
    return f"{table.created_at:015}-{game_id}" if table.created.listed else ""


def _add(index: str, moment: int, game_id: str) -> Command:
    return "ZADD", keys.key(game_id[0], index), moment, game_id


def _remove(index: str, game_id: str, command: str = "ZREM") -> Command:
    return command, keys.key(game_id[0], index), game_id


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
        return int(self.scripts.run(LEASE, used, [game_id, now, int(is_attempt), *RETRY_MS]))

    def time_of(self, game_id: str, index: str) -> float:
        found = self.shards.of(game_id[0]).send(("ZSCORE", keys.key(game_id[0], index), game_id))
        return float(found or inf)

    def share_of(self, game_id: str) -> Share | None:
        """Its creator's, in events a minute, if that has a limit."""
        found = self.shards.of(game_id[0]).send(("HGET", keys.key(game_id[0], "shares"), game_id))
        client, _, allowed = (found or b"").decode().partition(" ")
        return Share(client, int(allowed)) if found else None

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
