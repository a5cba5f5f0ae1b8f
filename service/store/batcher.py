"""Commands from many requests, sent to Redis together.

They then share a trip and a write to disk, and are answered in the order in which they came.
"""

import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import hiredis
from redis import Connection, ConnectionError, ReadOnlyError, ResponseError

from service.store.pool import Pool

Command = tuple[str | bytes | int | float, ...]
Reply = Any  # RESP has no types to declare: its shape is the command's
Posted = tuple[Command, "SimpleQueue[Reply]"]
MOST_AT_ONCE = 64

_pack: Any = hiredis.pack_command  # its stub takes a tuple of one only


class Batcher:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._connection: Connection | None = None
        self._waiting: SimpleQueue[Posted] = SimpleQueue()
        threading.Thread(target=self._keep_sending, daemon=True).start()

    def send(self, command: Command) -> Reply:
        if isinstance(reply := self.post(command).get(), Exception):
            raise reply
        return reply

    def post(self, command: Command) -> "SimpleQueue[Reply]":
        """Where its reply, or its error, will come."""
        inbox: SimpleQueue[Reply] = SimpleQueue()
        self._waiting.put((command, inbox))
        return inbox

    def _keep_sending(self) -> None:
        while True:
            batch = [self._waiting.get(), *self._take(MOST_AT_ONCE - 1)]
            try:
                replies = self._exchange([command for command, _ in batch])
            except Exception as error:
                batch += self._take(self._waiting.qsize())  # they would only wait for the same
                replies = [error] * len(batch)
            for (_, inbox), reply in zip(batch, replies, strict=True):
                inbox.put(reply)

    def _take(self, most: int) -> list[Posted]:
        return [self._waiting.get() for _ in range(min(most, self._waiting.qsize()))]

    def _exchange(self, commands: list[Command]) -> list[Reply]:
        """A second trip finds a primary that has restarted or moved. Scripts bear a repeat."""
        with suppress(ConnectionError):
            replies = self._trip(commands)
            if ReadOnlyError not in map(type, replies):
                return replies
            self._pool.renew()
        return self._trip(commands)

    def _trip(self, commands: list[Command]) -> list[Reply]:
        if self._connection and self._pool.is_stale(self._connection):
            self._hang_up(self._connection)
        self._connection = connection = self._connection or self._pool.get_connection()
        try:
            connection.send_packed_command([b"".join(map(_pack, commands))])
            return [_reply(connection) for _ in commands]
        except Exception:
            self._pool.renew()
            self._hang_up(connection)
            raise

    def _hang_up(self, connection: Connection) -> None:
        self._connection = None
        self._pool.hang_up(connection)


def _reply(connection: Connection) -> Reply:
    try:
        return connection.read_response()
    except ResponseError as refusal:  # of this command alone
        return refusal


def paired(reply: list[Reply]) -> dict[bytes, Reply]:
    """A reply that gives each name, and then its value."""
    return dict(zip(reply[::2], reply[1::2], strict=True))
