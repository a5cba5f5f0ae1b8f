"""Running the Lua scripts in scripts/. Each checks everything before it writes anything.

A full Redis refuses a script only at its first write, and only if that could take memory.
So a script that must work then begins with a write that cannot.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from redis.exceptions import NoScriptError

from service.keys import of_feed, tag_of
from service.store.batcher import Command, Reply
from service.store.shards import Shards

Argument = str | bytes | int | float
Invocation = tuple[Sequence[str], Sequence[Argument]]  # a script's keys and arguments
INCLUDE = re.compile(r"^-- include (\w+)$", re.MULTILINE)


class Script(NamedTuple):
    """A file in a package's scripts/. It can include those of the store."""

    package: str | None
    name: str

    def read(self) -> str:
        source = (files(self.package or "") / "scripts" / f"{self.name}.lua").read_text()
        return INCLUDE.sub(lambda line: Script(__package__, line[1]).read(), source)


@cache
def _source(script: Script, for_cluster: bool) -> tuple[str, str]:
    source = script.read()
    if for_cluster:  # where PUBLISH would go to every node
        source = source.replace("'PUBLISH'", "'SPUBLISH'")
    return source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Scripts:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def run(
        self,
        script: Script,
        keys: Sequence[str],
        arguments: Sequence[Argument],
        confirmed: bool = False,
    ) -> Reply:
        source, digest = _source(script, self.shards.is_cluster)
        try:
            return self.shards.send(("EVALSHA", digest, len(keys), *keys, *arguments), confirmed)
        except NoScriptError:
            return self.shards.send(("EVAL", source, len(keys), *keys, *arguments), confirmed)

    def attempt_all(
        self, script: Script, calls: Sequence[Invocation], confirmed: bool = False
    ) -> list[Reply]:
        """At once. An error stands for its reply."""
        source, digest = _source(script, self.shards.is_cluster)
        tails = [(len(keys), *keys, *arguments) for keys, arguments in calls]
        replies = self.shards.attempt([("EVALSHA", digest, *tail) for tail in tails], confirmed)
        for n, reply in enumerate(replies):
            if isinstance(reply, NoScriptError):
                (replies[n],) = self.shards.attempt([("EVAL", source, *tails[n])], confirmed)
        return replies

    def run_all(
        self, script: Script, calls: Sequence[Invocation], confirmed: bool = False
    ) -> list[Reply]:
        """At once, and then singly any that failed, as a slot may have been moving."""
        return [
            self.run(script, *call, confirmed) if isinstance(reply, Exception) else reply
            for call, reply in zip(calls, self.attempt_all(script, calls, confirmed), strict=True)
        ]

    def write(
        self,
        script: Script,
        keys: Sequence[str],
        arguments: Sequence[Argument],
        writes: Iterable[Command],
        confirmed: bool = True,
    ) -> Reply:
        """Run one that includes scripts/writes.lua. It is told of every key that those touch."""
        words, touched = list(arguments), set[str]()
        for write in writes:
            words += (len(write), *write)
            key = str(write[1])
            touched.update(of_feed(tag_of(key)) if write[0] in ("FEEDADD", "FEEDREM") else (key,))
        return self.run(script, [*keys, *touched.difference(keys)], words, confirmed)

    def write_together(self, writes: Sequence[Command], confirmed: bool = False) -> None:
        if writes:
            self.write(Script(__package__, "write"), [], [], writes, confirmed)
