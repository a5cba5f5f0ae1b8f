"""Pools of connections that follow the primary when it moves."""

from redis import BlockingConnectionPool, Connection
from redis.sentinel import SentinelConnectionPool

from service.store.sentinel import Sentinels


class Pool(BlockingConnectionPool):
    """Its connections go stale together, so that reads do not stay behind when writes move on."""

    _generation = 0

    def renew(self) -> None:
        """Each connection looks for the primary anew, before its next use."""
        self._generation += 1

    def is_stale(self, connection: Connection) -> bool:
        return bool(getattr(connection, "generation", self._generation) != self._generation)

    def get_connection(self) -> Connection:  # type: ignore[override]
        while True:
            generation = self._generation
            connection: Connection = super().get_connection()  # type: ignore[no-untyped-call]
            was_stale, vars(connection)["generation"] = self.is_stale(connection), generation
            if not was_stale:
                return connection
            self.hang_up(connection)

    def hang_up(self, connection: Connection) -> None:
        connection.disconnect()
        self.release(connection)  # type: ignore[no-untyped-call]


class SentinelPool(SentinelConnectionPool, Pool):
    def __init__(self, sentinels: Sentinels, **options: object) -> None:
        super().__init__(sentinels.name, sentinels, **options)  # type: ignore[no-untyped-call]
        self.sentinels = sentinels
        sentinels.watch(self.get_master_address)

    def disconnect(self, inuse_connections: bool = True) -> None:
        if inuse_connections:
            super().disconnect()
        else:  # redis-py's way to say that Sentinel has named another primary
            self.renew()
