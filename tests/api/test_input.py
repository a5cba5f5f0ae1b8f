"""Input as people type it works. Bad input is refused by name, and stores nothing."""

import json

import pytest

from tests.helpers import contents

WAR = {"game": "war", "players": 2, "seed": "42"}
DAYS = {"game": "twelve_days", "players": 3, "seed": "42"}
CHRISTMAS = DAYS | {"game": "twelve_days_of_christmas"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ({"game": " WAR ", "players": "2", "seed": 42, "deal": None, "options": None}, WAR),
        (WAR | {"players": 2.0, "seed": 42.0, "deal": "7"}, WAR | {"deal": 7}),
        (
            WAR
            | {
                "result": {"outcome": "Won", "winners": ["1"], "rounds": 318.0, "wars": "18"}
                | {"wars_won": [11, 7], "cards_left": ["0", 52], "cycle_length": None}
            },
            WAR,
        ),
        (DAYS | {"game": "Twelve-Days", "players": [" Human", {"name": None}, "HUMAN"]}, DAYS),
        (
            WAR | {"options": {"pickup": "Seat-Order", "face_down": "By Rank", "jokers": "TRUE"}},
            WAR | {"options": {"pickup": "seat_order", "face_down": "by_rank", "jokers": True}},
        ),
        (
            WAR | {"layout": {"hands": [["th", "10♥️", " k ", 10], ["joker", "7", 2.0, "Q ♠"]]}},
            WAR | {"layout": {"hands": [["10H", "10H", "KC", "10C"], ["JOKER", "7C", "2C", "QS"]]}},
        ),
        (
            CHRISTMAS
            | {"layout": {"hands": [[5, "4"], [9], [9]], "stock": None}}
            | {"moves": [{"seat": "0", "type": " Play", "cards": [5.0, "4"]}]},
            CHRISTMAS
            | {"layout": {"hands": [[5, 4], [9], [9]]}}
            | {"moves": [{"seat": 0, "type": "play", "cards": [4, 5]}]},
        ),
    ],
)
def test_ordinary_input_just_works(api, typed, meant):
    assert api.post("/v1/replays", typed).ok == api.post("/v1/replays", meant).ok


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_an_editor_saved_it(api, encoding):
    body = json.dumps(WAR, indent=2).replace("\n", "\r\n").encode(encoding)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert api.post("/v1/replays", body, headers=form).ok == api.post("/v1/replays", WAR).ok


@pytest.mark.parametrize(
    "million",
    [
        "1,000,000",
        "1 000 000",
        "1\u202f000\u202f000",
        "1_000_000",
        "1e6",
        "0.1E7",
        "1.000.000",
        1e6,
    ],
)
def test_a_number_as_people_write_it(api, million):
    assert api.create(deal=million).view()["deal"] == 10**6


@pytest.mark.parametrize(
    "typed", ["1,5", "1,00", "1,000 000", "1e-1", "1e99", "1.5", "1 0", "0,001"]
)
def test_what_is_no_whole_number_is_not_guessed_at(api, typed):
    api.post("/v1/games", WAR | {"deal": typed}).refused(422, "invalid_request")


def test_a_game_by_its_name(api):
    assert api.create(" 12 days ").view()["game"] == "twelve_days"
    assert api.get("/v1/rules/12 Days of Christmas").ok["id"] == "twelve_days_of_christmas"


@pytest.mark.parametrize("seed", ["1e6", "100.000", "1,000", "007"])
def test_a_seed_is_never_read_as_a_number(api, seed):
    assert api.create("war", 2, seed=seed, options={"max_rounds": 1}).play().view()["seed"] == seed


def test_a_seed_is_never_trimmed_or_folded(api):
    deals = (
        api.post("/v1/replays", DAYS | {"seed": seed}).ok["state"] for seed in ("a", "A", "a ")
    )
    assert len(set(map(str, deals))) == 3


