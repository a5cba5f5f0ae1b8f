"""What clients that follow the RFCs send and expect."""

import re

import pytest

WAR = {"game": "war", "players": 2}
BARE, QUOTED = 'a "long" enough\\key', r'"a \"long\" enough\\key"'


@pytest.mark.parametrize("keys", [(BARE, QUOTED), (QUOTED, BARE)])
def test_a_quoted_key_is_the_same_as_the_bare_one(api, keys):
    game = api.create()
    for path, body, token in [
        ("/v1/games", WAR, None),
        ("/v1/simulations", WAR | {"games": 1}, None),
        (f"{game.path}/moves", game.legal(0), game.tokens[0]),
    ]:
        first, again = (api.post(path, body, token=token, key=key).ok for key in keys)
        assert first == again


def test_a_quoted_key_that_an_older_release_took_as_it_came_still_repeats(api, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("service.api.tokens.QUOTED", re.compile("(?!)"))
        first = api.post("/v1/games", WAR, key=QUOTED).ok
    assert api.post("/v1/games", WAR, key=QUOTED).ok == first


def test_a_key_that_is_long_enough_only_with_its_quotes_is_still_taken(api):
    assert api.post("/v1/games", WAR, key=f'"{"k" * 14}"').ok


def test_each_kind_of_problem_has_a_type(api):
    reports = [api.get("/nowhere").json, api.post("/v1/games", b"{").json]
    assert [report["type"] for report in reports] == [
        "urn:cardfold:problem:not_found",
        "urn:cardfold:problem:malformed_json",
    ]
