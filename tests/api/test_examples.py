"""Every example on /docs works as it stands."""

import pytest

from cardfold.games import GAMES
from service.api.openapi import document
from tests.client import Game

POSTS = {path: item["post"] for path, item in document()["paths"].items() if "post" in item}
EXAMPLES = {
    path: operation["requestBody"]["content"]["application/json"]["examples"]
    for path, operation in POSTS.items()
    if "requestBody" in operation
}


def test_no_body_is_left_for_swagger_ui_to_make_up():
    assert all(EXAMPLES.values())
    for path in ("/v1/games", "/v1/games/{id}/moves", "/v1/replays", "/v1/simulations"):
        assert set(EXAMPLES[path]) >= set(GAMES)


@pytest.mark.parametrize(("path", "name"), [(p, name) for p in EXAMPLES for name in EXAMPLES[p]])
def test_an_example_is_accepted(api, path, name):
    example, token = EXAMPLES[path][name], None
    if path.startswith("/v1/contests/"):
        contest = api.post(
            "/v1/contests", next(iter(EXAMPLES["/v1/contests"].values()))["value"]
        ).ok
        path, token = (
            path.format(id=contest["id"]),
            api.post("/v1/players", {"name": "Ada"}).ok["key"],
        )
        example = {"value": example["value"] | {"entry_code": contest["entry_code"]}}
    elif "{id}" in path:
        game = Game(api, api.post("/v1/games", EXAMPLES["/v1/games"][name]["value"]).ok)
        if POSTS[path]["security"]:
            for_owner = "owner_token" in example["description"]
            token = game.owner if for_owner else next(filter(None, game.tokens))
        path = path.format(id=game.id)
    assert api.post(path, example["value"], token=token).ok
