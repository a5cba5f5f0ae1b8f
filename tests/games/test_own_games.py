"""A game in one file does all that a built-in game does, and where it is not loaded, no harm."""

import csv
import json
import re

import pytest

from cardfold import compiled, own_games
from cardfold.input.requests import SimulationRequest
from cardfold.simulation import chunks
from service.settings import Settings
from service.storage import Store
from tests.client import Api
from tests.conftest import unload_games
from tests.helpers import EXAMPLE_GAMES, ROOT, cardfold, run_bots
from tests.servers import serving
from workers.chunks import play_chunk
from workers.sweeps import delete_expired

GOOFSPIEL, HIGH_BIDS = EXAMPLE_GAMES.split(", ")
BID = {"type": "bid", "card": 7}
SIMULATION = {"game": "goofspiel", "players": 2, "games": 40, "seed": "s", "shuffle_seats": True}


def test_the_examples_are_short():
    lengths = [len((ROOT / file).read_text().splitlines()) for file in (GOOFSPIEL, HIGH_BIDS)]
    assert lengths[0] < 150 and lengths[1] < 30


@pytest.mark.slow
def test_it_is_played_simulated_and_backed_up_by_the_real_service(tmp_path, examples, compiled):
    flags = ("--web-workers", 1, "--simulation-workers", 1)
    with serving(tmp_path, *flags, CARDFOLD_GAMES=EXAMPLE_GAMES) as served:
        api = Api(served.url)
        record = api.create("Goofspiel", ["human", "random"]).play().get("/record").ok
        assert api.post("/v1/replays", record).ok["result"] == record["result"]
        local = cardfold(
            "simulate",
            GOOFSPIEL,
            *["--players", "2", "--games", "40", "--seed", "s"],
            "--shuffle-seats",
            "--json",
            "--jobs",
            1,
        )
        assert api.simulate(**SIMULATION)["summary"] == json.loads(local.stdout)
        assert "GoofspielBidMove" in api.get("/openapi.json").ok["components"]["schemas"]
        where = ("--data-dir", tmp_path / "data")
        assert "1 games verified" in cardfold("verify", *where, env={"REDIS_URL": None}).stdout
        exported = cardfold("export", *where, env={"REDIS_URL": None}).stdout
    assert json.loads(exported)["format"] == 2  # which the first release answers with a 503


def test_a_game_may_begin_by_itself_and_keeps_its_secrets(api, examples):
    game = api.create("goofspiel", 2, seed=1)
    assert game.view()["state"]["prize"] in range(1, 14)
    assert game.post("/moves", BID, 0).ok["state"]["bid"] == 7
    assert [event.get("card") for event in game.events(0)] == [None, None, None, 7]
    assert not any({"card", "prizes"} & set(event) for event in game.events(1))
    assert game.post("/moves", BID, 1).ok["state"]["scores"] == [0, 0]
    game.post("/moves", BID, 1).refused(422, "illegal_move")
    assert len(game.play().events()[1]["prizes"]) == 13


def test_each_game_has_its_own_bots(api, examples):
    bots = {game["id"]: game["bots"] for game in api.get("/v1/rules").ok["games"]}
    assert bots["goofspiel"] == bots["twelve_days_high_bids"] == ["random", "search"]
    assert bots["war"] == ["random", "greedy", "search"]
    game, greedy = api.create("goofspiel", ["human", "open"]), {"bot": "greedy"}
    for refusal in (
        api.post("/v1/games", {"game": "goofspiel", "players": ["human", "greedy"]}),
        api.post("/v1/simulations", SIMULATION | {"players": ["expert"] * 2}),
        game.post("/start", greedy, "owner"),
        game.post("/autoplay", greedy, 0),
    ):
        assert "Goofspiel has no bot" in refusal.refused(422, "invalid_request")["detail"]


def test_a_house_rule_never_runs_on_the_original_kernel(tmp_path, examples, monkeypatch):
    monkeypatch.delattr(compiled, "load")
    request = SimulationRequest.read(
        {"game": examples[1].id, "players": 3, "seed": "s", "games": 1}
    )
    scores = chunks.play(request, 0, 1).figures["score"].tolist()
    flags = ("--players", 3, "--seed", "s")
    high, low = (cardfold("replay", g, *flags, "--json").stdout for g in (HIGH_BIDS, "twelve_days"))
    assert scores == [json.loads(high)["scores"]] != [json.loads(low)["scores"]]


def test_the_command_takes_its_file_and_then_its_records(tmp_path):
    rows, records = tmp_path / "rows.csv", tmp_path / "records.ndjson"
    flags = ("--players", 2, "--games", 3, "--jobs", 1, "--csv", rows, "--records", records)
    assert "Goofspiel: 3 games" in cardfold("simulate", GOOFSPIEL, *flags).stdout
    unload_games()
    assert 'Cannot be "goofspiel"' in cardfold("replay", records, "--deal", 2).stderr
    told = cardfold("replay", records, "--deal", 2, env={"CARDFOLD_GAMES": GOOFSPIEL}).stdout
    last = list(csv.DictReader(rows.read_text().splitlines()))[2]
    assert f"Scores: Seat 0 {last['seat_0_score']}, Seat 1 {last['seat_1_score']}" in told


