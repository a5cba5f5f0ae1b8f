"""what a move costs as a game, or the store, grows"""

import time
from collections.abc import Callable
from functools import partial

from benchmarks import finished
from benchmarks.client import load, request, twelve_days
from benchmarks.measure import in_turns, show, show_ratio
from benchmarks.service import Service, service
from cardfold.engine import Json
from cardfold.engine.draft import Draft
from cardfold.engine.play import only_move, play
from service.settings import Settings
from service.storage import Store

MILLION = 1_000_000
REWRITING = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")
LONG_WAR = {
    "game": "war",
    "players": 2,
    "seed": "a",
    "deal": 31,  # it reaches the limit of 20,000 rounds
    "options": {"pickup": "seat_order"},
}


def war_at(ours: Service, store: Store, seq: int) -> Json:
    game = ours.call("/v1/games", LONG_WAR)
    _, table, append, *_ = store.log.load(game["id"])
    while table.seq < seq:
        draft = Draft(table, now=table.created_at)
        while draft.table.seq < min(seq, table.seq + 500) or len(draft.table.to_move) < 2:
            next(play(draft, [only_move] * len(draft.table.seats)))
        table, append = draft.table, store.log.append(game["id"], append, draft.events, draft.table)
    return game


def flips(ours: Service, games: list[Json]) -> float:
    script = [
        request(f"/v1/games/{game['id']}/moves", {"type": "flip"}, token)
        for game in games
        for token in game["tokens"] * (400 // len(games))
    ]
    return load(ours.port, [script]).per_second


def show_size(what: str, store: Store, count: int, add: Callable[[], object]) -> None:
    before = finished.memory(store)
    add()
    size, version = (finished.memory(store) - before) / count, store.redis.info()["redis_version"]
    show(what, f"{size:,.0f}", f"bytes in Redis {version}, all told")


def fill(store: Store) -> None:
    """Without a disk meanwhile, which would take most of the time."""
    store.redis.config_set("appendonly", "no")
    for pace, longest_thought_ms in (("played in five minutes", 6_000), ("in two seconds", 40)):
        played, half = finished.play(200, longest_thought_ms), MILLION // 2
        add = partial(finished.store_packed_copies, store, played, half)
        show_size(f"a packed 12 Days of four, {pace}", store, half, add)
    store.redis.config_set("appendonly", "yes")
    while any(map(store.redis.info("persistence").get, REWRITING)):
        time.sleep(0.2)


def moves(ours: Service) -> float:
    return load(ours.port, [twelve_days(ours, deal) for deal in range(16)]).per_second


def run() -> None:
    with service() as small, service() as large:
        stores = [Store(Settings(one.redis_url)) for one in (small, large)]
        played = finished.play(100)
        finished.store_streams(stores[1], played[:16])  # Redis takes some memory at first use
        add = partial(finished.store_streams, stores[1], played * 10)
        show_size("a finished 12 Days of four, unpacked", stores[1], 1_000, add)
        fill(stores[1])
        finished.store_streams(stores[0], played[:50])  # the turns add a hundred more
        many, few = in_turns(7, partial(moves, large), partial(moves, small))
        show_ratio("with a million games stored, beside a hundred", many, few, "moves/s")

        old = [war_at(small, stores[0], 50_000)]
        late, early = in_turns(
            7,
            partial(flips, small, old),
            lambda: flips(small, [war_at(small, stores[0], 20) for _ in range(20)]),
        )
        show_ratio("at event 50,000, beside event 50", late, early, "moves/s")
