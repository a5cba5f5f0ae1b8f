"""Replicas and Sentinels, as real processes."""

from redis import Redis

from tests.servers import RedisServer, until

SYNC_AT_ONCE = ("--repl-diskless-sync-delay", 0)


def locked(password):
    return ("--requirepass", password, "--masterauth", password) if password else ()


def following(port):
    return ("--replicaof", "127.0.0.1", port)


def is_followed(port, replicas=1, password=None):
    """Whether so many replicas confirm a write as soon as it is made.

    The first write may reach them in the snapshot, after which Redis can hold its stream back
    for a second. Only the next one shows that it flows.
    """
    with Redis(port=port, password=password) as redis:

        def is_confirmed():
            redis.publish("ready", "")
            return redis.wait(replicas, 200) == replicas

        return is_confirmed() and is_confirmed()


def replicated(stack, folder, password=None):
    """A primary, and a replica that follows it."""
    folder.mkdir(exist_ok=True)
    flags = (*SYNC_AT_ONCE, *locked(password))
    primary = stack.enter_context(RedisServer(folder / "primary", *flags))
    replica = stack.enter_context(RedisServer(folder / "replica", *flags, *following(primary.port)))
    until(lambda: is_followed(primary.port, password=password))
    return primary, replica


def sentinel(folder, port, *flags, password=None):
    """One that watches the primary at `port`, under the name `cards`."""
    folder.mkdir()
    (folder / "sentinel.conf").write_text(
        f"sentinel monitor cards 127.0.0.1 {port} 2\n"
        "sentinel down-after-milliseconds cards 2000\n"
        "sentinel failover-timeout cards 5000\n"
        + (f"sentinel auth-pass cards {password}\n" if password else "")
    )
    return RedisServer(folder, *flags, config=[folder / "sentinel.conf", "--sentinel"])
