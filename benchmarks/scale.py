"""what a move costs as a game, or the store, grows"""

import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.client import load, request, twelve_days
from benchmarks.measure import in_turns, show, show_ratio
from benchmarks.service import Service, service
from cardfold.engine import Json
from cardfold.engine.draft import Draft
from cardfold.engine.replay import only_move
from service.settings import Settings
from service.store import Store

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
            draft.move(*only_move(draft.table))
        table, append = draft.table, store.log.append(game["id"], append, draft.events, draft.table)
    return game


def flips(ours: Service, games: list[Json]) -> float:
    script = [
        request(f"/v1/games/{game['id']}/moves", {"type": "flip"}, token)
        for game in games
        for token in game["tokens"] * (400 // len(games))
    ]
    return load(ours.port, [script]).per_second


def fill(store: Store, game_id: str, copies: int) -> None:
    table = store.log.load(game_id).table
    events = list(store.log.events(table.game, game_id, table.seq))
    with ThreadPoolExecutor(8) as pool:
        ids = (secrets.token_hex(16) for _ in range(copies))
        list(pool.map(lambda copy: store.log.append(copy, b"", events, table), ids))


def moves(ours: Service) -> float:
    return load(ours.port, [twelve_days(ours, deal) for deal in range(16)]).per_second


def run() -> None:
    with service() as small, service() as large:
        stores = [Store(Settings(one.redis_url)) for one in (small, large)]
        load(small.port, [twelve_days(small, 0)])
        (finished,) = stores[0].indexes.all_games()
        redis = stores[0].redis
        size = sum(redis.memory_usage(key, samples=0) or 0 for key in redis.keys(f"*{finished}*"))
        show("a finished 12 Days of four, in Redis", f"{size / 1000:.1f} KB")

        old = [war_at(small, stores[0], 50_000)]
        late, early = in_turns(
            7,
            partial(flips, small, old),
            lambda: flips(small, [war_at(small, stores[0], 20) for _ in range(20)]),
        )
        show_ratio("at event 50,000, beside event 50", late, early, "moves/s")

        fill(
            stores[1], large.call("/v1/games", {"game": "twelve_days", "players": 4})["id"], 100_000
        )
        many, few = in_turns(7, partial(moves, large), partial(moves, small))
        show_ratio("with 100,000 games stored, beside some 200", many, few, "moves/s")
