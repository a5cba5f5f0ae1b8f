"""Waking the requests that wait for a change, through one connection to each primary.

A wake-up carries no news. It only says to read the store again, so a spare one does no harm.
"""

import threading
import time
from collections.abc import Callable, Collection, Generator, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from queue import Empty, Queue
from typing import Any, TypeVar

from redis import Connection

from service.keys import tag_of
from service.store.shards import Server, Shards

T = TypeVar("T")

PING_SECONDS = 1
RECONNECT_SECONDS = 0.25
NEWS = (b"message", b"subscribe", b"smessage", b"ssubscribe")
LONG_WAIT_SECONDS, TICK_SECONDS = 5, 0.5


def deadline_in(seconds: float) -> float:
    """Long waits end together, on a tick. A request costs far more if it wakes an idle process."""
    deadline = time.monotonic() + seconds
    return deadline if seconds <= LONG_WAIT_SECONDS else deadline + -deadline % TICK_SECONDS


class Inbox(Queue[str]):  # a SimpleQueue can wait for ever if its time-out is very short
    def take(self, seconds: float) -> set[str]:
        """All the news, once there is any."""
        try:
            return {self.get(timeout=max(0, seconds)), *(self.get() for _ in range(self.qsize()))}
        except Empty:
            return set()


class Wakeup:
    """A subscription's next wake-up. Take it before reading, and no change can slip through."""

    def __init__(self) -> None:
        self.heard = threading.Event()
        self._lock = threading.Lock()
        self._latest: tuple[Hashable, Any] = (None, None)

    def shared(self, name: Hashable, read: Callable[[], T]) -> T:
        """Read once for all those who were woken together, and who want the same."""
        with self._lock:
            if self._latest[0] != name:
                self._latest = (name, read())
            value: T = self._latest[1]
            return value


class Subscription:
    def __init__(self) -> None:
        self.next = Wakeup()
        self.listeners = 0
        self.callbacks: set[Callable[[bytes], None]] = set()

    def notify(self, news: bytes = b"") -> None:
        wakeup, self.next = self.next, Wakeup()
        wakeup.heard.set()
        for callback in list(self.callbacks):
            callback(news)


class Notifier:
    def __init__(self, shards: Shards) -> None:
        self._shards = shards
        self._subscribe = "SSUBSCRIBE" if shards.is_cluster else "SUBSCRIBE"
        self._unsubscribe = "SUNSUBSCRIBE" if shards.is_cluster else "UNSUBSCRIBE"
        self.closed = False
        self._subscriptions: dict[bytes, Subscription] = {}
        self._lock = threading.Lock()
        self._connections: dict[Server, Connection | None] = {}  # of each listener

    @contextmanager
    def subscribe(self, channel: str) -> Iterator[Subscription]:
        """Redis's answer to a subscription is a wake-up too, which covers the time until then."""
        name = channel.encode()
        self._start_listeners()
        with self._lock:
            subscription = self._subscriptions.setdefault(name, Subscription())
            subscription.listeners += 1
            if subscription.listeners == 1:
                self._tell(self._subscribe, name)
        try:
            yield subscription
        finally:
            with self._lock:
                subscription.listeners -= 1
                if not subscription.listeners:
                    del self._subscriptions[name]
                    self._tell(self._unsubscribe, name)

    def wait(
        self, channel: str, read: Callable[[], T], ready: Callable[[T], bool], seconds: float
    ) -> T:
        """What `read` gives once it is ready, or when the time is up."""
        with closing(self.changes([channel], seconds)) as changes:
            for _ in changes:
                if ready(value := read()):
                    break
        return value

    def changes(self, channels: Collection[str], seconds: float) -> Generator[set[str], None, None]:
        """The channels to read: all of them, then those that change, and all when time is up."""
        deadline, inbox = deadline_in(seconds), Inbox()
        with ExitStack() as stack:
            for channel in channels:
                callbacks = stack.enter_context(self.subscribe(channel)).callbacks
                callbacks.add(callback := partial(_put, inbox, channel))
                stack.callback(callbacks.discard, callback)
            yield set(channels)
            while not self.closed and (left := deadline - time.monotonic()) > 0:
                yield inbox.take(left) or set(channels)

    def close(self) -> None:
        """Let go of all who wait, as the process is about to stop."""
        self.closed = True
        for subscription in list(self._subscriptions.values()):
            subscription.notify()

    def _start_listeners(self) -> None:
        for server in self._shards.servers():
            with self._lock:
                if server not in self._connections:
                    self._connections[server] = None
                    threading.Thread(target=self._listen, args=(server,), daemon=True).start()

    def _holds(self, server: Server, channel: bytes) -> bool:
        return self._shards.holds(server, tag_of(channel.decode()))

    def _tell(self, command: str, channel: bytes) -> None:
        for server, connection in self._connections.items():
            if connection and self._holds(server, channel):
                _send(connection, command, channel)

    def _listen(self, server: Server) -> None:
        """For good: a primary that has stepped down may be one again."""
        while not self.closed:
            layout = self._shards.layout()
            if server in self._shards.servers():
                with suppress(Exception), self._connected(server) as connection:
                    self._relay(server, connection, layout)
            self._start_listeners()
            for channel, subscription in list(self._subscriptions.items()):
                if self._holds(server, channel):  # without a subscription, waiting is polling
                    subscription.notify()
            time.sleep(RECONNECT_SECONDS)

    @contextmanager
    def _connected(self, server: Server) -> Iterator[Connection]:
        connection = server.pool.get_connection()
        try:
            with self._lock:
                self._connections[server] = connection
                _send(connection, "SUBSCRIBE", "cardfold:notifier")
                for channel in self._subscriptions:
                    if self._holds(server, channel):
                        _send(connection, self._subscribe, channel)
            yield connection
        finally:
            with self._lock:
                self._connections[server] = None
            server.pool.hang_up(connection)

    def _relay(self, server: Server, connection: Connection, layout: object) -> None:
        while not (self.closed or server.pool.is_stale(connection)):
            if layout != self._shards.layout():
                return
            if not connection.can_read(PING_SECONDS):
                with self._lock:
                    _send(connection, "PING")  # on a dead link, the read below then times out
            kind, channel, *news = connection.read_response()
            subscription = self._subscriptions.get(channel)
            if subscription and kind in NEWS:
                subscription.notify(news[0] if kind.endswith(b"message") else b"")
            elif kind == b"sunsubscribe":  # perhaps unasked, as the slot has left
                with self._lock:
                    if channel in self._subscriptions:
                        self._tell(self._subscribe, channel)


def _put(inbox: Inbox, channel: str, news: bytes) -> None:
    inbox.put(channel)


def _send(connection: Connection, *command: str | bytes) -> None:
    with suppress(Exception):  # the listener meets the same fault, and subscribes anew
        connection.send_command(*command, check_health=False)