@pytest.mark.parametrize(
    ("change", "path", "cause"),
    [
        ({"game": "wra"}, "game", 'Did you mean "war"'),
        ({"game": None}, "game", "required"),
        ({"sede": 1}, "sede", 'Did you mean "seed"'),
        ({"\ud800": 1}, "\\ud800", "Unknown"),
        ({"players": 5}, "players", "2 to 4 players"),
        ({"players": True}, "players", "a number, or a list"),
        ({"players": 10**40}, "players", "whole number"),
        ({"players": ["human", "gredy"]}, "players.1.kind", "greedy"),
        ({"players": ["human", "bot.py:choose"]}, "players.1.kind", "Known: human"),
        ({"players": ["human", None]}, "players.1", "null"),
        ({"players": ["human", {"name": "a\nb"}]}, "players.1.name", "control characters"),
        ({"players": ["human", {"name": "x" * 65}]}, "players.1.name", "64"),
        ({"seed": "x" * 257}, "seed", "256"),
        ({"seed": "\ud800"}, "seed", "surrogate"),
        ({"seed": True}, "seed", "text or a whole number"),
        ({"deal": "100.000"}, "deal", "ambiguous"),
        ({"players": "2.000"}, "players", "ambiguous"),
        ({"options": {"face_down": "3.000"}}, "options.face_down", "ambiguous"),
        ({"deal": 7.5}, "deal", "whole number"),
        ({"deal": float("nan")}, "deal", "NaN"),
        ({"deal": 2**53}, "deal", "9,007,199,254,740,991"),
        ({"options": []}, "options", "object"),
        ({"options": {"joker": True}}, "options.joker", 'Did you mean "jokers"'),
        ({"options": {"face_down": 13}}, "options.face_down", "0 to 12"),
        ({"options": {"max_rounds": 20_001}}, "options.max_rounds", "20,000"),
        ({"layout": {"hands": [["1H"], ["2"]]}}, "layout.hands.0.0", "no card"),
        ({"layout": {"hands": [[], ["2"]]}}, "layout.hands.0", "from 1"),
        ({"layout": {"hands": [["2"]]}}, "layout.hands", "each of the 2"),
        ({"layout": {"hands": [["2"] * 60] * 2}}, "layout", "108"),
        (DAYS | {"layout": {"hands": [[1], [1], [2]]}}, "layout", "deck has only 1"),
        (
            DAYS | {"layout": {"hands": [[1], [2], [2]], "stock": []}},
            "layout.stock",
            "each of the 3",
        ),
        (CHRISTMAS | {"players": 6, "options": {"hand_size": 14}}, "options.hand_size", "13"),
        ({"moves": [{"seat": 0, "type": "bid"}]}, "moves.0.type", "Known: flip"),
        ({"moves": [{"type": "flip"}]}, "moves.0.seat", "needs the seat"),
        ({"moves": [{}] * 20_001}, "moves", "20,000"),
        ({"moves": [{"seat": 0, "type": "flip"}], "seed": None}, "seed", "a seed or a layout"),
        ({"format": 2}, "format", "not 2"),
        ({"move_seconds": 0}, "move_seconds", "604,800"),
    ],
)
def test_a_bad_field(api, store, change, path, cause):
    report = api.post("/v1/games", WAR | change).refused(422, "invalid_request")
    assert cause in report["errors"][path][0]
    assert cause in report["detail"]
    assert contents(store) == {}


def test_twenty_errors_at_most(api):
    for faults in ({f"field{n}": 1 for n in range(5_000)}, {"moves": [7] * 1_000}):
        assert len(api.post("/v1/games", WAR | faults).json["errors"]) == 20


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"{", 400, "malformed_json"),
        (b'{"game": "\xff"}', 400, "malformed_json"),
        (b"9" * 5_000, 400, "malformed_json"),
        (b"", 422, "invalid_request"),
        (b"null", 422, "invalid_request"),
        (b"[" * 32 + b"]" * 32, 422, "invalid_request"),
        (b"[" * 33 + b"]" * 33, 413, "too_large"),
        (b"[" * 100_000, 413, "too_large"),
        (b" " * (2048 * 1024 + 1), 413, "too_large"),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("route", ["/v1/games", "/v1/replays", "/v1/simulations"])
def test_a_bad_body(api, route, body, status, code):
    api.post(route, body).refused(status, code)


@pytest.mark.parametrize(
    "query", ["?wait=31", "?wait=nan", "?wiat=1", "?token=x", "/events?limit=1001", "/replay?at=3"]
)
def test_a_bad_query(api, query):
    api.create().get(query).refused(422, "invalid_request")


def test_bad_paths_and_methods(api):
    for path in ("/v2", "/v1/games/nope", "/v1//games", "/v1/games/{a}:*", "/web/../settings.py"):
        api.get(path).refused(404, "not_found")
    reply = api.call("PUT", "/v1/games")
    assert reply.refused(405, "method_not_allowed")
    assert "POST" in reply.headers["Allow"]


def test_of_several_refusals_the_first_is_given(api, store):
    game = api.create("twelve_days_of_christmas", layout={"hands": [[5], [6], [7]]})
    moves, huge, lacking = f"{game.path}/moves", b" " * 300_000, {"type": "play", "cards": [1]}
    before = contents(store)
    api.post(f"/v1/games/{'0' * 32}/moves", huge).refused(404, "not_found")
    api.post(moves, huge, token="wrong").refused(413, "too_large")
    api.post(moves, b"{").refused(401, "unauthorized")
    api.get(game.path, token="wrong").refused(401, "unauthorized")
    api.get(game.path, headers={"Authorization": game.tokens[0]}).refused(401, "unauthorized")
    game.post("/moves", b"{", "owner").refused(403, "forbidden")
    game.post("/moves", lacking | {"seat": 0}, 1).refused(403, "forbidden")
    game.post("/moves", b"{", 1).refused(400, "malformed_json")
    game.post("/moves", {"type": "flip", "turn": 2}, 1).refused(422, "invalid_request")
    game.post("/moves", lacking | {"turn": 2}, 1).refused(409, "stale_turn")
    game.post("/moves", lacking, 1).refused(409, "not_your_turn")
    game.post("/moves", lacking, 0).refused(422, "illegal_move")
    assert contents(store) == before
    game.play().post("/moves", lacking | {"turn": 9}, 1).refused(409, "game_over")
