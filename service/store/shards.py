"""Which server holds a tag. Every command goes to the shard of its keys' tag."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from typing import Any, cast

from redis import Redis

from service import keys
from service.store.batcher import Batcher, Command
from service.store.pool import Pool, SentinelPool
from service.store.replication import ConfirmingBatcher, CountingBatcher, Replicas, unconfirmed

Awaited = Callable[[], Any]  # waits for a reply, and can be called once


class Shard(ABC):
    """The way to a tag's keys. It stays good when they move."""

    redis: Redis

    @abstractmethod
    def send(self, command: Command, confirmed: bool = False) -> Any: ...

    def confirm(self, read: Command, seen: bytes) -> None:
        """Before a repeat is acknowledged: the replicas must have what its first try stored.

        That is read again beside the WAIT, since a failover may have lost it meanwhile.
        """
        if self.send(read, confirmed=True) != seen:
            raise unconfirmed()


class Server(Shard):
    """A primary. `home_of` gives a tag that it holds if it can carry out a command."""

    def __init__(self, redis: Redis, replicas: Replicas, home_of: Callable[[Command], str]) -> None:
        self.redis, self.replicas = redis, replicas
        self.pool = cast(Pool, redis.connection_pool)
        self._plain = CountingBatcher(self.pool, replicas)
        self._confirming = ConfirmingBatcher(self.pool, replicas, home_of)

    def send(self, command: Command, confirmed: bool = False) -> Any:
        return self._batcher(confirmed).send(command)

    def post(self, command: Command, confirmed: bool = False) -> SimpleQueue[Any]:
        return self._batcher(confirmed).post(command)

    def _batcher(self, confirmed: bool) -> Batcher:
        """Writes that wait have a connection of their own, so that no read queues behind them."""
        return self._confirming if confirmed and self.replicas.wanted != 0 else self._plain


class Shards(ABC):
    is_cluster: bool

    @abstractmethod
    def of(self, tag: str) -> Shard: ...

    @abstractmethod
    def home(self, tag: str) -> str:
        """The tag of the keys that show whether this one's shard is up."""

    @abstractmethod
    def servers(self) -> list[Server]:
        """The primaries, less any that are known to be down."""

    @abstractmethod
    def holds(self, server: Server, tag: str) -> bool: ...

    @abstractmethod
    def name_of(self, tag: str) -> str:
        """Its shard, as the operator knows it."""

    @abstractmethod
    def layout(self) -> object:
        """As far as is known, without asking. It changes when keys move to another server."""

    @abstractmethod
    def post(self, command: Command, confirmed: bool = False) -> Awaited:
        """Send it, and wait for no shard to recover. An error stands for its reply."""

    def attempt(self, commands: Iterable[Command], confirmed: bool = False) -> list[Any]:
        """Post all at once."""
        return [reply() for reply in [self.post(command, confirmed) for command in commands]]

    @abstractmethod
    def gather(self, commands: Iterable[Command]) -> list[Any]:
        """Every reply, or else an error."""

    @abstractmethod
    def gather_available(self, commands: Iterable[Command]) -> list[Any]:
        """The replies of the shards that can be worked on now."""


class OneRedis(Shards):
    """It holds every tag."""

    is_cluster = False

    def __init__(self, redis: Redis, replicas: int | None) -> None:
        pool = redis.connection_pool
        witness = pool.sentinels.replicas_up if isinstance(pool, SentinelPool) else None
        self._only = Server(redis, Replicas(replicas, witness), lambda _: keys.SERVICE)

    def of(self, tag: str) -> Shard:
        return self._only

    def home(self, tag: str) -> str:
        return keys.SERVICE

    def servers(self) -> list[Server]:
        return [self._only]

    def holds(self, server: Server, tag: str) -> bool:
        return True

    def name_of(self, tag: str) -> str:
        return "redis"

    def layout(self) -> object:
        return None

    def post(self, command: Command, confirmed: bool = False) -> Awaited:
        return self._only.post(command, confirmed).get

    def gather(self, commands: Iterable[Command]) -> list[Any]:
        replies = self.attempt(commands)
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        return replies

    gather_available = gather
