"""Pools of connections that follow the primary when it moves."""

import threading
import time
from contextlib import suppress
from typing import Any

from redis import BlockingConnectionPool, RedisError
from redis.sentinel import SentinelConnectionPool

ASK_SENTINEL_SECONDS = 0.25


class Pool(BlockingConnectionPool):
    """Its connections go stale together, so that reads do not stay behind when writes move on."""

    _generation = 0

    def renew(self) -> None:
        """Each connection looks for the primary anew, before its next use."""
        self._generation += 1

    def is_stale(self, connection: Any) -> bool:
        return bool(getattr(connection, "generation", self._generation) != self._generation)

    def get_connection(self, *args: Any, **options: Any) -> Any:
        while True:
            generation = self._generation
            connection = super().get_connection(*args, **options)  # type: ignore[no-untyped-call]
            was_stale, connection.generation = self.is_stale(connection), generation
            if not was_stale:
                return connection
            self.hang_up(connection)

    def hang_up(self, connection: Any) -> None:
        connection.disconnect()
        self.release(connection)  # type: ignore[no-untyped-call]


class SentinelPool(SentinelConnectionPool, Pool):
    """Keeps asking Sentinel, as after a planned failover the old primary takes writes for 12 s."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)  # type: ignore[no-untyped-call]
        threading.Thread(target=self._keep_asking, daemon=True).start()

    def _keep_asking(self) -> None:
        while True:
            time.sleep(ASK_SENTINEL_SECONDS)
            with suppress(RedisError):
                self.get_master_address()  # type: ignore[no-untyped-call]

    def disconnect(self, inuse_connections: bool = True) -> None:
        if inuse_connections:
            super().disconnect()
        else:  # redis-py's way to say that Sentinel has named another primary
            self.renew()
