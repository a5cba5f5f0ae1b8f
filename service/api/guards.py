"""Bounds on the work that a client can cause."""

import hashlib
from math import ceil

from cardfold.engine import invalid
from cardfold.engine.errors import Problem
from cardfold.engine.specs import GameSpec, split_effort
from cardfold.games import GAMES
from schemas.limits import PLAYERS_GAMES
from service.api.call import Call
from service.api.callers import Registered
from service.api.proxies import client_of
from service.store.shares import Share

DEFAULT_RATE = 120  # a minute, for clients that are not on loopback
DEFAULT_BOT_SHARE = 30_000  # events a minute: a few MB


def limit_effort(spec: GameSpec) -> None:
    if any(split_effort(kind)[1] for kind in spec.kinds):
        raise invalid({"players": ["Over HTTP, `search` takes no number of playouts."]})


def limit_length(call: Call, spec: GameSpec) -> None:
    limit_effort(spec)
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


def limit_rate(call: Call, own_count: str = "") -> None:
    """Players and entries are each counted apart, so that a class can come from one address."""
    client, rate = _rate(call)
    if rate:
        count, left_ms = call.store.usage.count_request(client + own_count, 60_000)
        if count > rate:
            what = own_count or "games, contests, replays, simulations and analyses"
            detail = f"A client may create {rate} {what} a minute."
            raise Problem("rate_limited", detail, retry_after=max(1, ceil(left_ms / 1000)))


def require_room(count: int, most: int, detail: str) -> None:
    if count >= most:
        raise Problem("limit_reached", detail.format(f"{most:,}"))


def limit_games(call: Call, player: Registered | None) -> None:
    if player:
        detail = "A player may have {} unfinished games. Finish or delete some."
        require_room(call.store.by_player.unfinished(player.id), PLAYERS_GAMES, detail)


def admit(call: Call, own_count: str = "") -> None:
    """For a request that would store something new."""
    limit_rate(call, own_count)
    if call.store.vitals.nearly_full():
        detail = "The store is nearly full, so nothing new can start. Games under way go on."
        raise Problem("storage_full", detail, retry_after=60)
