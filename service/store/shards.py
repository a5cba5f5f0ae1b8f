"""Which server holds a tag. Every command goes to the shard of its first key's tag."""

from collections.abc import Callable, Iterable
from typing import cast

from redis import Redis

from service import keys
from service.store.batcher import Batcher, Command, Reply
from service.store.pool import Pool, SentinelPool
from service.store.replication import ConfirmingBatcher, CountingBatcher, Replicas, unconfirmed

Awaited = Callable[[], Reply]  # waits for a reply, and can be called once


class Server:
    """A primary. `home_of` gives a tag that it holds if it can carry out a command."""

    def __init__(self, redis: Redis, replicas: Replicas, home_of: Callable[[Command], str]) -> None:
        self.redis, self.replicas = redis, replicas
        self.pool = cast(Pool, redis.connection_pool)
        self._plain = CountingBatcher(self.pool, replicas)
        self._confirming = ConfirmingBatcher(self.pool, replicas, home_of)

    def batcher(self, confirmed: bool = False) -> Batcher:
        """Writes that wait have a connection of their own, so that no read queues behind them."""
        return self._confirming if confirmed and self.replicas.wanted != 0 else self._plain


class Shards:
    """One Redis, which holds every tag. `Cluster` spreads them."""

    is_cluster = False

    def __init__(self, redis: Redis, replicas: int | None) -> None:
        pool = redis.connection_pool
        witness = pool.sentinels.replicas_up if isinstance(pool, SentinelPool) else None
        self._only = Server(redis, Replicas(replicas, witness), lambda _: keys.SERVICE)

    def servers(self) -> list[Server]:
        """The primaries, less any that are known to be down."""
        return [self._only]

    def holds(self, server: Server, tag: str) -> bool:
        return True

    def home(self, tag: str) -> str:
        """The tag of the keys that show whether this one's shard is up."""
        return keys.SERVICE

    def name_of(self, tag: str) -> str:
        """Its shard, as the operator knows it."""
        return "redis"

    def layout(self) -> object:
        """As far as is known, without asking. It changes when keys move to another server."""
        return None

    def send(self, command: Command, confirmed: bool = False) -> Reply:
        """`confirmed` waits for the replicas, for a write that a client will be told of."""
        return self._only.batcher(confirmed).send(command)

    def post(self, command: Command, confirmed: bool = False) -> Awaited:
        """Send it, and wait for no shard to recover. An error stands for its reply."""
        return self._only.batcher(confirmed).post(command).get

    def attempt(self, commands: Iterable[Command], confirmed: bool = False) -> list[Reply]:
        """Post all at once."""
        return [reply() for reply in [self.post(command, confirmed) for command in commands]]

    def gather(self, commands: Iterable[Command]) -> list[Reply]:
        """Every reply, or else an error."""
        replies = self.attempt(commands)
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        return replies

    def gather_available(self, commands: Iterable[Command]) -> list[Reply]:
        """The replies of the shards that can be worked on now."""
        return self.gather(commands)

    def confirm(self, read: Command, seen: bytes) -> None:
        """Before a repeat is acknowledged: the replicas must have what its first try stored.

        That is read again beside the WAIT, since a failover may have lost it meanwhile.
        """
        if self.send(read, confirmed=True) != seen:
            raise unconfirmed()
