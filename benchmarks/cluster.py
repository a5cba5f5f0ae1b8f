"""moves on a cluster of three primaries, which share the machine, beside one Redis"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from redis import Redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from benchmarks.measure import in_turns, show_ratio
from benchmarks.scale import moves
from benchmarks.service import free_port, running, service
from service.launch.redis_program import redis_program

SLOTS = ((0, 5460), (5461, 10922), (10923, 16383))
DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


@contextmanager
def redis_server(port: int, *flags: object) -> Iterator[Redis]:
    with tempfile.TemporaryDirectory(dir=".", prefix=".bench-") as folder:
        basics = ("--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "")
        with running([str(word) for word in (redis_program(), *basics, *flags)], Path(folder), {}):
            yield Redis("127.0.0.1", port, protocol=2, retry=Retry(ConstantBackoff(0.1), 100))


@contextmanager
def cluster() -> Iterator[dict[str, str]]:
    """The settings that lead to it."""
    with ExitStack() as stack:
        ports, nodes, queue = [(free_port(), free_port()) for _ in SLOTS], [], free_port()
        stack.enter_context(redis_server(queue))
        for (port, bus), slots in zip(ports, SLOTS, strict=True):
            flags = (*DURABLE, "--cluster-enabled", "yes", "--cluster-port", bus)
            nodes.append(node := stack.enter_context(redis_server(port, *flags)))
            node.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
            node.execute_command("CLUSTER", "MEET", "127.0.0.1", *ports[0])
        while any(len(node.execute_command("CLUSTER", "SLOTS")) < len(SLOTS) for node in nodes):
            time.sleep(0.1)
        yield {
            "REDIS_URL": f"redis+cluster://127.0.0.1:{ports[0][0]}",
            "CARDFOLD_QUEUE_URL": f"redis://127.0.0.1:{queue}",
        }


def run() -> None:
    with (
        cluster() as settings,
        service(settings=settings) as three,
        redis_server(port := free_port(), *DURABLE),
        service(settings={"REDIS_URL": f"redis://127.0.0.1:{port}"}) as one,
    ):
        sharded, single = in_turns(7, partial(moves, three), partial(moves, one))
        show_ratio("three shards, beside one Redis", sharded, single, "moves/s")
