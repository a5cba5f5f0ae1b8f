"""Running the Lua scripts in scripts/. Each checks everything before it writes anything.

A full Redis refuses a script only at its first write, and only if that could take memory.
So a script that must work then begins with a write that cannot.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from redis.exceptions import NoScriptError

from service.store.keys import tag_of
from service.store.shards import Shards

Argument = str | bytes | int | float
Call = tuple[Sequence[str], Sequence[Argument]]  # a script's keys and arguments


def _read(name: str) -> str:
    source = (files("service.store") / "scripts" / f"{name}.lua").read_text()
    return re.sub(r"^ *-- include (\w+)$", lambda line: _read(line[1]), source, flags=re.MULTILINE)


@cache
def _source(name: str, for_cluster: bool) -> tuple[str, str]:
    source = _read(name)
    if for_cluster:  # where PUBLISH would go to every node
        source = source.replace("'PUBLISH'", "'SPUBLISH'")
    return source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Scripts:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def run(
        self, name: str, keys: Sequence[str], arguments: Sequence[Argument], confirmed: bool = False
    ) -> Any:
        source, digest = _source(name, self.shards.is_cluster)
        shard = self.shards.of(tag_of(keys[0]))
        try:
            return shard.send(("EVALSHA", digest, len(keys), *keys, *arguments), confirmed)
        except NoScriptError:
            return shard.send(("EVAL", source, len(keys), *keys, *arguments), confirmed)

    def attempt_all(self, name: str, calls: Sequence[Call], confirmed: bool = False) -> list[Any]:
        """At once. An error stands for its reply."""
        source, digest = _source(name, self.shards.is_cluster)
        tails = [(len(keys), *keys, *arguments) for keys, arguments in calls]
        replies = self.shards.attempt([("EVALSHA", digest, *tail) for tail in tails], confirmed)
        for n, reply in enumerate(replies):
            if isinstance(reply, NoScriptError):
                (replies[n],) = self.shards.attempt([("EVAL", source, *tails[n])], confirmed)
        return replies

    def run_all(self, name: str, calls: Sequence[Call], confirmed: bool = False) -> list[Any]:
        """At once, and then singly any that failed, as a slot may have been moving."""
        return [
            self.run(name, *call, confirmed) if isinstance(reply, Exception) else reply
            for call, reply in zip(calls, self.attempt_all(name, calls, confirmed), strict=True)
        ]

    def commit(self, name: str, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """Run a script whose write a client will be told of, and wait for the replicas."""
        return self.run(name, keys, arguments, True)
