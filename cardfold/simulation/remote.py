"""A simulation queued on a service, and followed from here."""

import json
import os
import secrets
import time
from collections.abc import Callable
from http.client import HTTPException
from threading import Event
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from cardfold.engine import Json
from cardfold.engine.errors import Unusable

OUTAGE_TRIES = 30  # the simulation outlives a restart of the service, so we do too


def simulate(request: Json, url: str, stop: Event, progress: Callable[[int], None]) -> Json:
    root = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/v1")
    base = f"{root}/v1/simulations"
    headers = {"Idempotency-Key": secrets.token_hex(16)}
    if key := os.environ.get("CARDFOLD_API_KEY"):
        headers["X-API-Key"] = key
    simulation = _call(base, request, headers, tries=1)
    own, owner = f"{base}/{simulation['id']}", f"Bearer {simulation['owner_token']}"
    while simulation["status"] in ("queued", "running"):
        if stop.is_set():
            return _call(f"{own}/cancel", {}, {"Authorization": owner}, tries=1)
        simulation = _call(f"{own}?wait=0.5", None, {}, OUTAGE_TRIES)
        progress(simulation["games_done"])
    if simulation["status"] == "failed":
        raise Unusable(f"The simulation failed. {simulation['error']}")
    return simulation


def _call(url: str, body: Json | None, headers: dict[str, str], tries: int) -> Json:
    data = None if body is None else json.dumps(body).encode()
    for attempt in range(tries):
        time.sleep(min(attempt, 1))
        try:
            with urlopen(Request(url, data, headers), timeout=30) as response:
                return dict(json.load(response))
        except HTTPError as error:
            is_report = error.headers.get_content_type() == "application/problem+json"
            fault = json.load(error)["detail"] if is_report else str(error)
            if error.code < 500:
                break
        except (OSError, HTTPException, ValueError) as error:
            fault = str(getattr(error, "reason", error))
    raise Unusable(f"{url}: {fault}")
