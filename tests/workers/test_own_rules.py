"""An operator's game that breaks gets a clear error, keeps its events, and harms no other."""

from pathlib import Path

import pytest

from cardfold import own_games
from cardfold.engine import limits
from tests.client import Api
from tests.helpers import due
from tests.servers import Web, until, worker
from workers import jobs

BROKEN = str(Path(__file__).with_name("broken_game.py"))
CAUSES = {
    "raises": "`decide` of Broken raised KeyError",
    "exits": "`decide` of Broken raised SystemExit",
    "no move": "has no legal move",
    "nobody moves": "nobody is to move",
    "loops": "is in a loop",
}
COUNT = {"type": "count"}


@pytest.fixture
def api(api_with, store, monkeypatch):
    own_games.load(BROKEN)
    monkeypatch.setattr(jobs, "store", lambda: store)
    monkeypatch.setattr(jobs, "SHIFT_SECONDS", 0)
    monkeypatch.setattr(limits, "FOLLOW_UPS", 100)
    return api_with()


def told(reply, cause):
    detail = reply.refused(500, "rules_failed")["detail"]
    assert cause in detail and "hidden card" not in detail
    return detail


@pytest.mark.parametrize("fault", CAUSES)
def test_a_humans_move_is_refused_with_the_cause(api, fault, caplog):
    game = api.create("broken", 2, options={"fault": fault, "at_count": 2})
    game.post("/moves", COUNT, 0)
    if fault in ("raises", "exits"):
        game.post("/moves", COUNT, 1)
    before = game.events()
    told(game.post("/moves", COUNT, game.view()["to_move"][0]), CAUSES[fault])
    assert game.events() == before and "Traceback" in caplog.text
    assert api.call("DELETE", game.path, token=game.owner).status == 204


@pytest.mark.parametrize(("fault", "cause"), [*CAUSES.items(), ("bad bot", "Broken")])
def test_those_who_wait_for_a_bot_are_told(api, store, fault, cause):
    at_count = 1 if fault in ("raises", "exits") else 2
    game = api.create("broken", ["human", "own"], options={"fault": fault, "at_count": at_count})
    game.post("/moves", COUNT, 0)
    before = game.events()
    jobs.play_due_turns("slow_bots")
    detail = told(game.get("?wait=30", 0), cause)
    assert (game.view()["error"], game.events()) == (detail, before)
    (looked,) = api.post("/v1/views?wait=30", {"games": [{"id": game.id}]}).ok["results"]
    assert looked["problem"]["detail"] == detail
    assert store.indexes.time_of(game.id, "due:slow") > store.indexes.oldest_due() + 60_000


def test_a_view_that_cannot_be_shown_spoils_no_other(api):
    sound = api.create()
    game = api.create("broken", 2, options={"fault": "cannot show", "at_count": 1})
    told(game.post("/moves", COUNT, 0), "`show` of Broken raised ZeroDivisionError")
    asked = {"games": [{"id": game.id}, {"id": sound.id}]}
    results = api.post("/v1/views", asked).ok["results"]
    assert [bool(one["view"]) for one in results] == [False, True] and len(game.events()) == 3


def test_one_that_never_ends_gives_way_and_is_stopped(api, store, monkeypatch):
    monkeypatch.setattr(limits, "MOVES", 1_000)
    endless = api.create("broken", ["random"] * 2, options={"fault": "never ends"})
    other = api.create(players=["random"] * 3)
    for _ in range(2):
        jobs.play_due_turns("background")
    assert other.view()["seq"] > 2 and "error" not in endless.view()
    while due(store, "background"):
        jobs.play_due_turns("background")
    assert "has not ended after 1,000 turns" in endless.view()["error"] and other.view()["result"]


@pytest.mark.slow
def test_rules_that_hang_are_interrupted_and_go_on_once_mended(tmp_path, redis_url, compiled):
    listed = {"CARDFOLD_GAMES": BROKEN}
    own_games.load(BROKEN)
    with (
        Web(tmp_path, redis_url, **listed) as web,
        worker(tmp_path, redis_url, "bots", **listed) as bots,
        worker(tmp_path, redis_url, "simulations", **listed),
    ):
        api, cause = Api(web.url), "`decide` of Broken did not return"
        by_hand = api.create("broken", 2, options={"fault": "spins", "at_count": 0})
        told(by_hand.post("/moves", COUNT, 0), cause)
        faults = ("spins", "sleeps")
        stuck = [api.create("broken", ["random"] * 2, options={"fault": one}) for one in faults]
        for game in stuck:
            told(game.get("?wait=30"), cause)
        assert api.create(players=["human", "random", "random"]).play().view()["result"]
        for fault in ("spins", "exits", "never ends"):
            failed = api.simulate(game="broken", players=2, games=1, options={"fault": fault})
            assert failed["status"] == "failed", fault
        assert api.simulate(game="war", players=2, games=9)["status"] == "finished"

        bots.child.terminate()
        assert bots.child.wait(30) == 0
        with worker(tmp_path, redis_url, "bots", MENDED=1, **listed):
            until(lambda: all(game.view()["result"] for game in stuck))
        assert "error" not in stuck[0].view()
