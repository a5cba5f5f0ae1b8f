"""Redis Cluster: each command goes to the primary of its tag's slot.

A slot that is on its way to another node is waited for, and never asked on both. A script that
names a key which does not exist, as most of ours do, would run on neither until the move ends.
"""

import threading
import time
from collections.abc import Iterable
from functools import partial

from redis import ConnectionError, Redis, TimeoutError
from redis.exceptions import AskError, ClusterDownError, MovedError, TryAgainError

from service import keys
from service.store.batcher import Command, Reply
from service.store.connection import TIMEOUT, ClusterUrl, connect
from service.store.replication import Replicas
from service.store.sentinel import Address
from service.store.shards import Awaited, Server, Shards
from service.store.topology import Topology

PATIENCE_SECONDS = 3  # for a slot that moves, or a cluster that is electing a primary
NOT_RUN = (AskError, TryAgainError, ClusterDownError)  # MOVED is an AskError too
NO_ANSWER = (ConnectionError, TimeoutError)
FIRST_KEY: dict[object, int] = {"EVAL": 3, "EVALSHA": 3, "XINFO": 2}


def tag_in(command: Command) -> str:
    return keys.tag_of(str(command[FIRST_KEY.get(command[0], 1)]))


class Cluster(Shards):
    is_cluster = True

    def __init__(self, url: ClusterUrl, connections: int, replicas: int | None) -> None:
        self._url, self._connections, self._replicas = url, connections, replicas
        self.topology = Topology(url.seeds, self.client_of)
        self._servers: dict[Address, Server] = {}
        self._lock = threading.Lock()

    def client_of(self, address: Address) -> Redis:
        """A small one of its own, to ask about the node itself."""
        return connect(self._url.of(address), connections=2, patience=TIMEOUT / 2)

    def home(self, tag: str) -> str:
        return tag

    def servers(self) -> list[Server]:
        self.topology.watch()
        return [self._at(one) for one in self.topology.primaries if one not in self.topology.silent]

    def holds(self, server: Server, tag: str) -> bool:
        address = self.topology.owner(tag)
        return address is not None and self._servers.get(address) is server

    def name_of(self, tag: str) -> str:
        return "{}:{}".format(*self.topology.owner(tag) or ("nowhere", 0))

    def layout(self) -> object:
        return self.topology.changes

    def send(self, command: Command, confirmed: bool = False) -> Reply:
        tag, give_up_at, pause = tag_in(command), time.monotonic() + PATIENCE_SECONDS, 0.001
        while True:
            address = self._address_of(tag)
            try:
                return self._at(address).batcher(confirmed).send(command)
            except (*NOT_RUN, *NO_ANSWER) as error:
                self._learn_from(error, address)
                if isinstance(error, NO_ANSWER):
                    raise
                if time.monotonic() > give_up_at:
                    raise ConnectionError(f"The slot of {{{tag}}} is moving, or down.") from error
            time.sleep(pause := min(2 * pause, 0.1))

    def post(self, command: Command, confirmed: bool = False) -> Awaited:
        try:
            address = self._address_of(tag_in(command))
        except NO_ANSWER as error:
            return partial(lambda known: known, error)
        inbox = self._at(address).batcher(confirmed).post(command)
        return lambda: self._learn_from(inbox.get(), address)

    def gather(self, commands: Iterable[Command]) -> list[Reply]:
        replies = self.attempt(commands := list(commands))
        return [
            self.send(command) if isinstance(reply, Exception) else reply
            for command, reply in zip(commands, replies, strict=True)
        ]

    def gather_available(self, commands: Iterable[Command]) -> list[Reply]:
        """A slot that is moving may still answer one command, but no script would follow."""
        probed = [c for one in commands for c in (one, ("EXISTS", keys.probe(tag_in(one))))]
        replies = self.attempt(probed)
        pairs = zip(replies[::2], replies[1::2], strict=True)
        found = [reply for reply, probe in pairs if probe == 0 and not isinstance(reply, Exception)]
        if replies and not found:
            raise ConnectionError("No shard of the cluster answers.")
        return found

    def _address_of(self, tag: str) -> Address:
        self.topology.watch()
        address = self.topology.owner(tag)
        if address is None or address in self.topology.silent:
            raise ConnectionError(f"The primary of {{{tag}}} does not answer.")
        return address

    def _at(self, address: Address) -> Server:
        if address not in self._servers:
            with self._lock:
                if address not in self._servers:
                    redis = connect(self._url.of(address), self._connections)
                    replicas = Replicas(self._replicas, partial(self.topology.replicas_up, address))
                    self._servers[address] = Server(redis, replicas, tag_in)
        return self._servers[address]

    def _learn_from(self, reply: Reply, address: Address) -> Reply:
        if isinstance(reply, MovedError):
            self.topology.moved(reply.slot_id, (reply.host or address[0], reply.port))
        elif isinstance(reply, NO_ANSWER):
            self.topology.silent.add(address)
        return reply
