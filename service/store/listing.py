"""Lists that each tag has a part of, so that an append can keep them: newest first, in pages."""

from collections import Counter
from collections.abc import Iterable, Iterator

from redis import ConnectionError

from service import keys
from service.store.batcher import paired
from service.store.shards import Server, Shards


def place(created_at: int, its_id: str) -> str:
    return f"{created_at:015}-{its_id}"


def page(
    shards: Shards, name: str, after: str | None, limit: int, prefix: str = ""
) -> tuple[list[str], str | None]:
    """The ids on a page, and the place that the next comes after.

    A public list does without a shard that is down. One with a prefix is somebody's, and whole.
    """
    bounds = f"({prefix}{after or ':'}", f"[{prefix}0", "LIMIT", 0, limit + 1
    commands = [("ZREVRANGEBYLEX", keys.key(tag, name), *bounds) for tag in keys.TAGS]
    replies = shards.gather(commands) if prefix else shards.gather_available(commands)
    found = sorted((entry for reply in replies for entry in reply), reverse=True)
    places = [entry.decode().removeprefix(prefix) for entry in found[:limit]]
    return [one.partition("-")[2] for one in places], places[-1] if found[limit:] else None


def count(shards: Shards, name: str, least: str = "-") -> int:
    return sum(shards.gather(("ZLEXCOUNT", keys.key(t, name), least, "+") for t in keys.TAGS))


def summed(shards: Shards, name: str, tags: Iterable[str] = keys.TAGS) -> Counter[str]:
    """Hashes of counts."""
    totals = Counter[str]()
    for reply in shards.gather(("HGETALL", keys.key(tag, name)) for tag in tags):
        totals.update({field.decode(): int(count) for field, count in paired(reply).items()})
    return totals


def from_each_tag(shards: Shards, command: str, name: str, *arguments: str | int) -> list[str]:
    """A shard that is down must not hold up the work on the others."""
    commands = ((command, keys.key(tag, name), *arguments) for tag in keys.TAGS)
    return [item.decode() for reply in shards.gather_available(commands) for item in reply]


def all_ids(shards: Shards, noun: str) -> Iterator[str]:
    """From the streams themselves, so that no fault in a list can hide one."""
    logs = keys.key("?", f"{noun}:*:events")
    while True:  # a scan can miss the keys that move meanwhile
        holders = _holders(shards)
        found = {name for server in set(holders) for name in server.redis.scan_iter(logs, 1_000)}
        if _holders(shards) == holders:
            return iter(sorted(name.decode().split(":")[3] for name in found))


def _holders(shards: Shards) -> list[Server]:
    """Each tag's server, once none of them is moving."""
    shards.gather(("EXISTS", keys.probe(tag)) for tag in keys.TAGS)
    servers = shards.servers()
    holders = [one for tag in keys.TAGS for one in servers if shards.holds(one, tag)]
    if len(holders) < len(keys.TAGS):
        raise ConnectionError("A primary does not answer.")
    return holders
