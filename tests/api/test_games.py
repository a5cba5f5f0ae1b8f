"""Creating, moving, waiting, and looking back."""

import hashlib
import json

import pytest

from tests.client import GAMES, Game
from tests.helpers import contents, run_bots, vectors

KEY = "a-random-key-of-enough-length"


def test_a_new_game(api):
    players = ["human", "random", {"kind": "human", "name": "Éva"}]
    reply = api.post("/v1/games", {"game": "twelve_days", "players": players})
    game = Game(api, reply.ok)
    assert (reply.status, reply.headers["Location"]) == (201, game.path)
    assert [bool(token) for token in game.tokens] == [True, False, True]
    assert game.view("owner") == game.view()
    view = game.view(2)
    assert (view["seat"], view["turn"], view["to_move"]) == (2, 1, [0, 1, 2])
    assert view["options"] == {"unwon_gift": "carry_over"}
    assert [move["card"] for move in view["legal_moves"]] == sorted(set(view["state"]["hand"]))


def test_no_token_is_stored(api, store):
    created = api.post("/v1/games", {"game": "war", "players": 2}, key=KEY).ok
    store.redis.config_set("rdbcompression", "no")
    stored = b"".join(name + value for name, value in contents(store).items())
    assert created["id"].encode() in stored
    for secret in (KEY, created["owner_token"], *created["tokens"]):
        assert secret.encode() not in stored


def test_the_commitment_is_the_hash_of_a_seed_that_the_server_drew(api):
    game = api.create("war", 2, options={"max_rounds": 1}).play()
    assert hashlib.sha256(game.view()["seed"].encode()).hexdigest() == game.created["commitment"]
    assert api.create(seed="42").created["commitment"] is None
    assert api.create("war", 2, layout={"hands": [[2], [3]]}).created["commitment"] is None


def test_the_turn_goes_up_when_all_have_moved(api):
    game = api.create()
    turns = [game.post("/moves", game.legal(seat), seat).ok["turn"] for seat in (2, 0, 1)]
    assert turns == [1, 1, 2]


@pytest.mark.parametrize(("name", "seats"), GAMES)
def test_a_whole_game_and_its_past(api, name, seats):
    game = api.create(name, seats, seed=7, options={"max_rounds": 30} if name == "war" else {})
    seen = [game.play(moves=1, seed=n).view(1) for n in range(12)]
    assert game.get(f"/replay?at={seen[3]['seq']}", 1).ok == seen[3]
    game.get("/record").refused(409, "not_finished")
    game.get("/replay?seat=1", 1).refused(409, "not_finished")

    events, end = game.play().events(), game.view()
    assert [event["seq"] for event in events] == list(range(1, end["seq"] + 1))
    assert [events[n]["type"] for n in (0, 1, -1)] == ["game_created", "dealt", "game_finished"]
    assert (end["seed"], len(end["state"]["hands"])) == ("7", seats)
    assert game.get("/replay?at=2").ok["state"]["hands"] == events[1]["hands"]
    assert [game.get(f"/replay?at={view['seq']}&seat=1").ok for view in seen] == seen

    record = game.get("/record").ok
    replayed = api.post("/v1/replays", record).ok
    assert (record["moves"] is None) == (name == "war")
    assert (replayed["result"], replayed["state"]) == (end["result"], end["state"])
    for at in range(1, 14):
        stopped = api.post(f"/v1/replays?at={at}&seat=0", record).ok
        assert (stopped["seq"], len(stopped["events"]), stopped["more"]) == (at, at, False)
        assert name == "war" or stopped["state"] == game.get(f"/replay?at={at}&seat=0").ok["state"]


def test_events_come_in_pages(api):
    page = api.create().play(moves=5).get("/events?after=2&limit=3").ok
    assert ([e["seq"] for e in page["events"]], page["seq"], page["more"]) == ([3, 4, 5], 8, True)


