"""A Redis Cluster of real processes, and what an operator does to one."""

import re
from itertools import pairwise

from redis import Redis

from service.store.topology import slot_of
from tests.replicas import SYNC_AT_ONCE
from tests.servers import RedisServer, free_port, until

SLOT_RANGES = list(pairwise((0, 5461, 10923, 16384)))  # as `redis-cli --cluster create` cuts them


def cluster_node(folder, *flags):
    bus, tls_port = free_port(), free_port()
    flags += ("--tls-port", tls_port) if "--tls-cluster" in flags else ()
    flags += ("--cluster-enabled", "yes", "--cluster-port", bus, *SYNC_AT_ONCE)
    node = RedisServer(folder, *flags, "--cluster-require-full-coverage", "no")
    node.bus, node.redis = bus, Redis(port=node.port, protocol=2, retry=None, socket_timeout=10)
    node.tls_port, node.name = tls_port, until(lambda: ask(node, "MYID"))
    return node


def ask(node, *words):
    return node.redis.execute_command("CLUSTER", *words)


def epoch_of(node):
    return re.search(rb"cluster_current_epoch:(\d+)", ask(node, "INFO"))[1]


class Cluster:
    """Three primaries, each with a replica if asked, and a Redis for the queues."""

    def __init__(self, stack, folder, has_replicas=False, node_timeout=60_000, tls=()):
        flags = ["--cluster-node-timeout", node_timeout, "--cluster-allow-replica-migration", "no"]
        flags += ["--appendonly", "yes", "--appendfsync", "always", "--repl-ping-replica-period", 1]
        flags += [*tls, "--tls-cluster", "yes"] if tls else []
        folders = (folder / f"node-{n}" for n in range(6 if has_replicas else 3))
        self.nodes = [stack.enter_context(cluster_node(one, *flags)) for one in folders]
        self.queue = stack.enter_context(RedisServer(folder / "queue"))
        self.url = "redis+cluster://" + ",".join(f"127.0.0.1:{n.port}" for n in self.nodes[:2])
        for epoch, node in enumerate(self.nodes, 1):
            ask(node, "SET-CONFIG-EPOCH", epoch)
        for node, (first, end) in zip(self.nodes, SLOT_RANGES, strict=False):
            ask(node, "ADDSLOTSRANGE", first, end - 1)
        for n, node in enumerate(self.nodes):
            for other in self.nodes[:n]:
                ask(node, "MEET", "127.0.0.1", other.port, other.bus)
        for replica, primary in zip(self.nodes[3:], self.nodes, strict=False):
            until(lambda r=replica, p=primary: ask(r, "REPLICATE", p.name))
        self.settle()

    def primary_of(self, tag):
        witness = next(node for node in self.nodes if node.child.poll() is None)
        slots = ask(witness, "SLOTS")
        port = next(one[1] for first, last, one, *_ in slots if first <= slot_of(tag) <= last)
        return next(node for node in self.nodes if node.port == port)

    def primaries(self):
        return [node for node in self.nodes if node.redis.info()["role"] == "master"]

    def settle(self):
        """Until all agree on the slots, and every replica is up to date."""

        def is_settled():
            layouts = {str([one[:3] for one in ask(node, "SLOTS")]) for node in self.nodes}
            links = {node.redis.info().get("master_link_status", "up") for node in self.nodes}
            are_sound = all(b"cluster_state:ok" in ask(node, "INFO") for node in self.nodes)
            return (len(layouts), links, are_sound, len(self.primaries())) == (1, {"up"}, True, 3)

        until(is_settled, 90)

    def move(self, tag, midway=lambda: None, first=()):
        """A tag's slot to the next primary, in the steps that redis-cli takes."""
        # A target that has yet to hear of the last move may claim too low an epoch, for good.
        until(lambda: len({epoch_of(node) for node in self.primaries()}) == 1)
        slot, source, primaries = slot_of(tag), self.primary_of(tag), self.primaries()
        target = primaries[primaries.index(source) - 1]
        ask(target, "SETSLOT", slot, "IMPORTING", source.name)
        ask(source, "SETSLOT", slot, "MIGRATING", target.name)
        while names := first or ask(source, "GETKEYSINSLOT", slot, 2):
            source.redis.migrate("127.0.0.1", target.port, names, 0, 10_000)
            midway, first, _ = (lambda: None), (), midway()
        for node in dict.fromkeys([target, source, *primaries]):
            ask(node, "SETSLOT", slot, "NODE", target.name)

    def fail_over(self, tag):
        old = self.primary_of(tag)
        replica = next(n for n in self.nodes if n.redis.info().get("master_port") == old.port)
        ask(replica, "FAILOVER")
        until(lambda: self.primary_of(tag) is not old, 60)
