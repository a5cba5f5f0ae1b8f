"""The runs of one kind in Redis. Each is stored with its tally, if nobody else has changed it."""

import secrets
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from cardfold.engine import Json
from cardfold.engine.errors import Problem, require_known
from cardfold.engine.limits import NEWEST_FORMAT
from service.clock import now
from service.runs import Run, Tally
from service.store import keys
from service.store.damage import MISSHAPEN, damaged
from service.store.log import ID, NO_RECEIPT, Receipt, Repeated
from service.store.script import Argument, Scripts
from service.store.shards import Shards
from service.store.shares import NO_LIMIT, Share

T = TypeVar("T")


class StoredRun(NamedTuple):
    run: Run
    version: bytes
    encoded_tally: bytes | None

    def tally(self) -> Tally:
        run = self.run
        try:
            return msgspec.json.decode(self.encoded_tally or b"{}", type=run.tally_type)
        except MISSHAPEN:
            raise damaged(run.noun.capitalize(), run.id, "its tally cannot be read") from None

    def show(self) -> Json:
        return self.run.show(self.tally())


class Runs:
    """All their keys have one `tag`, which is also their name. `counter` counts the items done."""

    def __init__(
        self, shards: Shards, scripts: Scripts, kind: type[Run], tag: str, counter: str
    ) -> None:
        self.shard, self.scripts = shards.of(tag), scripts
        self.kind, self.tag, self.counter = kind, tag, counter
        self._active = self.key("active")  # ranked by whose turn it is
        self._ended = self.key("ended")
        self._clients = self.key("clients")  # who asked for each unfinished one

    def key(self, name: str) -> str:
        """With a run's id: its hash, and its channel."""
        return keys.key(self.tag, name)

    def load(self, run_id: str) -> StoredRun:
        found: Any = [None]
        if ID.fullmatch(run_id):
            found = self.shard.redis.hmget(self.key(run_id), ["run", "version", "tally"])
        if found[0] is None:
            raise Problem("not_found", f"There is no {self.kind.noun} with this id.")
        return StoredRun(self._decode(run_id, found[0]), *found[1:])

    def _decode(self, run_id: str, encoded: bytes) -> Run:
        try:
            run = msgspec.json.decode(encoded)
            require_known(run["format"], NEWEST_FORMAT, "format")
            return msgspec.convert(run, self.kind)
        except MISSHAPEN:
            raise damaged(self.kind.noun.capitalize(), run_id, "it cannot be read") from None

    def create(self, run: Run, room: int, share: Share, receipt: Receipt) -> None:
        reply = self._save(run, b"", None, 0, room, share, receipt)
        if isinstance(reply, bytes):
            raise Repeated(reply)
        if reply < 0:
            who, most = (
                ("This server runs", room) if reply == -1 else ("A client may run", share.allowed)
            )
            detail = f"{who} at most {most} {self.tag} at once. Wait for one to end."
            raise Problem("rate_limited", detail, retry_after=10)

    def change(self, run_id: str, edit: Callable[[Run], T], adding: Tally | None = None) -> T:
        """Edit the run, again if another did meanwhile. `adding` counts only if items got done."""
        while True:
            stored = self.load(run_id)
            run, before, done = stored.run, msgspec.json.encode(stored.run), stored.run.done
            outcome = edit(run)
            if msgspec.json.encode(run) == before:
                return outcome
            items = run.done - done
            tally = stored.tally().add(adding) if items and adding else None
            if self._save(run, stored.version, tally, items):
                return outcome

    def cancel(self, run_id: str) -> StoredRun:
        self.change(run_id, Run.cancel)
        stored = self.load(run_id)
        self.shard.confirm(("HGET", self.key(run_id), "version"), stored.version)
        return stored

    def _save(
        self,
        run: Run,
        previous: bytes,
        tally: Tally | None,
        items: int,
        room: int = 0,
        share: Share = NO_LIMIT,
        receipt: Receipt = NO_RECEIPT,
    ) -> int | bytes:
        own, at = self.key(run.id), now()
        encoded = [msgspec.json.encode(run), msgspec.json.encode(tally) if tally else b""]
        ranks: list[Argument] = [0 if run.is_young else at, at if run.ended else ""]
        arguments = [run.id, previous, secrets.token_hex(6), *encoded, *ranks, self.counter, items]
        indexes = [self._active, self._ended, self._clients]
        reply: int | bytes = self.scripts.commit(
            "save_run",
            [own, *indexes, receipt.key or own, self.key("counters")],
            [*arguments, room, receipt.value, receipt.seconds, *share],
        )
        return reply

    def delete(self, run_id: str) -> None:
        used = [self.key(run_id), self._active, self._ended, self._clients]
        self.scripts.commit("delete_run", used, [run_id])

    def active(self) -> list[str]:
        """The unfinished ones: first the young, then whichever has waited longest."""
        return _ids(self.shard.redis.zrange(self._active, 0, -1))

    def clients(self) -> dict[str, str]:
        """By run. One that an older release queued has none."""
        found: Any = self.shard.redis.hgetall(self._clients)
        return {run_id.decode(): client.decode() for run_id, client in found.items()}

    def ended(self, until: int) -> list[str]:
        return _ids(self.shard.redis.zrangebyscore(self._ended, 0, until))


def _ids(members: Any) -> list[str]:
    return [member.decode() for member in members]
