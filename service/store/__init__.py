"""Redis, which is the only state."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from cardfold import own_games
from cardfold.engine.errors import Unusable
from service.runs.simulation import SimulationRun
from service.settings import Settings
from service.store import keys, preflight
from service.store.connection import URL_FORMS, connect, without_secrets
from service.store.feed import Feed
from service.store.indexes import Indexes
from service.store.jobs import Jobs
from service.store.log import EventLog, Receipt, Repeated
from service.store.notifier import Notifier
from service.store.packer import Packer
from service.store.pool import Pool
from service.store.runs import Runs
from service.store.script import Scripts
from service.store.shards import Shards
from service.store.shares import Shares
from service.store.uptime import Uptime
from service.store.vitals import Vitals


class Store:
    def __init__(self, settings: Settings) -> None:
        if not settings.redis_url:
            raise Unusable("Set REDIS_URL, or use `cardfold serve`, which starts its own Redis.")
        own_games.load_listed()
        self.url = settings.redis_url
        self._replicas = settings.wait_replicas
        set_apart = 2 if self._replicas else 1  # for wake-ups, and for writes that wait
        try:
            self.redis = connect(self.url, settings.redis_connections + set_apart)
        except ValueError:  # whose text can quote the password
            raise Unusable(f"REDIS_URL cannot be read. {URL_FORMS}") from None
        self.shards = Shards(self.redis, self._replicas)
        self.scripts = Scripts(self.shards)
        self.log = EventLog(self.shards, self.scripts)
        self.feed = Feed(self.shards, self.scripts)
        self.packer = Packer(self.log, self.feed)
        self.indexes = Indexes(self.shards, self.scripts)
        self.simulations = Runs(
            self.shards, self.scripts, SimulationRun, keys.SIMULATIONS, "games_simulated"
        )
        self.runs = (self.simulations,)
        self.vitals = Vitals(self.shards, self.scripts, settings.redis_dir)
        self.uptime = Uptime(self.scripts)
        self.bot_shares = Shares(self.shards, self.scripts, "bots")
        self.simulation_shares = Shares(self.shards, self.scripts, "simulations")
        self.jobs = Jobs(self.redis)
        self.notifier = Notifier(cast(Pool, self.redis.connection_pool))

    def refuse_repeat(self, receipt: Receipt) -> None:
        """Raise Repeated early, so that no limit refuses a request that has already succeeded."""
        if receipt.key and (earlier := self.read(receipt.key)):
            self.confirm(receipt.key, earlier)
            raise Repeated(earlier)

    def read(self, key: str) -> bytes | None:
        value: bytes | None = self.shards.of(keys.tag_of(key)).send(("GET", key))
        return value

    def confirm(self, key: str, value: bytes) -> None:
        """For a repeat, whose first try may have ended before the replicas had its receipt."""
        self.shards.of(keys.tag_of(key)).confirm(("GET", key), value)

    def require_answer(self) -> None:
        """Enough for a command that only reads."""
        with self._checking():
            preflight.require_answer(self.redis)

    def require_fit(self) -> None:
        """Whether the service can run on this Redis."""
        with self._checking():
            preflight.require_answer(self.redis)
            preflight.require_permissions(self.redis, self._replicas)

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except preflight.Unfit as reason:
            where = without_secrets(self.url)
            raise Unusable(f"Cannot use the Redis of REDIS_URL ({where}): {reason}") from None
        self.redis.connection_pool.disconnect()  # the asker may never need it again
