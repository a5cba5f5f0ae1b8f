"""A client for tests, in process or over HTTP. It holds every reply to the OpenAPI document."""

import json
import re
from functools import cache
from random import Random
from typing import NamedTuple

import jsonschema_rs
import requests

from cardfold import games
from service.api.openapi import document

GAMES = [("war", 2), ("twelve_days", 3), ("twelve_days_of_christmas", 3)]


@cache
def validator(method, template, status, media_type, *loaded_games):
    """Stricter than the document: a field that it does not name is a fault too.

    It is cached by the games themselves, since tests load different games under one id.
    """
    spec = json.loads(json.dumps(document()))
    for schema in spec["components"]["schemas"].values():
        if schema.get("properties"):
            schema["additionalProperties"] = False
    reply = spec["paths"][template][method]["responses"][str(status)]
    schema = reply["content"][media_type].get("schema", {})
    return jsonschema_rs.Draft202012Validator(schema | {"components": spec["components"]})


class Reply(NamedTuple):
    status: int
    headers: dict
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def ok(self):
        assert self.status < 300, self.content
        return self.json

    def refused(self, status, code):
        assert self.headers["Content-Type"] == "application/problem+json"
        assert (self.status, self.json["code"]) == (status, code), self.content
        return self.json


class Api:
    def __init__(self, target):
        self.target = target

    def call(self, method, path, body=None, token=None, key=None, headers=()):
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        headers = dict(headers)
        if token:
            headers["Authorization"] = f"Bearer {token}"
        if key:
            headers["Idempotency-Key"] = key
        if isinstance(self.target, str):
            got = requests.request(
                method, self.target + path, data=data, headers=headers, timeout=40
            )
            reply = Reply(got.status_code, got.headers, got.content)
        else:
            got = self.target.test_client().open(path, method=method, data=data, headers=headers)
            reply = Reply(got.status_code, got.headers, got.data)
        self._check(method.lower(), path.partition("?")[0], reply)
        return reply

    def _check(self, method, path, reply):
        media_type = reply.headers.get("Content-Type", "")
        for template, operations in document()["paths"].items():
            documented = method in operations and re.fullmatch(
                re.sub("{.*}", "[^/]+", template), path
            )
            if documented and media_type.endswith(("/json", "+json")):
                loaded = games.GAMES.values()
                validator(method, template, reply.status, media_type, *loaded).validate(reply.json)

    def get(self, path, **more):
        return self.call("GET", path, **more)

    def post(self, path, body=None, **more):
        return self.call("POST", path, body, **more)

    def create(self, game="twelve_days", players=3, **more):
        return Game(self, self.post("/v1/games", {"game": game, "players": players} | more).ok)

    def simulate(self, **body):
        path = self.post("/v1/simulations", body).headers["Location"]
        while (shown := self.get(f"{path}?wait=30").ok)["status"] in ("queued", "running"):
            pass
        return shown


class Game:
    def __init__(self, api, created):
        self.api, self.created, self.id = api, created, created["id"]
        self.path = f"/v1/games/{self.id}"
        self.tokens, self.owner = list(created.get("tokens", ())), created.get("owner_token")

    def token(self, seat):
        return self.owner if seat == "owner" else None if seat is None else self.tokens[seat]

    def get(self, route="", seat=None, **more):
        return self.api.get(self.path + route, token=self.token(seat), **more)

    def post(self, route, body=None, seat=None, **more):
        return self.api.post(self.path + route, body, token=self.token(seat), **more)

    def view(self, seat=None):
        return self.get("", seat).ok

    def events(self, seat=None):
        events = []
        while True:
            page = self.get(f"/events?after={len(events)}&limit=1000", seat).ok
            events += page["events"]
            if not page["more"]:
                return events

    def legal(self, seat):
        return self.view(seat)["legal_moves"][0]

    def play(self, moves=10**6, seed=0):
        """Make random moves for the humans, and wait for the bots."""
        rng, view = Random(seed), self.view()
        while moves and view["status"] != "finished":
            if seats := [seat for seat in view["to_move"] if self.tokens[seat]]:
                seat, moves = rng.choice(seats), moves - 1
                view = self.post("/moves", rng.choice(self.view(seat)["legal_moves"]), seat).ok
            else:
                view = self.get(f"?wait=30&after={view['seq']}").ok
        return self

    def stream(self, seat=None, headers=()):
        """The events of one connection, as they come. Needs a real server."""
        query = "" if seat is None else f"?token={self.token(seat)}"
        url = f"{self.api.target}{self.path}/stream{query}"
        with requests.get(url, headers=dict(headers), stream=True, timeout=30) as response:
            response.raise_for_status()
            yield from frames(response.iter_lines())


def frames(lines):
    for line in lines:
        if line.startswith(b"id: "):
            seq = int(line[4:])
        elif line.startswith(b"data: "):
            event = json.loads(line[6:])
            assert event["seq"] == seq
            yield event
