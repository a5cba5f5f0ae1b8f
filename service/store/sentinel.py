"""What the Sentinels say of a primary and its replicas."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from redis import Redis, RedisError
from redis.sentinel import MasterNotFoundError

Address = tuple[str, int]

ASK_SECONDS = 0.25
FORGET_SECONDS = 2  # after which a Sentinel that has fallen silent is no longer believed
# A Sentinel promotes no replica, and counts on no peer, that has one of these flags.
DOWN = frozenset((b"s_down", b"o_down", b"disconnected"))


class Report(NamedTuple):
    epoch: int  # each failover raises it
    primary: Address
    replicas: int
    replicas_up: int
    is_calm: bool  # the primary is up, and no failover is under way
    has_majority: bool  # or else the other Sentinels may know of a failover that this one does not
    at: float


class Sentinels:
    """Each is asked all the time, since a primary that has been replaced takes writes for 12 s."""

    def __init__(self, name: str, clients: list[Redis]) -> None:
        self.name, self.clients = name, clients
        self._reports: dict[int, Report] = {}

    def watch(self, on_report: Callable[[], object]) -> None:
        for n in range(len(self.clients)):
            threading.Thread(target=self._keep_asking, args=(n, on_report), daemon=True).start()

    def discover_master(self, _name: str) -> Address:
        """In place of redis-py's own, which names the old primary until a failover has ended."""
        if reports := self._latest():
            return reports[0].primary
        failures = []
        for n in range(len(self.clients)):
            try:
                return self._ask(n).primary
            except RedisError as error:
                failures.append(str(error))
        causes = " ".join(dict.fromkeys(failures))
        raise MasterNotFoundError(f"No Sentinel names the primary {self.name}: {causes}")

    def replicas_up(self) -> tuple[int, bool]:
        """How many there are, and whether it is safe to go on with so few."""
        reports = self._latest()
        is_safe = all(one.is_calm for one in reports) and any(one.has_majority for one in reports)
        return max((one.replicas_up for one in reports), default=0), is_safe

    def knows_replicas(self) -> bool:
        return any(report.replicas for report in self._latest())

    def _latest(self) -> list[Report]:
        since = time.monotonic() - FORGET_SECONDS
        fresh = [report for report in list(self._reports.values()) if report.at > since]
        return [report for report in fresh if report.epoch == max(fresh).epoch]

    def _keep_asking(self, n: int, on_report: Callable[[], object]) -> None:
        while True:
            with suppress(RedisError):
                self._ask(n)
                on_report()
            time.sleep(ASK_SECONDS)

    def _ask(self, n: int) -> Report:
        with self.clients[n].pipeline(transaction=False) as pipeline:
            # In this order, a failover in between cannot pair a new epoch with an old address.
            for question in ("MASTER", "GET-MASTER-ADDR-BY-NAME", "REPLICAS", "SENTINELS"):
                pipeline.execute_command("SENTINEL", question, self.name)
            primary, (host, port), replicas, peers = pipeline.execute()
        self._reports[n] = Report(
            int(_field(primary, b"config-epoch")),
            (host.decode(), int(port)),
            len(replicas),
            sum(map(_is_up, replicas)),
            _is_up(primary) and b"failover_in_progress" not in _field(primary, b"flags"),
            2 * (1 + sum(map(_is_up, peers))) > 1 + len(peers),
            time.monotonic(),
        )
        return self._reports[n]


def _field(instance: list[bytes], name: bytes) -> bytes:
    return dict(zip(instance[::2], instance[1::2], strict=True))[name]


def _is_up(instance: list[bytes]) -> bool:
    return DOWN.isdisjoint(_field(instance, b"flags").split(b","))
