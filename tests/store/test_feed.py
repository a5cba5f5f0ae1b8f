"""A reader that keeps its cursor misses no finished game, and gets none twice."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from cardfold.games import GAMES
from service import keys
from service.games.migrations import migrate
from service.store.feed import CHANNELS
from tests.helpers import cardfold
from tests.replicas import SYNC_AT_ONCE
from tests.servers import RedisServer, until
from tests.store.finished import (
    KEY,
    copy,
    copy_as_first_release,
    delete_by_hand,
    expire_all,
    finish,
    follow,
    pack_all,
    page,
)

on_both = pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)


@pytest.fixture
def api(api_with):
    return api_with(operator_key=KEY)


def in_tag(number):
    return f"7{number:031x}"


def delete(store, game_id):
    store.log.delete(store.log.load(game_id))


def leftovers(store):
    return {key.split(b":", 2)[2] for key in store.redis.keys("cardfold:{?}:*")}


def test_it_is_for_the_operator_alone(api_with):
    page(api_with(api_key=KEY)).refused(403, "forbidden")
    api = api_with(operator_key="another", api_key=KEY)
    page(api).refused(401, "unauthorized")
    api.get("/v1/feed").refused(401, "unauthorized")


@on_both
def test_a_game_comes_as_its_own_routes_show_it(api, store):
    start, game = page(api).ok, api.create(players=["human", "open", "human"])
    game.tokens[1] = game.post("/seats", {"name": '100% "at":1, %d'}).ok["token"]
    assert (start["games"], start["more"], page(api).ok["games"]) == ([], False, [])
    events = game.play().events()
    whole = {"id": game.id, "finished_at": events[-1]["at"], "record": game.get("/record").ok}
    whole |= {"players": [None] * 3, "contest": None, "stand_in_moves": [0] * 3}
    for _ in ("as a stream", "packed"):
        assert page(api, start["next"]).ok["games"] == [whole]
        assert page(api, events="true").ok["games"] == [whole | {"events": events}]
        pack_all(store)


def test_events_are_asked_for_as_people_write_it(api):
    finish(api)
    written = {"true": True, "True": True, "yes": True, "1": True, "false": False, "0": False}
    assert {w: "events" in page(api, events=w).ok["games"][0] for w in written} == written
    page(api, events="2").refused(422, "invalid_request")


@pytest.mark.parametrize("limit", [1, 7, 1000])
def test_pages_are_full_and_in_order_however_the_games_fall_on_the_tags(api, store, limit):
    game = finish(api)
    ids = [game.id, *(copy(store, game, in_tag(n) if n < 20 else None) for n in range(40))]
    assert len(page(api, limit=limit).ok["games"]) == min(limit, 41)
    seen, cursor = follow(api, limit=limit)
    assert seen == ids
    assert page(api, cursor).ok == {"games": [], "next": cursor, "more": False}


def test_a_page_of_long_games_ends_early(api, store, monkeypatch):
    monkeypatch.setattr(sys.modules["service.api.feed"], "MOST_EVENTS", 10)
    ids = [finish(api).id for _ in range(3)]
    assert len(page(api).ok["games"]) == 2
    assert follow(api)[0] == ids


def test_games_that_end_while_it_is_read_come_once(api, store):
    game, seen, cursor = finish(api), [], None
    with ThreadPoolExecutor(4) as pool:
        copies = [pool.submit(copy, store, game) for _ in range(200)]
        while not all(one.done() for one in copies):
            ids, cursor = follow(api, cursor, limit=9)
            seen += ids
    assert sorted(seen + follow(api, cursor)[0]) == sorted([game.id, *(c.result() for c in copies)])


@on_both
def test_the_games_of_a_store_without_a_feed_come_once_whatever_their_times(api, store):
    game = finish(api)
    times = [0, 2**47, *range(1_000, 1_250)]
    old = [copy_as_first_release(store, game, at, in_tag(n)) for n, at in enumerate(times)]
    migrate(store.scripts)
    seen, cursor = follow(api)
    assert sorted(seen) == sorted([game.id, *old])
    migrate(store.scripts)
    assert follow(api, cursor)[0] == []
    assert store.indexes.time_of(old[1], "unpacked") == 2**47


def test_a_clock_that_goes_back_hides_no_game(api, store):
    game = finish(api)
    copy(store, game, in_tag(1))
    history = keys.key("7", "feed:history")
    store.redis.hincrby(history, store.redis.hget(history, "epoch"), 10**12)
    copy(store, game, in_tag(2))
    cursor = follow(api)[1]
    assert [copy(store, game, in_tag(3))] == follow(api, cursor)[0]


def test_an_imported_game_comes_once_and_again_only_after_its_deletion(api, store, redis_url):
    game, where = finish(api), {"env": {"REDIS_URL": redis_url}}
    export, cursor = cardfold("export", **where).stdout, follow(api)[1]
    cardfold("import", input=export, **where)
    assert follow(api, cursor)[0] == []
    for remove in (delete, delete_by_hand):
        remove(store, game.id)
        cardfold("import", input=export, **where)
        ids, cursor = follow(api, cursor)
        assert ids == follow(api)[0] == [game.id]


@on_both
@pytest.mark.parametrize("way", ["owner", "retention", "by hand"])
def test_deleted_games_leave_nothing_behind_and_spoil_no_cursor(api, store, way):
    games = [finish(api) for _ in range(3)]
    cursor = page(api, limit=1).ok["next"]
    for game in games:
        if way == "owner":
            api.call("DELETE", game.path, token=game.owner)
        elif way == "by hand":
            delete_by_hand(store, game.id)
    if way == "by hand":
        assert page(api, limit=1).ok["games"] == []
    if way != "owner":
        expire_all(store)
    assert leftovers(store) == {b"counters", b"feed:history"}
    assert [finish(api).id] == follow(api, cursor)[0]


def test_a_game_that_cannot_be_read_comes_with_its_problem(api, store, examples):
    unloaded = api.create("goofspiel", 2).play()
    del GAMES["goofspiel"]
    garbled = finish(api)
    pack_all(store)
    store.redis.setrange(keys.game(garbled.id, "events"), 80, "??")
    gap, cut, newer, sound = (finish(api) for _ in range(4))
    store.redis.xdel(keys.game(gap.id, "events"), "0-3")
    store.redis.xdel(keys.game(cut.id, "events"), f"0-{cut.view()['seq']}")
    store.redis.xadd(keys.game(newer.id, "events"), {"format": 9, "event": "?"}, id="0-*")
    shown = page(api, events="true").ok["games"]
    assert [(g["id"], g.get("problem", {}).get("code"), bool(g["record"])) for g in shown] == [
        (unloaded.id, "game_not_loaded", False),
        (garbled.id, "damaged", False),
        (gap.id, "damaged", False),
        (cut.id, "damaged", False),
        (newer.id, "storage_unavailable", False),
        (sound.id, None, True),
    ]


@on_both
def test_a_wait_ends_with_the_next_game(api, store):
    game = finish(api)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(page, api, follow(api)[1], wait=30)
        until(lambda: store.redis.pubsub_numsub(CHANNELS[-1])[0][1])
        game_id = copy(store, game)
        assert [shown["id"] for shown in waiting.result(20).ok["games"]] == [game_id]


def test_a_garbled_cursor_is_refused(api):
    finish(api)
    good = follow(api)[1]
    slips = [good[:n] + "AB"[good[n] == "A"] + good[n + 1 :] for n in (0, 9, 100, len(good) - 1)]
    for bad in ("", "0", "null", "é", "%00", good[:-1], good[4:], good + "A", good * 2, *slips):
        assert "after" in page(api, bad).refused(422, "invalid_request")["errors"]


@pytest.mark.parametrize("games", [0, 1])
def test_a_cursor_from_another_store_is_refused(api, store, games):
    for _ in range(games):
        copy(store, finish(api), in_tag(1))
    cursor = follow(api)[1]
    store.redis.flushall()
    page(api, cursor).refused(409, "stale_cursor")
    copy(store, finish(api), in_tag(1))
    page(api, cursor).refused(409, "stale_cursor")


@pytest.mark.parametrize("how", ["restore", "failover", "keys"])
def test_a_cursor_into_lost_history_is_refused_though_the_store_has_grown_past_it(
    tmp_path, api_with, how
):
    with RedisServer(tmp_path / "a", *SYNC_AT_ONCE) as a:
        api, redis = api_with(redis_url=a.url, operator_key=KEY), Redis(port=a.port)
        store, game = api.target.extensions["cardfold"].store, finish(api)
        copy(store, game, in_tag(1))
        redis.save()
        dumps = {key: redis.dump(key) for key in redis.keys("cardfold:*")}
        (tmp_path / "b").mkdir()
        shutil.copy(tmp_path / "a/dump.rdb", tmp_path / "b")
        with RedisServer(tmp_path / "b") as b:
            if how == "failover":
                (replica := Redis(port=b.port)).replicaof("127.0.0.1", a.port)
                until(lambda: replica.info()["master_link_status"] == "up")
                replica.replicaof("no", "one")
            sound = follow(api)[1]
            copy(store, game, in_tag(2))
            lost = follow(api)[1]
            if how == "keys":
                redis.flushall()
                for key, dump in dumps.items():
                    redis.restore(key, 0, dump)
            else:
                api = api_with(redis_url=b.url, operator_key=KEY)
                store = api.target.extensions["cardfold"].store
            page(api, lost).refused(409, "stale_cursor")
            later = [copy(store, game, in_tag(n)) for n in range(2, 6)]
            for gone in [in_tag(1)] + ([] if how == "keys" else [later.pop(0), later.pop(0)]):
                delete(store, gone)
            page(api, lost).refused(409, "stale_cursor")
            assert follow(api, sound)[0] == later
