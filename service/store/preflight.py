"""Finding out at start-up whether a Redis will do, and saying what it lacks."""

from redis import ConnectionError, Redis, RedisError
from redis.backoff import ConstantBackoff
from redis.exceptions import (
    ClusterCrossSlotError,
    ClusterDownError,
    MovedError,
    NoPermissionError,
)
from redis.retry import Retry

from service.store import keys

OURS, THEIRS = keys.key("0", "probe"), "rq:probe"
PATTERNS = {
    "the keys `~cardfold:*`": ("DEL", OURS),
    "the keys `~rq:*`": ("DEL", THEIRS),
    "the channels `&cardfold:*`": ("PUBLISH", OURS, ""),
}
# One call of each command that the store or RQ cannot do without. None of them is carried out.
COMMANDS = """
    EVALSHA 0 0, MULTI, EXEC, WATCH @, SUBSCRIBE @, UNSUBSCRIBE, PING, TIME, EXISTS @, UNLINK @,
    EXPIRE @ 1, PEXPIRE @ 1, PTTL @, GET @, MGET @, SET @ 1, INCR @, XADD @ * a 1, XLEN @,
    XRANGE @ - +, XREVRANGE @ + -, XINFO STREAM @, HGET @ a, HMGET @ a, HGETALL @, HSET @ a 1,
    HDEL @ a, HINCRBY @ a 1, ZADD @ 1 a, ZREM @ a, ZSCORE @ a, ZCARD @, ZCOUNT @ 0 1, ZRANGE @ 0 1,
    ZRANGEBYSCORE @ 0 1, ZREVRANGEBYLEX @ + -, ZREMRANGEBYSCORE @ 0 1, ZSCAN @ 0, SADD @ a,
    ZRANDMEMBER @, XDEL @ 0, SREM @ a, LPUSH @ a, RPUSH @ a, LLEN @, LRANGE @ 0 1, LREM @ 0 a,
    BLMOVE @ @ LEFT LEFT 1
"""
IS_ALLOWED = "return (not redis.acl_check_cmd or redis.acl_check_cmd(unpack(ARGV))) and 1 or 0"


class Unfit(Exception):
    pass


def require_answer(redis: Redis) -> None:
    """Gives a Redis that starts at the same time a moment to come up. Reading is enough."""
    starting = Retry(ConstantBackoff(0.25), 8, (ConnectionError,))
    try:
        starting.call_with_retry(lambda: redis.exists(OURS, keys.key("1", "probe")), lambda _: None)
    except (ClusterCrossSlotError, ClusterDownError, MovedError):
        raise Unfit("it is a Redis Cluster. Name a single primary, or its Sentinels.") from None
    except NoPermissionError as error:
        raise Unfit(f"its user may not read the keys `~cardfold:*`: {error}") from None
    except (RedisError, TypeError, ValueError) as error:  # the last two: a URL's bad option
        raise Unfit(error) from None


def require_permissions(redis: Redis, replicas: int) -> None:
    """An ACL would otherwise show itself halfway through a script, or as bots that never move."""
    calls = [call.replace("@", OURS).split() for call in COMMANDS.split(",")]
    calls += [["WAIT", "1", "1"]] if replicas else []
    lacking = _forbidden(redis, dict(PATTERNS)) or _forbidden(
        redis, {f"the command `+{call[0].lower()}`": tuple(call) for call in calls}
    )
    if lacking:
        raise Unfit(f"its user's ACL lacks {', '.join(lacking)}.")


def _forbidden(redis: Redis, calls: dict[str, tuple[str, ...]]) -> list[str]:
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
