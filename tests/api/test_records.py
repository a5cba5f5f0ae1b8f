"""The feed takes short cuts to a record, and must reach the very bytes of the game's own route."""

import json
from itertools import count

import pytest

from cardfold import own_games
from cardfold.games import GAMES
from service import keys
from service.api import records
from service.clock import now
from tests.helpers import ROOT, cardfold, run_bots
from tests.store.finished import KEY, pack_all, page
from tests.store.helpers import ENTRIES, SOUND, rewrite
from workers.turns import play_turns


@pytest.fixture
def api(api_with):
    records._known_moves.cache_clear()
    return api_with(operator_key=KEY)


def assert_fed_as_shown(api, store, games):
    shown = [game.get("/record").content.strip() for game in games]
    for _ in ("as streams, whose moves are new", "packed, and the moves are known"):
        fed = page(api)
        assert [game["record"] for game in fed.ok["games"]] == list(map(json.loads, shown))
        assert all(record in fed.content for record in shown)
        pack_all(store)


def test_every_game(api, store, examples):
    games = []
    for game in GAMES.values():
        options = {"max_rounds": 9} if game.id == "war" else {}
        games.append(api.create(game.id, ["random"] * game.seats[0], seed=1, options=options))
        run_bots(store, games[-1])
    assert_fed_as_shown(api, store, games)


def test_a_game_that_lists_its_end_among_its_own_events(api, store, tmp_path):
    source = (ROOT / "examples/goofspiel.py").read_text()
    listing = source.replace("Bid, AnyEvent]", "Bid, AnyEvent | GameFinished]")
    (tmp_path / "listing.py").write_text(listing)
    assert "game_finished" in own_games.load(str(tmp_path / "listing.py")).event_types
    game = api.create("goofspiel", ["random"] * 2, seed=1)
    run_bots(store, game)
    assert_fed_as_shown(api, store, [game])


def test_seats_that_change_hands_and_moves_made_by_the_clock(api, store, monkeypatch):
    game = api.create(players=["human", "open", "human"], move_seconds=1)
    game.tokens[1] = game.post("/seats", {"name": 'x,"at":1700000000000}'}).ok["token"]
    game.play(moves=7)
    assert game.post("/autoplay", {"bot": "random"}, 0).ok
    monkeypatch.setattr("service.games.commands.now", count(now(), 2_000).__next__)
    while not store.log.load(game.id).table.finished:
        play_turns(store, game.id)
    assert any(event.get("timed_out") for event in game.events())
    assert_fed_as_shown(api, store, [game])


def time_before_the_card(event):
    """So that as many bytes follow `"at":` as if the time came last."""
    return {"type": event["type"], "seat": event["seat"], "at": 1000, "card": event["card"]}


REWRITES = {
    "sorted keys": lambda event: dict(sorted(event.items())),
    "a short time": lambda event: time_before_the_card(event) if "card" in event else event,
}


@pytest.mark.parametrize("how", REWRITES)
def test_an_import_that_a_tool_has_rewritten(api, store, redis_url, how):
    game, where = api.create(players=["random"] * 3, seed=1), {"env": {"REDIS_URL": redis_url}}
    run_bots(store, game)
    exported, record = json.loads(cardfold("export", **where).stdout), game.get("/record").ok
    *events, end = exported["events"]
    exported["events"] = [*map(REWRITES[how], events), end]
    assert api.call("DELETE", game.path, token=game.owner).status == 204
    assert cardfold("import", input=json.dumps(exported), **where).exit_code == 0
    assert game.get("/record").ok == record
    assert_fed_as_shown(api, store, [game])


def test_what_is_known_stays_bounded(api, store, monkeypatch):
    monkeypatch.setattr(records, "MOST_KNOWN", 5)
    game = api.create(players=["random"] * 3, seed=1)
    run_bots(store, game)
    assert_fed_as_shown(api, store, [game])
    assert 0 < len(records._known_moves(GAMES["twelve_days"])) <= 5


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
@pytest.mark.parametrize("fault", [*ENTRIES, "its time cut short", "another type"])
def test_a_damaged_move_is_never_left_out(api, store, fault):
    game = api.create(players=["random"] * 3, seed=1)
    run_bots(store, game)
    assert page(api).ok["games"][0]["record"]
    ((_, fields),) = store.redis.xrange(keys.game(game.id, "events"), "0-3", "0-3")
    faults = ENTRIES | {
        "its time cut short": SOUND | {"event": fields[b"event"][:-3]},
        "another type": SOUND | {"event": fields[b"event"].replace(b"gave", b"drewn")},
    }
    rewrite(store, game, 3, faults[fault])
    (fed,) = page(api).ok["games"]
    assert fed["record"] is None and "event 3 cannot be read" in fed["problem"]["detail"]
