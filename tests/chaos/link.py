"""The network in front of a Redis, which can be cut, or made to lead elsewhere."""

import socket
from contextlib import suppress
from threading import Event, Thread

from tests.servers import free_port


class Link:
    """New connections go to `target`, as with a name in DNS. Those that are open stay put."""

    def __init__(self, target=None):
        self.target, self.port, self.whole = target, free_port(), Event()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.whole.set()
        self._listener = socket.create_server(("127.0.0.1", self.port))
        Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Silence for replicas and Sentinels. The service's open connections are spared."""
        self.whole.clear()

    def mend(self):
        self.whole.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.mend()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, client):
        self.whole.wait()
        with (
            suppress(OSError),
            client,
            socket.create_connection(("127.0.0.1", self.target)) as redis,
        ):
            spared = Event()
            Thread(target=self._relay, args=(redis, client, spared, False), daemon=True).start()
            self._relay(client, redis, spared, True)

    def _relay(self, source, sink, spared, are_requests):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 20):
                if are_requests and b"cardfold:" in data:
                    spared.set()
                if not spared.is_set():
                    self.whole.wait()
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
