"""Many games in one request."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import until


def results(api, *games, query=""):
    return api.post(f"/v1/views{query}", {"games": games}).ok["results"]


def test_each_game_has_its_own_token_and_problem(api):
    game = api.create()
    asked = [{"token": game.tokens[1], "after": 1}, {}, {"after": 2}, {"token": "x"}, {"id": ""}]
    found = results(api, *({"id": game.id} | one for one in asked), query="?wait=20")
    assert [one["view"] for one in found] == [game.view(1), game.view(), None, None, None]
    codes = [one["problem"] and one["problem"]["code"] for one in found]
    assert codes == [None, None, None, "unauthorized", "not_found"]
    assert [one["id"] for one in found] == [game.id] * 4 + [""]


@pytest.mark.parametrize("change", ["move", "deletion"])
def test_a_change_in_any_game_ends_the_wait(api, store, change):
    games = [api.create() for _ in range(3)]
    asked, last = [{"id": game.id, "after": 2} for game in games], games[-1]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(results, api, *asked, query="?wait=30")
        until(lambda: store.redis.pubsub_channels(f"*{last.id}*"))
        if change == "move":
            last.play(moves=1)
        else:
            api.call("DELETE", last.path, token=last.owner)
        found = waiting.result(timeout=20)
    assert [bool(one["view"] or one["problem"]) for one in found] == [False, False, True]
    until(lambda: not store.redis.pubsub_channels("*:game:*"))


def test_without_after_it_waits_for_the_callers_turn(api, store):
    game = api.create("twelve_days_of_christmas")
    asked = {"id": game.id, "token": game.tokens[2]}
    assert results(api, asked, query="?wait=0.05")[0]["view"] == game.view(2)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(results, api, asked, query="?wait=30")
        game.play(moves=2)
        assert waiting.result(timeout=20)[0]["view"]["to_move"] == [2]


def test_two_hundred_at_most(api):
    asked = [{"id": api.create().id}]
    assert len(results(api, *asked * 200)) == 200
    api.post("/v1/views", {"games": asked * 201}).refused(422, "invalid_request")
    assert results(api) == []
