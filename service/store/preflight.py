"""Finding out at start-up whether a Redis will do, and saying what it lacks."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from redis import AuthenticationError, ConnectionError, Redis, RedisError, TimeoutError
from redis.backoff import ConstantBackoff
from redis.exceptions import (
    ClusterCrossSlotError,
    ClusterDownError,
    MovedError,
    NoPermissionError,
    ResponseError,
)
from redis.retry import Retry

from service import keys
from service.store.cluster import Cluster
from service.store.pool import SentinelPool
from service.store.topology import slot_of

K = TypeVar("K")

OURS, THEIRS = keys.probe("0"), "rq:probe:0"  # with 1 for 0, each is in another slot
OF_THE_STORE = {
    "the keys `~cardfold:*`": ("DEL", OURS),
    "the channels `&cardfold:*`": ("PUBLISH", OURS, ""),
}
OF_THE_QUEUE = {"the keys `~rq:*`": ("DEL", THEIRS)}
# One call of each command that the store or RQ cannot do without. None of them is carried out.
COMMANDS = """
    EVALSHA 0 0, MULTI, EXEC, WATCH @, SUBSCRIBE @, UNSUBSCRIBE, PING, TIME, EXISTS @, UNLINK @,
    EXPIRE @ 1, PEXPIRE @ 1, PTTL @, GET @, MGET @, SET @ 1, INCR @, XADD @ * a 1, XLEN @,
    SUNION @, ZLEXCOUNT @ - +, ZMSCORE @ a,
    XRANGE @ - +, XREVRANGE @ + -, XINFO STREAM @, HGET @ a, HMGET @ a, HGETALL @, HSET @ a 1,
    HDEL @ a, HINCRBY @ a 1, ZADD @ 1 a, ZREM @ a, ZSCORE @ a, ZCARD @, ZCOUNT @ 0 1, ZRANGE @ 0 1,
    ZRANGEBYSCORE @ 0 1, ZREVRANGEBYLEX @ + -, ZREMRANGEBYSCORE @ 0 1, ZSCAN @ 0, SADD @ a,
    XDEL @ 0, SREM @ a, LPUSH @ a, RPUSH @ a, LLEN @, LRANGE @ 0 1, LREM @ 0 a,
    BLMOVE @ @ LEFT LEFT 1
"""
ON_A_CLUSTER = "SPUBLISH @ a, SSUBSCRIBE @, SUNSUBSCRIBE"
STARTING = Retry(ConstantBackoff(0.25), 8, (ConnectionError,))
IS_ALLOWED = "return (not redis.acl_check_cmd or redis.acl_check_cmd(unpack(ARGV))) and 1 or 0"
ACCEPTING = "CARDFOLD_ALLOW_VOLATILE_REDIS=1 accepts the risk."
log = logging.getLogger(__name__)


class Unfit(Exception):
    pass


class Silent(Unfit):
    """It may be down only for now."""


def require_answer(redis: Redis, key: str, if_a_cluster: str) -> None:
    """Gives a Redis that starts at the same time a moment to come up. Reading is enough."""
    try:
        STARTING.call_with_retry(lambda: redis.exists(key, key.replace("0", "1")), lambda _: None)
    except (ClusterCrossSlotError, ClusterDownError, MovedError):
        raise Unfit(f"it is a Redis Cluster. {if_a_cluster}") from None
    except NoPermissionError as error:
        raise Unfit(f"its user may not read the keys `~{key.split(':')[0]}:*`: {error}") from None
    except AuthenticationError as error:
        raise Unfit(error) from None
    except (ConnectionError, TimeoutError) as error:
        raise Silent(error) from None
    except RedisError as error:
        raise Unfit(error) from None


def require_fit_queue(redis: Redis) -> None:
    """The queues' own Redis. The service goes on without it, so it must start without it too."""
    try:
        require_answer(redis, THEIRS, "RQ needs a plain Redis.")
    except Silent as reason:
        log.warning("The Redis of CARDFOLD_QUEUE_URL does not answer, so bots are slow: %s", reason)
    else:
        require_permissions(redis, OF_THE_QUEUE, THEIRS)
        redis.connection_pool.disconnect()


def primaries_of(cluster: Cluster) -> list[Redis]:
    """Clients of those that hold our tags, each of which has answered."""
    try:
        STARTING.call_with_retry(cluster.topology.look, lambda _: None)
    except RedisError as error:
        if "cluster support disabled" in str(error):
            raise Unfit("it is no Redis Cluster. Leave `+cluster` out of the URL.") from None
        raise Unfit(error) from None
    owners = {tag: cluster.topology.owner(tag) for tag in keys.ALL_TAGS}
    if unserved := [slot_of(tag) for tag, owner in owners.items() if not owner]:
        raise Unfit(f"no node serves its slot {min(unserved)}.")
    clients = [cluster.client_of(owner) for owner in set(owners.values()) if owner]
    try:
        for client in clients:
            client.ping()
    except RedisError as error:
        raise Unfit(f"one of its primaries does not answer: {error}") from None
    cluster.topology.silent.clear()  # those that were still starting
    return clients


def require_permissions(
    redis: Redis, patterns: Mapping[str, tuple[str, ...]], key: str, *more_commands: str
) -> None:
    """An ACL would otherwise show itself halfway through a script, or as bots that never move."""
    calls = [
        one.replace("@", key).split() for one in ",".join([COMMANDS, *more_commands]).split(",")
    ]
    lacking = _forbidden(redis, patterns) or _forbidden(
        redis, {f"the command `+{call[0].lower()}`": tuple(call) for call in calls}
    )
    if lacking:
        raise Unfit(f"its user's ACL lacks {', '.join(lacking)}.")


def require_lasting(redis: Redis) -> None:
    """Refuses one that would lose games, as far as it says: a host may hide its settings."""
    config, memory = _told(redis.config_get, "*"), _told(redis.info, "memory")
    policy = config.get("maxmemory-policy") or memory.get("maxmemory_policy")
    if policy not in (None, "noeviction"):
        raise Unfit(
            f"with `maxmemory-policy {policy}` it drops our keys when it is full. "
            f"Put `maxmemory-policy noeviction` in its configuration. {ACCEPTING}"
        )
    # A host that hides its configuration keeps data in ways of its own, which INFO does not show.
    if config.get("appendonly") == "no" and not has_replicas(redis):
        raise Unfit(
            "it keeps no append-only file and has no replica, so a restart loses games. Put "
            "`appendonly yes` in its configuration, and if it holds data, first run "
            f"`CONFIG SET appendonly yes`. {ACCEPTING}"
        )


def has_replicas(redis: Redis) -> bool:
    """Those that Sentinel knows count too, as a primary has none for a moment in a failover."""
    pool = redis.connection_pool
    is_watched = isinstance(pool, SentinelPool) and pool.sentinels.knows_replicas()
    return is_watched or bool(_told(redis.info, "replication").get("connected_slaves"))


def _told(ask: Callable[[str], Mapping[K, object]], about: str) -> Mapping[K, object]:
    with suppress(ResponseError):  # hosted services forbid some commands, and fakeredis lacks them
        return ask(about)
    return {}


def _forbidden(redis: Redis, calls: Mapping[str, tuple[str, ...]]) -> list[str]:
    try:
        with redis.pipeline(transaction=False) as pipeline:
            for call in calls.values():
                pipeline.eval(IS_ALLOWED, 0, *call)
            allowed = pipeline.execute()
    except NoPermissionError:
        return ["the commands `+@scripting`"]
    except RedisError as error:
        raise Unfit(error) from None
    return [name for name, is_allowed in zip(calls, allowed, strict=True) if not is_allowed]
