"""The runs of one kind in Redis. Each is stored with its tally, if nobody else has changed it."""

import secrets
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import msgspec

from cardfold.engine import Json
from cardfold.engine.errors import Problem, require_known
from cardfold.engine.limits import GAME_FORMAT
from service import keys
from service.clock import now
from service.runs.run import Run, Tally
from service.store.batcher import Command, Reply, paired
from service.store.damage import MISSHAPEN, damaged
from service.store.database import Database
from service.store.receipts import NO_RECEIPT, Receipt, Repeated
from service.store.script import Script
from service.store.shares import NO_LIMIT, Share

T = TypeVar("T")

SAVE_RUN = Script(__package__, "save_run")


class StoredRun(NamedTuple):
    run: Run
    version: bytes
    encoded_tally: bytes | None

    def tally(self) -> Tally:
        run = self.run
        try:
            return msgspec.json.decode(self.encoded_tally or b"{}", type=run.tally_type)
        except MISSHAPEN:
            raise damaged(run.noun, run.id, "its tally cannot be read") from None

    def show(self) -> Json:
        return self.run.show(self.tally())


class Runs:
    def __init__(self, database: Database, kind: type[Run]) -> None:
        self.shards, self.scripts = database.shards, database.scripts
        self.kind, self.tag = kind, kind.tag
        self._active = self.key("active")  # ranked by whose turn it is
        self._ended = self.key("ended")
        self._clients = self.key("clients")  # who asked for each unfinished one

    def key(self, name: str) -> str:
        """With a run's id: its hash, and its channel."""
        return keys.key(self.tag, name)

    def load(self, run_id: str) -> StoredRun:
        found: Reply = [None]
        if keys.ID.fullmatch(run_id):
            found = self.shards.send(("HMGET", self.key(run_id), "run", "version", "tally"))
        if found[0] is None:
            raise Problem("not_found", f"There is no {self.kind.noun} with this id.")
        return StoredRun(self._decode(run_id, found[0]), *found[1:])

    def _decode(self, run_id: str, encoded: bytes) -> Run:
        try:
            run = msgspec.json.decode(encoded)
            require_known(run["format"], GAME_FORMAT, "format")
            return msgspec.convert(run, self.kind)
        except MISSHAPEN:
            raise damaged(self.kind.noun, run_id, "it cannot be read") from None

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
        self.shards.confirm(("HGET", self.key(run_id), "version"), stored.version)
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
        own, version = self.key(run.id), secrets.token_hex(6)
        writes: list[Command] = [("HSET", own, "version", version, "run", msgspec.json.encode(run))]
        if tally:
            writes.append(("HSET", own, "tally", msgspec.json.encode(tally)))
            writes.append(("HINCRBY", self.key("counters"), run.metric[0], items))
        if not previous:
            writes += [("HSET", self._clients, run.id, share.client), *receipt.writes()]
        if run.ended:  # ZREM goes first, so that a full Redis lets it end
            ended = [("ZADD", self._ended, now(), run.id), ("HDEL", self._clients, run.id)]
            writes = [("ZREM", self._active, run.id), *writes, *ended, ("WAKE", own)]
        else:
            writes.append(("ZADD", self._active, 0 if run.is_young else now(), run.id))
        used = [own, self._active, self._clients, receipt.key or own]
        reply: int | bytes = self.scripts.write(
            SAVE_RUN, used, [previous, version, room, *share], writes
        )
        return reply

    def delete(self, run_id: str) -> None:
        unlisting = [("ZREM", self._active, run_id), ("ZREM", self._ended, run_id)]
        writes = [("UNLINK", own := self.key(run_id)), *unlisting, ("HDEL", self._clients, run_id)]
        self.scripts.write_together([*writes, ("WAKE", own)], confirmed=True)

    def active(self) -> list[str]:
        """The unfinished ones: first the young, then whichever has waited longest."""
        return list(map(bytes.decode, self.shards.send(("ZRANGE", self._active, 0, -1))))

    def clients(self) -> dict[str, str]:
        """By run. One that 1.0.0 queued has none."""
        found = paired(self.shards.send(("HGETALL", self._clients)))
        return {run_id.decode(): client.decode() for run_id, client in found.items()}

    def ended(self, until: int) -> list[str]:
        return list(map(bytes.decode, self.shards.send(("ZRANGEBYSCORE", self._ended, 0, until))))
