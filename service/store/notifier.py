"""Waking the requests that wait for a change, all through one connection.

A wake-up carries no news. It only says to read the store again, so a spare one does no harm.
"""

import threading
import time
from collections.abc import Callable, Collection, Generator, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from queue import Empty, Queue
from typing import Any, TypeVar

from service.store.pool import Pool

T = TypeVar("T")

PING_SECONDS = 1
RECONNECT_SECONDS = 0.25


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
        self.callbacks: set[Callable[[], None]] = set()

    def notify(self) -> None:
        wakeup, self.next = self.next, Wakeup()
        wakeup.heard.set()
        for callback in list(self.callbacks):
            callback()


class Notifier:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.closed = False
        self._subscriptions: dict[bytes, Subscription] = {}
        self._lock = threading.Lock()
        self._connection: Any = None
        self._listener: threading.Thread | None = None

    @contextmanager
    def subscribe(self, channel: str) -> Iterator[Subscription]:
        """Redis's answer to a subscription is a wake-up too, which covers the time until then."""
        name = channel.encode()
        with self._lock:
            if not self._listener:
                self._listener = threading.Thread(target=self._listen, daemon=True)
                self._listener.start()
            subscription = self._subscriptions.setdefault(name, Subscription())
            subscription.listeners += 1
            if subscription.listeners == 1:
                self._send("SUBSCRIBE", name)
        try:
            yield subscription
        finally:
            with self._lock:
                subscription.listeners -= 1
                if not subscription.listeners:
                    del self._subscriptions[name]
                    self._send("UNSUBSCRIBE", name)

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
        deadline = time.monotonic() + seconds
        inbox = Queue[str]()  # a SimpleQueue can wait for ever if its time-out is very short
        with ExitStack() as stack:
            for channel in channels:
                callbacks = stack.enter_context(self.subscribe(channel)).callbacks
                callbacks.add(callback := partial(inbox.put, channel))
                stack.callback(callbacks.discard, callback)
            yield set(channels)
            while not self.closed and (left := deadline - time.monotonic()) > 0:
                try:
                    yield {inbox.get(timeout=left), *(inbox.get() for _ in range(inbox.qsize()))}
                except Empty:
                    yield set(channels)

    def close(self) -> None:
        """Let go of all who wait, as the process is about to stop."""
        self.closed = True
        self._notify_all()

    def _notify_all(self) -> None:
        for subscription in list(self._subscriptions.values()):
            subscription.notify()

    def _send(self, *command: str | bytes) -> None:
        if self._connection:
            with suppress(Exception):  # the listener meets the same fault, and subscribes anew
                self._connection.send_command(*command, check_health=False)

    def _listen(self) -> None:
        while not self.closed:
            with suppress(Exception), self._connected() as connection:
                self._relay(connection)
            self._notify_all()  # without a subscription, waiting falls back to polling
            time.sleep(RECONNECT_SECONDS)

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        connection = self._pool.get_connection()
        try:
            with self._lock:
                self._connection = connection
                self._send("SUBSCRIBE", "cardfold:notifier", *self._subscriptions)
            yield connection
        finally:
            with self._lock:
                self._connection = None
            self._pool.hang_up(connection)

    def _relay(self, connection: Any) -> None:
        while not self.closed and not self._pool.is_stale(connection):
            if not connection.can_read(PING_SECONDS):
                with self._lock:
                    self._send("PING")  # on a dead link, the read below then times out
            kind, channel, *_ = connection.read_response()
            subscription = self._subscriptions.get(channel)
            if subscription and kind in (b"message", b"subscribe"):
                subscription.notify()
