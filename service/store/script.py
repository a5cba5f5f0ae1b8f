"""Running the Lua scripts in scripts/. Each checks everything before it writes anything."""

import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from redis import Redis
from redis.exceptions import NoScriptError

from schemas.problems import Problem
from service.store.batcher import Batcher

Argument = str | bytes | int | float
REPLICA_PATIENCE_MS = 2_000


@cache
def _source(name: str) -> tuple[str, str]:
    source = (files("service.store") / "scripts" / f"{name}.lua").read_text()
    return source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Scripts:
    def __init__(self, redis: Redis, replicas: int) -> None:
        self.redis, self.replicas, self._batcher = redis, replicas, Batcher(redis)

    def run(self, name: str, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        source, digest = _source(name)
        try:
            return self._batcher.send(("EVALSHA", digest, len(keys), *keys, *arguments))
        except NoScriptError:
            return self._batcher.send(("EVAL", source, len(keys), *keys, *arguments))

    def commit(self, name: str, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """Run a script whose write a client will be told of."""
        reply = self.run(name, keys, arguments)
        self.confirm()
        return reply

    def confirm(self) -> None:
        """Wait until enough replicas have all that was written so far."""
        if not self.replicas:
            return
        # WAIT covers only what its own connection sent, so send something that is replicated.
        with self.redis.pipeline(transaction=False) as pipeline:
            pipeline.publish("cardfold:confirm", "")
            pipeline.execute_command("WAIT", self.replicas, REPLICA_PATIENCE_MS)
            if pipeline.execute()[-1] < self.replicas:
                raise Problem(
                    "storage_unavailable",
                    "Too few replicas confirmed this request, so it may or may not last. "
                    "Send it again with the same Idempotency-Key.",
                )
