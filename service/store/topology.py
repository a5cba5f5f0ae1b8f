"""Which node of a Redis Cluster is each slot's primary, and which nodes do not answer."""

import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from redis import ConnectionError, Redis, RedisError
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from service.store.batcher import Reply
from service.store.sentinel import Address

LOOK_SECONDS = 0.25
FORGET_SECONDS = 2


@cache
def slot_of(tag: str) -> int:
    return int(key_slot(tag.encode()))


class Topology:
    def __init__(self, seeds: list[Address], connect: Callable[[Address], Redis]) -> None:
        self._seeds, self._client = seeds, cache(connect)
        self._nodes: set[Address] = set()  # replicas too
        self._owners: list[Address | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        self._is_watched = threading.Lock()
        self.primaries: list[Address] = []
        self.silent: set[Address] = set()  # so that one time-out spares all requests theirs
        self.changes = 0
        self._replicas: dict[Address, int] = {}  # of each primary, less those called failed
        self._sound_at = 0.0

    def owner(self, tag: str) -> Address | None:
        return self._owners[slot_of(tag)]

    def replicas_up(self, primary: Address) -> tuple[int, bool]:
        """And whether it is safe to go on with so few: a node of the majority has just said so."""
        is_fresh = time.monotonic() < self._sound_at + FORGET_SECONDS
        return self._replicas.get(primary, 0), is_fresh and primary in self._replicas

    def watch(self) -> None:
        """From the first command on: a process that only checks the cluster and forks has none."""
        if not self.primaries:
            self.look()
        if self._is_watched.acquire(blocking=False):
            threading.Thread(target=self._keep_looking, daemon=True).start()

    def moved(self, slot: int, address: Address) -> None:
        self._adopt([*self._owners[:slot], address, *self._owners[slot + 1 :]])

    def look(self) -> None:
        """Ask any one node. One that is cut off from the rest knows no news, and says so."""
        nodes = list({*self._nodes, *self._seeds})
        failure: RedisError | None = None
        for address in sorted(random.sample(nodes, len(nodes)), key=self.silent.__contains__):
            try:
                if self._ask(address):
                    return
            except RedisError as error:
                self.silent.add(address)
                failure = error
        if not self.primaries:
            raise failure or ConnectionError("The cluster has no slots yet.")

    def _ask(self, address: Address) -> bool:
        client = self._client(address)
        is_sound = b"cluster_state:ok" in client.execute_command("CLUSTER", "INFO")
        if is_sound or not self.primaries:
            self._learn(client.execute_command("CLUSTER", "SLOTS"), address[0])
        if is_sound:
            self._sound_at = time.monotonic()
        return is_sound

    def _learn(self, ranges: Reply, asked_host: str) -> None:
        owners: list[Address | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        nodes, replicas = set(), {}
        for first, last, *shard in ranges:
            addresses = [((host or b"").decode() or asked_host, port) for host, port, *_ in shard]
            owners[first : last + 1] = [addresses[0]] * (last + 1 - first)
            nodes.update(addresses)
            replicas[addresses[0]] = len(addresses) - 1
        self._nodes, self._replicas = nodes, replicas
        self._adopt(owners)

    def _adopt(self, owners: list[Address | None]) -> None:
        if owners != self._owners:
            self._owners, self.primaries = owners, sorted(filter(None, set(owners)))
            self.changes += 1

    def _keep_looking(self) -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            with suppress(RedisError):
                self.look()
            for address in self.silent.intersection(self.primaries):
                with suppress(RedisError):
                    self._client(address).ping()
                    self.silent.discard(address)
