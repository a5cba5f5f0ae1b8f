"""Bringing a store of an earlier release up to date, as each process starts."""

from contextlib import suppress

from redis import ResponseError

from service import keys
from service.store.script import Script, Scripts

FILL_FEED = Script(__package__, "fill_feed")


def migrate(scripts: Scripts) -> None:
    """1.0.0 had no feed. A Redis that takes no writes now is left to the next start."""
    with suppress(ResponseError):
        for tag in keys.TAGS:
            used = [keys.key(tag, "finished"), keys.key(tag, "unpacked"), *keys.of_feed(tag)]
            while scripts.run(FILL_FEED, used, []):
                pass
