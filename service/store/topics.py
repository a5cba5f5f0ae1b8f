"""Wake-ups for one who waits on streams in any tag, such as a player on their games.

A script can only publish in its own tag. So each tag has a channel, to which a process subscribes
once, and a message begins with its topic.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from service import keys
from service.store.batcher import Command
from service.store.notifier import Inbox, Notifier


def wake(name: str, tag: str, topic: str, news: str = "") -> Command:
    return "WAKE", keys.key(tag, f"topics:{name}"), f"{topic} {news}"


class Topics:
    def __init__(self, notifier: Notifier, name: str) -> None:
        self._notifier, self._name = notifier, name
        self._inboxes: dict[str, set[Inbox]] = {}
        self._lock, self._subscriptions = Lock(), list[ExitStack]()

    @contextmanager
    def listening(self, topic: str) -> Iterator[Inbox]:
        """News that is empty says that some may have been missed."""
        with self._lock:
            self._subscriptions = self._subscriptions or list(map(self._subscribe, keys.TAGS))
            self._inboxes.setdefault(topic, set()).add(inbox := Inbox())
        try:
            yield inbox
        finally:
            with self._lock:
                self._inboxes[topic].remove(inbox)
                if not self._inboxes[topic]:
                    del self._inboxes[topic]

    def _subscribe(self, tag: str) -> ExitStack:
        stack, channel = ExitStack(), keys.key(tag, f"topics:{self._name}")
        stack.enter_context(self._notifier.subscribe(channel)).callbacks.add(self._deliver)
        return stack

    def _deliver(self, message: bytes) -> None:
        topic, _, news = message.decode(errors="replace").partition(" ")
        for one in [topic] if topic else list(self._inboxes):
            for inbox in list(self._inboxes.get(one, ())):
                inbox.put(news)
