"""Simulations in Redis. Each is a run and a tally, replaced together if nobody else has."""

import secrets
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from cardfold.engine.errors import Problem, require_known
from cardfold.engine.limits import FORMAT
from cardfold.simulation.tally import Tally
from service.clock import now
from service.runs import Run
from service.store import keys
from service.store.damage import MISSHAPEN, damaged
from service.store.log import ID, NO_RECEIPT, Receipt, Repeated
from service.store.script import Argument, Scripts
from service.store.shards import Shards
from service.store.shares import NO_LIMIT, Share

T = TypeVar("T")

ACTIVE = keys.key(keys.SIMULATIONS, "active")  # ranked by whose turn it is
ENDED = keys.key(keys.SIMULATIONS, "ended")
CLIENTS = keys.key(keys.SIMULATIONS, "clients")  # who asked for each unfinished one
COUNTERS = keys.key(keys.SIMULATIONS, "counters")


class StoredSimulation(NamedTuple):
    run: Run
    version: bytes
    encoded_tally: bytes | None

    def tally(self) -> Tally:
        try:
            return msgspec.json.decode(self.encoded_tally or b"{}", type=Tally)
        except MISSHAPEN:
            raise damaged("Simulation", self.run.id, "its tally cannot be read") from None


class Simulations:
    def __init__(self, shards: Shards, scripts: Scripts) -> None:
        self.shard, self.scripts = shards.of(keys.SIMULATIONS), scripts

    def load(self, simulation_id: str) -> StoredSimulation:
        found: Any = [None]
        if ID.fullmatch(simulation_id):
            found = self.shard.redis.hmget(
                keys.simulation(simulation_id), ["run", "version", "tally"]
            )
        if found[0] is None:
            raise Problem("not_found", "There is no simulation with this id.")
        return StoredSimulation(_decode_run(simulation_id, found[0]), *found[1:])

    def create(self, run: Run, room: int, share: Share, receipt: Receipt) -> None:
        reply = self._save(run, b"", None, 0, room, share, receipt)
        if isinstance(reply, bytes):
            raise Repeated(reply)
        if reply < 0:
            who, most = (
                ("This server runs", room) if reply == -1 else ("A client may run", share.allowed)
            )
            detail = f"{who} at most {most} simulations at once. Wait for one to end."
            raise Problem("rate_limited", detail, retry_after=10)

    def change(
        self, simulation_id: str, edit: Callable[[Run], T], adding: Tally | None = None
    ) -> T:
        """Edit the run, again if another did meanwhile. `adding` counts only if games got done."""
        while True:
            stored = self.load(simulation_id)
            run, before, done = stored.run, msgspec.json.encode(stored.run), stored.run.games_done
            outcome = edit(run)
            if msgspec.json.encode(run) == before:
                return outcome
            games = run.games_done - done
            tally = stored.tally().add(adding) if games and adding else None
            if self._save(run, stored.version, tally, games):
                return outcome

    def cancel(self, simulation_id: str) -> StoredSimulation:
        self.change(simulation_id, Run.cancel)
        stored = self.load(simulation_id)
        self.shard.confirm(("HGET", keys.simulation(simulation_id), "version"), stored.version)
        return stored

    def _save(
        self,
        run: Run,
        previous: bytes,
        tally: Tally | None,
        games: int,
        room: int = 0,
        share: Share = NO_LIMIT,
        receipt: Receipt = NO_RECEIPT,
    ) -> int | bytes:
        own, at = keys.simulation(run.id), now()
        encoded = [msgspec.json.encode(run), msgspec.json.encode(tally) if tally else b""]
        ranks: list[Argument] = [0 if run.is_young else at, at if run.ended else ""]
        arguments = [run.id, previous, secrets.token_hex(6), *encoded, *ranks, games, room]
        reply: int | bytes = self.scripts.commit(
            "save_simulation",
            [own, ACTIVE, ENDED, CLIENTS, receipt.key or own, COUNTERS],
            [*arguments, receipt.value, receipt.seconds, *share],
        )
        return reply

    def delete(self, simulation_id: str) -> None:
        used = [keys.simulation(simulation_id), ACTIVE, ENDED, CLIENTS]
        self.scripts.commit("delete_simulation", used, [simulation_id])

    def active(self) -> list[str]:
        """The unfinished ones: first the young, then whichever has waited longest."""
        return _ids(self.shard.redis.zrange(ACTIVE, 0, -1))

    def clients(self) -> dict[str, str]:
        """By simulation. One that an older release queued has none."""
        found: Any = self.shard.redis.hgetall(CLIENTS)
        return {simulation_id.decode(): client.decode() for simulation_id, client in found.items()}

    def ended(self, until: int) -> list[str]:
        return _ids(self.shard.redis.zrangebyscore(ENDED, 0, until))


def _decode_run(simulation_id: str, encoded: bytes) -> Run:
    try:
        run = msgspec.json.decode(encoded)
        require_known(run["format"], FORMAT, "format")
        return msgspec.convert(run, Run)
    except MISSHAPEN:
        raise damaged("Simulation", simulation_id, "it cannot be read") from None


def _ids(members: Any) -> list[str]:
    return [member.decode() for member in members]
