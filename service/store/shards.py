"""Which server holds a tag. Every command goes to the shard of its keys' tag."""

from collections.abc import Iterable
from queue import SimpleQueue
from typing import Any, cast

from redis import Redis

from service.store import keys
from service.store.batcher import Batcher, Command
from service.store.pool import Pool
from service.store.replication import ConfirmingBatcher, unconfirmed


class Shard:
    """A primary with its replicas. `tag` is any one that it holds."""

    def __init__(self, redis: Redis, replicas: int, tag: str) -> None:
        self.redis, self.replicas, self.tag = redis, replicas, tag
        pool = cast(Pool, redis.connection_pool)
        self._plain = self._confirming = Batcher(pool)
        if replicas:  # on a connection of its own, so that no read queues behind a WAIT
            self._confirming = ConfirmingBatcher(pool, replicas, keys.key(tag, "barrier"))

    def send(self, command: Command, confirmed: bool = False) -> Any:
        return (self._confirming if confirmed else self._plain).send(command)

    def post(self, command: Command, confirmed: bool = False) -> SimpleQueue[Any]:
        return (self._confirming if confirmed else self._plain).post(command)

    def confirm(self, read: Command, seen: bytes) -> None:
        """Before a repeat is acknowledged: the replicas must have what its first try stored.

        That is read again beside the WAIT, since a failover may have lost it meanwhile.
        """
        if self.replicas and self.send(read, confirmed=True) != seen:
            raise unconfirmed()


class Shards:
    """One Redis holds every tag."""

    def __init__(self, redis: Redis, replicas: int) -> None:
        self._only = Shard(redis, replicas, keys.SERVICE)

    def of(self, tag: str) -> Shard:
        return self._only

    def all(self) -> list[Shard]:
        return [self._only]

    def attempt(self, commands: Iterable[Command], confirmed: bool = False) -> list[Any]:
        """Send all at once. An error stands in place of its reply."""
        return [inbox.get() for inbox in [self._only.post(one, confirmed) for one in commands]]

    def gather(self, commands: Iterable[Command]) -> list[Any]:
        replies = self.attempt(commands)
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        return replies
