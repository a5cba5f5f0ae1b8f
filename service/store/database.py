"""One Redis, or a cluster, and the Redis of the queues."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from redis import Redis, RedisError

from cardfold.engine.errors import Unusable
from service.settings import Settings
from service.store import preflight
from service.store.cluster import Cluster
from service.store.connection import (
    LOGIN_IN_QUERY,
    URL_FORMS,
    ClusterUrl,
    connect,
    is_cluster,
    without_secrets,
)
from service.store.jobs import Jobs
from service.store.notifier import Notifier
from service.store.receipts import Receipts
from service.store.script import Scripts
from service.store.shards import Shards
from service.store.vitals import Vitals


class Database:
    def __init__(self, settings: Settings) -> None:
        if not settings.redis_url:
            raise Unusable("Set REDIS_URL, or use `cardfold serve`, which starts its own Redis.")
        self.url = settings.redis_url
        self.queue_url = settings.queue_url or self.url
        self._replicas, self._connections = settings.wait_replicas, settings.redis_connections
        self._may_be_volatile = settings.allow_volatile_redis
        with _reading("REDIS_URL"):
            self.shards = self._connect()
        self.scripts = Scripts(self.shards)
        self.receipts = Receipts(self.shards)
        self.vitals = Vitals(self.scripts, settings.redis_dir)
        self.notifier = Notifier(self.shards)

    @property
    def redis(self) -> Redis:
        """A plain client, of the only primary or of any."""
        return self.shards.servers()[0].redis

    def _connect(self) -> Shards:
        connections = self._connections + 2  # for wake-ups, and for writes that wait
        if is_cluster(self.url):
            return Cluster(ClusterUrl.read(self.url), connections, self._replicas)
        return Shards(connect(self.url, connections), self._replicas)

    @cached_property
    def jobs(self) -> Jobs:
        """Not until they are needed, since an export or import has no queue."""
        if is_cluster(self.queue_url):
            raise Unusable(
                "RQ cannot run on a Redis Cluster. Set CARDFOLD_QUEUE_URL to a plain Redis for "
                "the job queues, which needs no disk."
            )
        if self.queue_url == self.url:
            return Jobs(self.redis)
        with _reading("CARDFOLD_QUEUE_URL"):
            return Jobs(connect(self.queue_url, self._connections, patience=1))

    def require_answer(self) -> None:
        """Enough for a command that only reads."""
        with _checking("REDIS_URL", self.url):
            self._primaries()

    def require_fit(self) -> None:
        """Whether the service can run on this Redis."""
        queue, patterns = self.jobs.redis, preflight.OF_THE_STORE
        commands = [preflight.ON_A_CLUSTER] * self.shards.is_cluster
        if self.queue_url == self.url:
            patterns = patterns | preflight.OF_THE_QUEUE
        with _checking("REDIS_URL", self.url):
            for primary in self._primaries():
                waits = (
                    preflight.has_replicas(primary) if self._replicas is None else self._replicas
                )
                needed = commands + ["WAIT 1 1"] * bool(waits)
                preflight.require_permissions(primary, patterns, preflight.OURS, *needed)
                if not self._may_be_volatile:
                    preflight.require_lasting(primary)
                primary.connection_pool.disconnect()  # the asker may never need it again
        if self.queue_url != self.url:
            with _checking("CARDFOLD_QUEUE_URL", self.queue_url):
                preflight.require_fit_queue(queue)

    def _primaries(self) -> list[Redis]:
        if isinstance(self.shards, Cluster):
            return preflight.primaries_of(self.shards)
        preflight.require_answer(self.redis, preflight.OURS, "Write it as redis+cluster://….")
        return [self.redis]


@contextmanager
def _reading(setting: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError):  # whose text can quote the password
        raise Unusable(f"{setting} cannot be read. {URL_FORMS}") from None


@contextmanager
def _checking(setting: str, url: str) -> Iterator[None]:
    try:
        yield
    except (preflight.Unfit, RedisError, TypeError, ValueError) as error:
        # The last two are a bad option's, which may be the rest of a password with a `&`.
        may_leak = isinstance(error, TypeError | ValueError) and LOGIN_IN_QUERY.search(url)
        where, reason = without_secrets(url), URL_FORMS if may_leak else error
        raise Unusable(f"Cannot use the Redis of {setting} ({where}): {reason}") from None