def test_figures_may_be_negative_or_huge_and_outcomes_its_own(tmp_path):
    (file := tmp_path / "debts.py").write_text(
        (ROOT / GOOFSPIEL).read_text().replace('"won" if', '"sold" if')
        + "Goofspiel.outcomes = {'sold': 'Sold.', 'draw': 'Even.'}\n"
        + "Goofspiel.figures = [Figure('debt', lambda result: -10**9 * result['scores'][0])]\n"
    )
    flags = ("--players", 2, "--games", 50, "--jobs", 1, "--seed", 1)
    summary = json.loads(cardfold("simulate", file, *flags, "--json").stdout)
    debt = summary["debt"]
    assert debt["min"] < debt["median"] < debt["max"] < 0
    assert sum(bar["count"] for bar in debt["histogram"]) == sum(summary["outcomes"].values()) == 50
    assert summary["examples"]["sold"]["deal"] in (0, 1)


@pytest.mark.parametrize("name", ["{file}", "{module}", "{module}:GAME"])
def test_no_request_record_or_export_loads_code(api, redis_url, tmp_path, monkeypatch, name):
    (file := tmp_path / "planted.py").write_text("open(__file__ + '.ran', 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    body = {"game": name.format(file=file, module="planted"), "players": 2, "seed": 1}
    for route in ("games", "replays"):
        api.post(f"/v1/{route}", body).refused(422, "invalid_request")
    assert cardfold("replay", "-", input=json.dumps(body)).exit_code == 1
    exported = (ROOT / "tests/release/da72aaa/export.ndjson").read_text()
    planted = exported.replace('"game":"war"', f'"game":"{body["game"]}"')
    assert "not loaded" in cardfold("import", input=planted, env={"REDIS_URL": redis_url}).stderr
    assert not file.with_name("planted.py.ran").exists()


def test_a_game_that_is_not_loaded_harms_no_other(api_with, store, examples, compiled):
    before = api_with()
    own = before.create("goofspiel", ["human", "open"], listed=True)
    queued = before.post("/v1/simulations", SIMULATION).headers["Location"]
    unload_games()
    own.api = api = api_with()
    assert "CARDFOLD_GAMES" in own.get().refused(503, "game_not_loaded")["detail"]
    api.get(queued).refused(503, "game_not_loaded")

    other = api.create(players=["human", "open", "random"], listed=True)
    assert [game["id"] for game in api.get("/v1/games").ok["games"]] == [other.id]
    other.post("/start", {}, "owner")
    run_bots(store, other)
    war = api.post("/v1/simulations", {"game": "war", "players": 2, "games": 1}).headers["Location"]
    play_chunk(store)
    assert api.get(war).ok["status"] == "finished"

    backup = cardfold("export", env={"REDIS_URL": store.url})
    assert backup.exit_code == 0 and own.id in backup.stdout
    delete_expired(Store(Settings(store.url)), Settings(keep_abandoned_days=1e-12))
    own.get().refused(404, "not_found")


def test_a_record_keeps_the_version_of_its_games_rules(api, examples, monkeypatch):
    old = api.create("goofspiel", 2).play()
    monkeypatch.setattr(type(examples[0]), "version", 2)
    new = api.create("goofspiel", 2).play()
    records = [game.get("/record").ok for game in (old, new)]
    assert [record["rules"] for record in records] == [1, 2]
    assert api.create(**records[0]).events()[0]["rules"] == 1
    assert "rules" in api.post("/v1/replays", records[0] | {"rules": 3}).json["errors"]


def test_the_manuals_game_works_as_it_says(tmp_path, monkeypatch):
    page = (ROOT / "docs/writing-a-game.md").read_text()
    code, commands = re.findall(r"(?s)```\w+\n(.*?)```", page)[:2]
    (tmp_path / "bust.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    ran = [cardfold(*line.split()[1:]) for line in commands.splitlines()[:3]]
    assert [one.exit_code for one in ran] == [0, 0, 0], [one.output for one in ran]
    assert "Won by" in ran[1].stdout


def test_words_keep_their_spelling_and_a_bot_may_answer_in_json(api, tmp_path):
    (file := tmp_path / "game.py").write_text(
        (ROOT / GOOFSPIEL).read_text()
        + """
from typing import Literal
class Options(engine.Value):
    mode: Literal["plain", "No-Limit", "A", "a"] = "plain"
class Timid(Goofspiel):
    options, bots = Options, ("random", "timid")
    def choose(self, bot, view, chance):
        return view["legal_moves"][0]
GAME = Timid()
"""
    )
    assert cardfold("check", file, "--games", 3).exit_code == 0
    for typed, read in {"No-Limit": "No-Limit", "no limit": "No-Limit", "A": "A", "a": "a"}.items():
        assert (
            api.create("goofspiel", 2, options={"mode": typed}).created["options"]["mode"] == read
        )


def test_a_game_that_takes_anothers_id_inherits_nothing_of_it(api_with, tmp_path):
    for option in ("stake", "ante"):
        (file := tmp_path / f"{option}.py").write_text(
            (ROOT / GOOFSPIEL).read_text()
            + f"class Options(engine.Value):\n    {option}: int = 1\n"
            + "Goofspiel.options = Options\n"
        )
        unload_games()
        own_games.load(str(file))
        api = api_with()
        assert api.create("goofspiel", 2).created["options"] == {option: 1}
        assert list(api.get("/v1/rules/goofspiel").ok["options"]) == [option]
        schemas = api.get("/openapi.json").ok["components"]["schemas"]
        assert list(schemas["GoofspielOptions"]["properties"]) == [option]
