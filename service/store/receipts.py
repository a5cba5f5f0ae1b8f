"""Receipts, which let a request that is sent twice be carried out once."""

from typing import NamedTuple

from service.store.batcher import Command
from service.store.shards import Shards


class Receipt(NamedTuple):
    """Stored with a write, which does not happen if its key is taken."""

    key: str = ""
    value: bytes = b""
    seconds: int = 0  # for good

    def writes(self) -> list[Command]:
        expiry = ("EX", self.seconds) if self.seconds else ()
        return [("SET", self.key, self.value, "NX", *expiry)] if self.key else []


NO_RECEIPT = Receipt()


class Repeated(Exception):
    def __init__(self, receipt: bytes) -> None:
        self.receipt = receipt


class Receipts:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def read(self, key: str) -> bytes | None:
        value: bytes | None = self.shards.send(("GET", key))
        return value

    def keep(self, receipt: Receipt) -> None:
        """For a request that stores nothing else."""
        for write in receipt.writes():
            self.shards.send(write, confirmed=True)

    def confirm(self, key: str, value: bytes) -> None:
        """For a repeat, whose first try may have ended before the replicas had its receipt."""
        self.shards.confirm(("GET", key), value)

    def refuse_repeat(self, receipt: Receipt) -> None:
        """Raise Repeated early, so that no limit refuses a request that has already succeeded."""
        if receipt.key and (earlier := self.read(receipt.key)):
            self.confirm(receipt.key, earlier)
            raise Repeated(earlier)
