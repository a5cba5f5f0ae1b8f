"""Bounds on the work that a client can cause."""

import hashlib
from math import ceil

from cardfold.engine import invalid
from cardfold.engine.errors import Problem
from cardfold.engine.specs import GameSpec
from cardfold.games import GAMES
from service.api.call import Call
from service.api.proxies import client_of
from service.store.shares import Share

DEFAULT_RATE = 120  # a minute, for clients that are not on loopback
DEFAULT_BOT_SHARE = 30_000  # events a minute: a few MB


def limit_rounds(call: Call, spec: GameSpec) -> None:
    limit = GAMES[spec.game].round_limit
    if limit and spec.options[limit] > (most := call.settings.max_rounds):
        message = f"Must be at most {most:,} over HTTP. `cardfold replay` takes longer games."
        raise invalid({f"options.{limit}": [message]})


def bot_share(call: Call) -> Share:
    return _share(call, call.settings.bot_share, DEFAULT_BOT_SHARE)


def simulation_share(call: Call) -> Share:
    return _share(call, call.settings.simulation_share, ceil(call.settings.max_simulations / 4))


def _share(call: Call, setting: int | None, default: int) -> Share:
    """Unless it is set, it holds for the same clients as the rate limit."""
    client, rate = _rate(call)
    digest = hashlib.sha256(client.encode()).hexdigest()[:16]
    return Share(digest, (default if rate else 0) if setting is None else setting)


def _rate(call: Call) -> tuple[str, int]:
    client, is_local = client_of(call.request.environ, call.settings.trusted_proxies)
    rate = call.settings.rate_limit
    if rate is None:
        rate = 0 if is_local else DEFAULT_RATE
    return client, rate


def limit_rate(call: Call) -> None:
    client, rate = _rate(call)
    if rate:
        count, left_ms = call.store.usage.count_request(client, 60_000)
        if count > rate:
            detail = (
                f"A client may create {rate} games, replays, simulations and analyses a minute."
            )
            raise Problem("rate_limited", detail, retry_after=max(1, ceil(left_ms / 1000)))


def admit(call: Call) -> None:
    """For a request that would store a new game or run."""
    limit_rate(call)
    if call.store.vitals.nearly_full():
        detail = "The store is nearly full, so nothing new can start. Games under way go on."
        raise Problem("storage_full", detail, retry_after=60)
