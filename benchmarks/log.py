"""finished games of 12 Days: their views once they are packed, and the feed"""

import time
from functools import partial

import cardfold
from benchmarks import finished
from benchmarks.client import load, request
from benchmarks.measure import in_turns, rate, show, show_ratio
from benchmarks.service import Service, service
from service.games.packer import pack
from service.settings import Settings
from service.storage import Store

KEY = "bench"
GAMES, ROUNDS = 200, 7


def view_seconds(ours: Service, ids: list[str]) -> float:
    return 1 / load(ours.port, [[request(f"/v1/games/{game_id}") for game_id in ids]]).per_second


def first_view_seconds(ours: Service, ids: list[str]) -> float:
    """Of games that the web process has never seen."""
    return view_seconds(ours, [ids.pop() for _ in range(GAMES)])


def show_views(what: str, packed: float, unpacked: float) -> None:
    detail = f"{packed * 1e6:,.0f} against {unpacked * 1e6:,.0f} µs"
    show(f"time for {what}, packed beside unpacked", f"{packed / unpacked:.2f}×", detail)


def feed_speed(ours: Service) -> float:
    reader = cardfold.Client(f"127.0.0.1:{ours.port}", operator_key=KEY)
    return rate(lambda: sum(len(page["games"]) for page in reader.feed()))


def records_speed(ours: Service, ids: list[str]) -> float:
    """What a reader could do without the feed, if it knew the ids."""
    reader = cardfold.Client(f"127.0.0.1:{ours.port}")
    return rate(lambda: len([reader.game(game_id).record() for game_id in ids[:GAMES]]))


def run() -> None:
    played, settings = finished.play(GAMES), {"CARDFOLD_OPERATOR_KEY": KEY}
    with service(settings=settings) as ours, service(settings=settings) as peer:
        store, other = (Store(Settings(one.redis_url)) for one in (ours, peer))
        packed, unpacked = (
            finished.store_streams(s, played * (ROUNDS + 1)) for s in (store, other)
        )
        began = time.process_time()
        for game_id in packed:
            pack(store.log, game_id)
        spent = (time.process_time() - began) / len(packed)
        show("a worker's CPU time to pack a game", f"{spent * 1000:.1f} ms")

        pairs = ((ours, packed), (peer, unpacked))
        firsts = (partial(first_view_seconds, *pair) for pair in pairs)
        show_views("the first view", *in_turns(ROUNDS, *firsts))
        show_views("a later view", *in_turns(ROUNDS, *(partial(view_seconds, *p) for p in pairs)))
        for form, one, ids in (("packed", ours, packed), ("unpacked", peer, unpacked)):
            fed, asked = in_turns(
                ROUNDS, partial(feed_speed, one), partial(records_speed, one, ids)
            )
            show_ratio(f"the feed to one reader, {form}, beside /record", fed, asked, "games/s")
