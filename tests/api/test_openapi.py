"""The document names everything, and the service never departs from it."""

import json
import re
import subprocess
from pathlib import Path
from typing import get_args

import pytest

from cardfold.engine.events import tag_of
from cardfold.games import GAMES
from tests.client import Api
from tests.servers import CARDFOLD, Web

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)


def test_every_move_and_event_is_spelled_out(api):
    spec = api.get("/openapi.json").ok
    schemas = spec["components"]["schemas"]

    def types(union):
        members = (schemas[member["$ref"].split("/")[-1]] for member in schemas[union]["anyOf"])
        return {name for member in members for name in member["properties"]["type"]["enum"]}

    assert spec["openapi"] == "3.1.0"
    assert types("Move") == {move for game in GAMES.values() for move in game.move_types}
    logged = {tag_of(kind) for game in GAMES.values() for kind in get_args(game.any_event)}
    assert types("Event") == logged >= {"game_created", "bid", "flipped", "passed"}
    assert len(schemas["State"]["anyOf"]) == len(GAMES)
    assert [name for name in schemas if name[-1].isdigit()] == []  # two schemas of one name


def test_headers_and_streamed_events_are_described(api):
    paths = api.get("/openapi.json").ok["paths"]
    locating = {
        path
        for path, item in paths.items()
        for reply in item.get("post", {}).get("responses", {}).values()
        if "Location" in reply.get("headers", {})
    }
    assert locating == {"/v1/games", "/v1/simulations", "/v1/analyses", "/v1/contests"}
    stream = paths["/v1/games/{id}/stream"]["get"]
    body = stream["responses"]["200"]["content"]["text/event-stream"]["schema"]
    assert body["contentSchema"]["items"] == {"$ref": "#/components/schemas/Event"}
    assert "Last-Event-ID" in [parameter["name"] for parameter in stream["parameters"]]


def test_a_default_is_in_words_in_the_document_and_a_keyword_in_the_rules(api):
    schemas = api.get("/openapi.json").ok["components"]["schemas"]
    assert '"default"' not in json.dumps(schemas)
    assert "`3`" in schemas["WarOptionsRequest"]["properties"]["face_down"]["description"]
    assert api.get("/v1/rules/war").ok["options"]["face_down"]["default"] == 3


def test_the_page_for_trying_it_needs_no_internet(api):
    links = re.findall(r'(?:src|href)="([^"]+)"', api.get("/docs").content.decode())
    assert links
    assert all(link.startswith("/docs/") and api.get(link).status == 200 for link in links)


@pytest.mark.slow
def test_schemathesis_finds_nothing(tmp_path, redis_url):
    with Web(tmp_path, redis_url) as web:
        api = Api(web.url)
        game = api.create(players=["human", "human", "open"], listed=True)
        (tmp_path / "schemathesis.toml").write_text(
            f"""
            [[operations]]
            include-path-regex = "/v1/games/"
            exclude-method = "DELETE"
            parameters = {{ id = "{game.id}", wait = 0 }}
            headers = {{ Authorization = {json.dumps("Bearer " + game.tokens[0])} }}
            [[operations]]
            include-path-regex = "/v1/(simulations|analyses|contests|me)/"
            parameters = {{ wait = 0 }}
            """
        )
        flags = f"--seed 1 -n 40 --checks {CHECKS} --exclude-path-regex /stream --no-color"
        flags += " --phases examples,coverage,fuzzing --generation-database none"
        tool = Path(CARDFOLD).with_name("schemathesis")
        command = [tool, "run", f"{web.url}/openapi.json", *flags.split()]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
