"""What the usual generators make of the OpenAPI document compiles, and reads real replies."""

import importlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardfold.games import GAMES
from tests.helpers import ROOT
from tests.servers import program

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples" / "typescript"
QUIET = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
# Each `@ts-expect-error` is itself an error, unless the next line is refused.
TYPES = """
import type { components } from "./api.js";
type S = components["schemas"];

export const requests: S["GameRequest"][] = [
  { game: "goofspiel", players: [{ name: "Ada" }, "open"] },
  { game: "war", players: 2, options: { jokers: true }, layout: { hands: [["A"], ["K"]] } },
  // @ts-expect-error
  { game: "twelve_days", players: 3, options: { jokers: true } },
  // @ts-expect-error
  { game: "war", players: 2, moves: [{ type: "bid", card: 1, seat: 0 }] },
];
export const bare: [S["JoinRequest"], S["StartRequest"], S["ViewsRequest"]] =
  [{}, {}, { games: [{ id: "a" }] }];
export const again = (record: S["Record"]): S["ReplayRequest"] => record;

export function narrow(view: S["CreatedGame"], run: S["Simulation"], event: S["Event"]): number[] {
  // @ts-expect-error
  if (view.game === "war") view.state.phase;
  return [
    view.game === "goofspiel" ? (view.state.prize ?? view.legal_moves[0].card) : 0,
    view.game === "twelve_days_high_bids" ? (view.result?.scores[0] ?? view.state.day) : 0,
    run.game === "goofspiel" ? (run.summary.players[0].score?.total ?? 0) : 0,
    event.type === "game_created" && event.game === "war" ? event.options.max_rounds : 0,
  ];
}
"""


def run(folder, *command):
    tools = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | QUIET | {"PATH": tools}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def node_tool(name):
    return program(str(EXAMPLE / "node_modules" / ".bin" / name))


@pytest.fixture
def folder(tmp_path, examples, api):
    """With the document of a server that also has games of one's own."""
    (tmp_path / "openapi.json").write_bytes(api.get("/openapi.json").content)
    return tmp_path


def test_the_linter_has_nothing_to_say(folder):
    said = run(folder, node_tool("redocly"), "lint", "openapi.json", "--format", "json")
    report, _ = json.JSONDecoder().raw_decode(said)
    assert report["problems"] == []


def test_the_typescript_client_compiles_and_runs(folder, service):
    for name in ("client.ts", "package.json", "tsconfig.json"):
        shutil.copy(EXAMPLE / name, folder)
    (folder / "node_modules").symlink_to(EXAMPLE / "node_modules")
    (folder / "types.ts").write_text(TYPES)
    run(folder, node_tool("openapi-typescript"), "openapi.json", "-o", "api.d.ts")
    run(folder, node_tool("tsc"))
    assert run(folder, "node", "client.js", service.url).splitlines() == [
        "Day 1: bid one of 0 2 4 5 5 6 6 6 7 9 10 11",
        "Seat 1 wins in round 318",
        "Half of all games end by round 212",
    ]


def test_the_python_client_reads_each_game_as_its_own(folder, api, monkeypatch):
    generator = program(str(Path(sys.executable).with_name("openapi-python-client")))
    said = run(folder, generator, "generate", "--path", "openapi.json", "--meta", "none")
    assert "warning" not in said.lower()  # it leaves out what it cannot read
    monkeypatch.syspath_prepend(folder)
    models = importlib.import_module("cardfold_client.models")
    for game in GAMES.values():
        title = game.id.title().replace("_", "")
        short = {"max_rounds": 3} if game.round_limit else {}
        played = api.create(game.id, game.seats[0], seed="s", options=short).play()
        sent = api.post("/v1/views", {"games": [{"id": played.id}]}).ok
        read = models.ViewResults.from_dict(sent)
        view = read.results[0].view
        parts = [type(part).__name__ for part in (view, view.options, view.state, view.result)]
        assert parts == [title + part for part in ("View", "Options", "State", "Result")]
        assert view.options.additional_properties == {}
        assert read.to_dict() == sent
        events = played.get("/events?limit=1000").ok
        page = models.EventPage.from_dict(events)
        assert type(page.events[0].options) is type(view.options)
        assert page.to_dict() == events
        body = {"game": game.id, "players": game.seats[0], "options": view.options.to_dict()}
        assert getattr(models, f"{title}GameRequest").from_dict(body).to_dict() == body
