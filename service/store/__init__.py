"""Redis, which is the only state."""

from redis import ConnectionError, RedisError
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from schemas.problems import Unusable
from service.settings import Settings
from service.store.connection import URL_FORMS, connect, without_secrets
from service.store.indexes import Indexes
from service.store.jobs import Jobs
from service.store.log import EventLog, Receipt, Repeated
from service.store.notifier import Notifier
from service.store.script import Scripts
from service.store.simulations import Simulations
from service.store.vitals import Vitals


class Store:
    def __init__(self, settings: Settings) -> None:
        if not settings.redis_url:
            raise Unusable("Set REDIS_URL, or use `cardfold serve`, which starts its own Redis.")
        self.url = settings.redis_url
        try:
            self.redis = connect(self.url, settings.redis_connections)
        except ValueError:  # whose text can quote the password
            raise Unusable(f"REDIS_URL cannot be read. {URL_FORMS}") from None
        self.scripts = Scripts(self.redis, settings.wait_replicas)
        self.log = EventLog(self.redis, self.scripts)
        self.indexes = Indexes(self.redis, self.scripts)
        self.simulations = Simulations(self.redis, self.scripts)
        self.vitals = Vitals(self.redis, self.scripts, settings.redis_dir)
        self.jobs = Jobs(self.redis)
        self.notifier = Notifier(connect(self.url, connections=1, resend=False))

    def refuse_repeat(self, receipt: Receipt) -> None:
        """Raise Repeated early, so that no limit refuses a request that has already succeeded."""
        if receipt.key and isinstance(earlier := self.redis.get(receipt.key), bytes):
            self.scripts.confirm()
            raise Repeated(earlier)

    def require_answer(self) -> None:
        """Gives a Redis that starts at the same time a moment to come up."""
        starting = Retry(ConstantBackoff(0.25), 8, (ConnectionError,))
        try:
            starting.call_with_retry(self.redis.ping, lambda error: None)
        except (RedisError, TypeError, ValueError) as error:  # the last two: a URL's bad option
            where = without_secrets(self.url)
            raise Unusable(f"Cannot use the Redis of REDIS_URL ({where}): {error}") from None
        self.redis.connection_pool.disconnect()  # the asker may never need it again
