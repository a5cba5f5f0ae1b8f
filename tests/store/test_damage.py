"""A damaged game harms only itself, and is never passed off as sound."""

import pytest

from cardfold.games import GAMES
from service import keys
from service.store.damage import Damaged
from tests.helpers import contents
from tests.store.helpers import ENTRIES, rewrite

pytestmark = pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)


def listed(api):
    return api.create(players=["human", "open", "open"], listed=True)


@pytest.mark.parametrize("seq", [1, 2])
@pytest.mark.parametrize("fault", ENTRIES)
def test_a_damaged_game_leaves_the_lobby_and_can_be_deleted(api, store, caplog, fault, seq):
    sound = listed(api)
    before, game = contents(store), listed(api)
    rewrite(store, game, seq, ENTRIES[fault])
    assert [shown["id"] for shown in api.get("/v1/games").ok["games"]] == [sound.id]
    assert f"Game {game.id} is damaged" in caplog.text
    assert game.id in game.get().refused(500, "damaged")["detail"]
    api.call("DELETE", game.path).refused(401, "unauthorized")
    api.call("DELETE", game.path, token=game.tokens[0]).refused(403, "forbidden")
    assert api.call("DELETE", game.path, token=game.owner).status == 204
    assert contents(store) == before


@pytest.mark.parametrize("seq", [1, 3, 5])
def test_a_missing_event_is_never_passed_over(api, store, seq):
    game = api.create(players=4).play(moves=3)
    assert store.redis.xlen(keys.game(game.id, "events")) == 5
    store.redis.xdel(keys.game(game.id, "events"), f"0-{seq}")
    for route in ("", "/events", "/stream", "/replay?at=4"):
        assert f"event {seq} is missing" in game.get(route).refused(500, "damaged")["detail"]
    with pytest.raises(Damaged, match=f"event {seq} is missing"):
        list(store.log.events(GAMES[game.created["game"]], game.id, 5))


def test_a_snapshot_does_not_hide_an_unreadable_event_from_those_who_read_it(api, store):
    game = api.create(players=4).play(moves=3)
    rewrite(store, game, 3, ENTRIES["cut short"])
    for route in ("/events", "/stream"):
        assert "event 3 cannot be read" in game.get(route).refused(500, "damaged")["detail"]


def test_a_key_of_another_type_harms_no_other_game(api, store):
    sound, game = listed(api), listed(api)
    store.redis.delete(keys.game(game.id, "events"))
    store.redis.hset(keys.game(game.id, "events"), "of", "a later release")
    game.get().refused(503, "storage_unavailable")
    assert [shown["id"] for shown in api.get("/v1/games").ok["games"]] == [sound.id]
