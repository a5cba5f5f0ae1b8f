"""Finding games. Every append keeps these indexes, one of each for each tag."""

from math import inf

from cardfold.engine.table import Table
from service import keys
from service.games.schedule import unscheduling
from service.store.batcher import Command
from service.store.listing import from_each_tag, place
from service.store.shards import Shards
from service.store.shares import Share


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


def removing(game_id: str, listed_as: str) -> list[Command]:
    return [
        *unscheduling(game_id),
        *(_remove(index, game_id) for index in ("unfinished", "unpacked", "packed")),
        _remove("shares", game_id, "HDEL"),
        _remove("feed", game_id, "FEEDREM"),
        ("ZREM", keys.key(game_id[0], "lobby"), listed_as),
    ]


def lobby_entry(game_id: str, table: Table) -> str:
    return place(table.created_at, game_id) if table.created.listed else ""


def _add(index: str, moment: int, game_id: str) -> Command:
    return "ZADD", keys.key(game_id[0], index), moment, game_id


def _remove(index: str, game_id: str, command: str = "ZREM") -> Command:
    return command, keys.key(game_id[0], index), game_id


class Indexes:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def until(self, index: str, moment: int | str) -> list[str]:
        """Some of the games whose time in an index such as `due` or `packed` is no later."""
        return from_each_tag(self.shards, "ZRANGEBYSCORE", index, 0, moment, "LIMIT", 0, 50)

    def time_of(self, game_id: str, index: str) -> float:
        found = self.shards.send(("ZSCORE", keys.key(game_id[0], index), game_id))
        return float(found or inf)

    def share_of(self, game_id: str) -> Share | None:
        """Its creator's, in events a minute, if that has a limit."""
        found = self.shards.send(("HGET", keys.key(game_id[0], "shares"), game_id))
        client, _, allowed = (found or b"").decode().partition(" ")
        return Share(client, int(allowed)) if found else None

    def oldest_due(self) -> int | None:
        found = from_each_tag(self.shards, "ZRANGE", "due_since", 0, 0, "WITHSCORES")
        return min((int(float(due_at)) for due_at in found[1::2]), default=None)

    def listed_as(self, game_id: str) -> str:
        """The entry in the lobby of a game that cannot be loaded."""
        entries = self.shards.send(("ZRANGE", keys.key(game_id[0], "lobby"), 0, -1))
        return next((one for one in map(bytes.decode, entries) if one.endswith(game_id)), "")
