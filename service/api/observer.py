"""Around every request: its id, its line in the log, and its count."""

import logging
import random
import re
import threading
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from math import inf
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from redis import RedisError

from service.keys import ID
from service.store.vitals import Vitals

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, inf)
FLUSH_SECONDS = 0.5
REQUEST_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)
log = logging.getLogger("cardfold.requests")
LINE = {"name": log.name, "levelno": logging.INFO, "levelname": "INFO", "msg": "request"}


class Observer:
    """WSGI middleware. Counts gather here, and go to Redis, to add to other processes'."""

    def __init__(self, app: WSGIApplication, vitals: Vitals) -> None:
        self.app, self.vitals = app, vitals
        self._ids = random.Random()  # they need to differ, but are no secret
        self._counts: Counter[str] = Counter()
        self._timer: threading.Timer | None = None

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began, given = time.perf_counter(), environ.get("HTTP_X_REQUEST_ID")
        request_id = (
            given if given and REQUEST_ID.fullmatch(given) else self._ids.randbytes(8).hex()
        )
        environ["cardfold.request_id"] = request_id

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            headers += [("X-Request-Id", request_id), ("X-Content-Type-Options", "nosniff")]
            if environ["PATH_INFO"].startswith("/v1/"):  # the reply depends on the token
                headers.append(("Cache-Control", "no-store"))
            self._observe(environ, status[:3], time.perf_counter() - began)
            return start_response(status, headers, *error)

        return self.app(environ, start)

    def _observe(self, environ: WSGIEnvironment, status: str, seconds: float) -> None:
        # Only the route and a well-formed id are logged: a query or a stray path may hold a token.
        request = environ["werkzeug.request"]
        method, route = (request.method, request.url_rule.rule) if request.url_rule else ("-", "-")
        self._count(
            f"request {method} {route} {status}",
            None if "wait=" in environ.get("QUERY_STRING", "") else seconds,
        )
        if log.isEnabledFor(logging.INFO):
            subject = (request.view_args or {}).get("id", "")
            facts = {
                "request_id": environ["cardfold.request_id"],
                "method": method,
                "route": route,
                "id": subject if ID.fullmatch(subject) else None,
                "status": int(status),
                "ms": round(seconds * 1000, 1),
            }
            log.handle(logging.makeLogRecord(LINE | {"facts": facts}))

    def _count(self, name: str, seconds: float | None) -> None:
        self._counts[name] += 1
        if seconds is not None:
            self._counts[f"bucket {BUCKETS[bisect_left(BUCKETS, seconds)]}"] += 1
            self._counts["microseconds"] += int(seconds * 1e6)
        if not self._timer:
            self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
            self._timer.daemon = True
            self._timer.start()

    def flush(self) -> None:
        counts, self._counts, self._timer = self._counts, Counter(), None
        try:
            self.vitals.add_counts(counts)
        except RedisError:
            self._counts.update(counts)  # they go with the next request's