def test_waiting_in_vain_gives_the_view_as_it_is(api):
    game = api.create()
    assert game.get("?wait=0.05&after=2", 0).ok == game.get("?wait=30", 0).ok == game.view(0)


def test_bots_move_in_seat_order_and_wait_for_humans(api, store):
    game = api.create(players=["random", "human", "random"])
    run_bots(store, game)
    assert [event["seat"] for event in game.events()[2:]] == [0, 2]


def test_a_replay_is_the_same_bytes_every_time_and_stores_nothing(api, store):
    case = vectors("war")[0]
    first, second = (api.post("/v1/replays?after=5&limit=2", case["game"]) for _ in range(2))
    assert first.content == second.content
    assert (first.ok["result"], first.ok["more"]) == (case["result"], True)
    assert [event["seq"] for event in first.ok["events"]] == [6, 7]
    assert contents(store) == {}


def test_a_replay_as_ndjson_has_every_event(api):
    body = vectors("war")[1]["game"]
    lines = api.post("/v1/replays", body, headers={"Accept": "application/x-ndjson"}).content
    events, page = list(map(json.loads, lines.splitlines())), api.post("/v1/replays", body).ok
    assert (len(events), events[:200]) == (page["seq"], page["events"])


def test_a_replay_without_moves_stops_at_the_deal(api):
    shown = api.post(
        "/v1/replays", {"game": "twelve_days", "players": ["random"] * 3, "seed": 1}
    ).ok
    assert (shown["status"], shown["seq"]) == ("playing", 2)


@pytest.mark.parametrize("route", ["/v1/replays", "/v1/games"])
def test_a_record_that_does_not_hold(api, store, route):
    case = vectors("twelve_days_of_christmas")[0]
    record, moves = case["game"] | {"result": case["result"]}, case["moves"]
    for broken, index in ((moves[:3] + moves[:1], 3), (moves + moves[:1], len(moves))):
        assert (
            api.post(route, record | {"moves": broken}).refused(422, "illegal_move")["index"]
            == index
        )
    api.post(route, record | {"moves": moves, "result": {}}).refused(422, "result_mismatch")
    assert contents(store) == {}
    assert api.post(route, record | {"moves": moves[:5]}).ok["status"] == "playing"


def test_a_repeated_creation_gives_the_same_game_as_it_is_now(api):
    body = {"game": "twelve_days", "players": 3}
    game = Game(api, api.post("/v1/games", body, key=KEY).ok).play(moves=1)
    again = api.post("/v1/games", body, key=KEY)
    assert (again.status, again.ok["seq"]) == (201, 3)
    assert (again.ok["id"], again.ok["tokens"]) == (game.id, game.tokens)
    assert again.ok["owner_token"] == game.owner
    api.post("/v1/games", body | {"players": 4}, key=KEY).refused(422, "key_reused")


def test_a_key_belongs_to_one_seat_and_a_refusal_uses_none_up(api):
    game, flip = api.create("war", 2, options={"max_rounds": 1}, seed=1), {"type": "flip"}
    game.post("/moves", flip | {"turn": 9}, 0, key=KEY).refused(409, "stale_turn")
    assert [game.post("/moves", flip, seat, key=KEY).ok["seq"] for seat in (0, 0, 1, 0)] == [
        3,
        3,
        6,
        6,
    ]
    assert game.post("/moves/", flip, 0, key=KEY).ok
    game.post("/moves", flip | {"turn": 1}, 0, key=KEY).refused(422, "key_reused")
    game.post("/moves", flip, 0, key="short").refused(422, "invalid_request")


def test_the_rules(api):
    listed = api.get("/v1/rules").ok["games"]
    assert [game["id"] for game in listed] == [name for name, _ in GAMES]
    war = api.get("/v1/rules/War").ok
    assert war.pop("text").startswith("# War")
    assert (war, war["players"]) == (listed[0], {"min": 2, "max": 4})
    assert war["options"]["max_rounds"]["default"] == 20_000
    assert "twelve_days" in api.get("/v1/rules/twelvedays").refused(404, "not_found")["detail"]
