"""What the service knows of itself: workers, memory, durability and counts."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from redis.exceptions import AskError, RedisError, ResponseError

from service import keys
from service.clock import now
from service.store import listing
from service.store.batcher import Command, Reply, paired
from service.store.script import Scripts

WORKERS = ("bots", "simulations")
WORKER_SILENCE_MS = 4_000  # RQ would go on counting a killed worker for minutes
SHORT_OF_ROOM = 0.8  # the rest is kept for the games that humans wait on
NEARLY_FULL = 0.9  # the rest is kept for the games under way
DISK_RESERVE = 64 * 2**20  # bytes, likewise


class Vitals:
    def __init__(self, scripts: Scripts, redis_dir: str | None) -> None:
        self.shards, self.scripts, self.redis_dir = scripts.shards, scripts, redis_dir

    def shards_up(self) -> dict[str, bool]:
        """Whether each takes a write that changes nothing. Raises if none does.

        A replica refuses that, and so does a Redis whose disk has failed.
        """
        homes = sorted(set(map(self.shards.home, keys.ALL_TAGS)))
        replies = self.shards.attempt([("DEL", keys.probe(tag)) for tag in homes])
        up = dict.fromkeys(map(self.shards.name_of, homes), True)
        for tag, reply in zip(homes, replies, strict=True):
            if isinstance(reply, Exception) and not isinstance(reply, AskError):  # on the move
                up[self.shards.name_of(tag)], failure = False, reply
        if not any(up.values()):
            raise failure
        return up

    def worker_is_here(self, queue: str, name: str) -> None:
        forget = ("ZREMRANGEBYSCORE", _workers(queue), 0, now())  # which a full Redis lets through
        note = ("ZADD", _workers(queue), now() + WORKER_SILENCE_MS, name)
        self.scripts.write_together([forget, note])

    def worker_has_left(self, queue: str, name: str) -> None:
        self.shards.send(("ZREM", _workers(queue), name))

    def workers(self) -> dict[str, int]:
        return {q: self.shards.send(("ZCOUNT", _workers(q), now(), "+inf")) for q in WORKERS}

    def short_of_room(self) -> bool:
        return self._is_fuller_than(SHORT_OF_ROOM)

    def nearly_full(self) -> bool:
        return self._is_fuller_than(NEARLY_FULL)

    def _is_fuller_than(self, part: float) -> bool:
        """Any shard, as a new game may fall on any."""
        for info in self._ask_all(("INFO", "memory")):
            memory = Counter({name: int(n) for name, n in re.findall(rb"(\w+):(\d+)", info or b"")})
            used = memory[b"used_memory"] - memory[b"mem_not_counted_for_evict"]
            if 0 < memory[b"maxmemory"] * part < used or self._disk_is_low(used):
                return True
        return False

    def _disk_is_low(self, used_memory: int) -> bool:
        if not self.redis_dir:
            return False
        disk = shutil.disk_usage(self.redis_dir)
        for_rewrite = used_memory // 2  # Redis writes its files anew beside the old, compressed
        return disk.free < min(disk.total // 10, DISK_RESERVE) + for_rewrite

    def durable(self) -> bool:
        configs = (paired(config or []) for config in self._ask_all(("CONFIG", "GET", "append*")))
        found = {(config.get(b"appendonly"), config.get(b"appendfsync")) for config in configs}
        return found == {(b"yes", b"always")}

    def _ask_all(self, question: Command) -> Iterator[Reply]:
        for server in self.shards.servers():
            try:
                yield server.batcher().send(question)
            except ResponseError:  # hosted services forbid some commands, and fakeredis lacks them
                yield None
            except RedisError:
                if not self.shards.is_cluster:  # whose other shards go on
                    raise

    def add_counts(self, counts: Mapping[str, int]) -> None:
        counters = keys.key(keys.SERVICE, "counters")
        self.scripts.write_together([("HINCRBY", counters, *pair) for pair in counts.items()])

    def counts(self, tags: Iterable[str]) -> Counter[str]:
        """The totals of every process, on every machine."""
        return listing.summed(self.shards, "counters", tags)


def _workers(queue: str) -> str:
    return keys.key(keys.SERVICE, f"workers:{queue}")
