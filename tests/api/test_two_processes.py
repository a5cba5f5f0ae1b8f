"""A web process decides a move on the table that it remembers. No client can tell."""

import pytest

from service import keys

FLIP, KEY = {"type": "flip"}, "0123456789abcdef"


@pytest.fixture
def here_and_there(api_with):
    """One game, as reached through each of two processes."""
    here = api_with().create("war", 2, seed=1)
    return here, type(here)(api_with(), here.created)


def test_a_move_that_memory_would_refuse_is_made(here_and_there):
    here, there = here_and_there
    here.post("/moves", FLIP, 0)
    there.post("/moves", FLIP, 1)
    assert here.post("/moves", FLIP | {"turn": 2}, 0).ok["to_move"] == [1]


def test_a_move_that_memory_would_allow_is_refused(here_and_there):
    here, there = here_and_there
    there.post("/moves", FLIP, 0)
    here.post("/moves", FLIP, 0).refused(409, "not_your_turn")


def test_a_retry_that_would_be_legal_again_is_not_made_again(here_and_there):
    here, _ = here_and_there
    here.post("/moves", FLIP, 0)
    first = here.post("/moves", FLIP, 1, key=KEY).ok
    assert here.post("/moves", FLIP, 1, key=KEY).ok == first == here.view(1)


@pytest.mark.parametrize(("seat", "body"), [(0, FLIP), (None, FLIP), (0, b"{")])
def test_a_deleted_game_is_gone_from_memory_too(here_and_there, seat, body):
    here, there = here_and_there
    there.api.call("DELETE", there.path, token=there.owner)
    here.post("/moves", body, seat).refused(404, "not_found")


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
def test_no_move_is_added_to_a_log_with_a_gap(here_and_there, store):
    here, _ = here_and_there
    store.redis.xdel(keys.game(here.id, "events"), "0-1")
    here.post("/moves", FLIP, 0).refused(500, "damaged")
