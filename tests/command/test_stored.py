"""Stored games last. The files in exports/ never change: every later release must open them."""

import json

import pytest

from service import keys
from tests.analysis.records import record_of
from tests.command.helpers import EXPORT, GAMES, ndjson
from tests.helpers import cardfold, contents
from tests.servers import program


@pytest.fixture
def run(redis_url):
    return lambda *arguments, **more: cardfold(*arguments, env={"REDIS_URL": redis_url}, **more)


def test_format_1_opens_whole(run, api):
    assert run("import", EXPORT).stdout == "6 games imported, 0 already here, 0 at fault.\n"
    assert run("verify").stdout == "6 games verified, 0 at fault.\n"
    assert run("export").stdout == EXPORT.read_text()
    for seen in map(json.loads, EXPORT.with_suffix(".views.ndjson").read_text().splitlines()):
        path, token = f"/v1/games/{seen['view']['id']}", seen["token"]
        view = api.get(path, token=token).ok
        assert {field: view[field] for field in seen["view"]} == seen["view"]
        for move in view["legal_moves"][:1]:
            assert api.post(f"{path}/moves", move, token=token).ok["seq"] > view["seq"]
    assert len(api.get("/v1/games").ok["games"]) == 1


def test_stored_streams_of_format_1_open(store, api):
    for game in GAMES:
        for seq, event in enumerate(game["events"], 1):
            entry = {"format": 1, "append": "0123456789ab", "event": json.dumps(event)}
            stream = f"cardfold:{{{game['id'][0]}}}:game:{game['id']}:events"
            store.redis.xadd(stream, entry, id=f"0-{seq}")
        assert api.get(f"/v1/games/{game['id']}").ok["seq"] == len(game["events"])


def test_importing_twice_changes_nothing(run, store):
    run("import", EXPORT)
    before = contents(store)
    again = run("import", "-", input=EXPORT.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert (again.exit_code, contents(store)) == (0, before)


def test_a_later_export_adds_to_an_earlier_one_and_never_the_reverse(run, monkeypatch):
    monkeypatch.setattr("service.games.archive.BATCH", 10)
    earlier = ndjson(game | {"events": game["events"][:2]} for game in GAMES)
    for lines in (earlier, EXPORT.read_text(), earlier):
        assert run("import", input=lines).exit_code == 0
    assert run("export").stdout == EXPORT.read_text()


def test_bots_play_on_after_an_import(run, api, store):
    api.create(players=["random"] * 3)
    exported = run("export").stdout
    store.redis.flushall()
    run("import", input=exported)
    assert store.indexes.oldest_due()


def test_a_bad_line_is_named_and_the_rest_imported(run):
    first, second = GAMES[:2]
    other_seed = first | {"events": [first["events"][0] | {"seed": "other"}]}
    lines = [first, other_seed, second | {"format": 99}, second | {"events": []}, second]
    ran = run("import", input=ndjson(lines) + '{"format": 1, "id')
    assert (ran.exit_code, ran.stdout) == (1, "2 games imported, 0 already here, 4 at fault.\n")
    causes = [
        "line 2: Game",
        "line 3: This was stored with format 99",
        "line 4: The ev",
        "line 6: This",
    ]
    assert all(cause in ran.stderr for cause in causes), ran.stderr


def test_verify_reports_a_game_whose_events_differ(run, store):
    game = max(GAMES, key=lambda game: len(game["events"]))
    *events, last = game["events"]
    forged = game | {"events": [*events, last | {"result": last["result"] | {"winners": [9]}}]}
    run("import", input=ndjson(forged if other is game else other for other in GAMES))
    newer = next(other["id"] for other in GAMES if other is not game)
    store.redis.xadd(keys.game(newer, "events"), {"format": 99}, id="0-9999")
    ran = run("verify")
    assert (ran.exit_code, ran.stdout) == (1, "4 games verified, 2 at fault.\n")
    assert f"Game {game['id']}: event {len(game['events'])} is" in ran.stderr
    assert f"Game {newer}: This was stored with format 99" in ran.stderr


def test_a_data_directory_opens_without_a_server(tmp_path):
    program("redis-server", "valkey-server")
    where, unset = ("--data-dir", tmp_path / ("long " * 30)), {"REDIS_URL": None}
    assert "There is no store" in cardfold("verify", *where, env=unset).stderr
    cardfold("import", EXPORT, *where, env=unset)
    cardfold("export", tmp_path / "again", *where, env=unset)
    assert (tmp_path / "again").read_text() == EXPORT.read_text()


def test_the_operator_lists_and_cancels_simulations(run, api):
    simulation = api.post("/v1/simulations", {"game": "war", "players": 2, "games": 9}).ok["id"]
    assert f"{simulation} " in run("simulations").stdout
    assert "cancelled" in run("simulations", "--cancel", simulation).stdout
    assert (run("simulations").stdout, simulation in run("simulations", "--all").stdout) == (
        "",
        True,
    )


def test_the_operator_lists_and_cancels_analyses_apart(run, api):
    analysis = api.post("/v1/analyses", record_of(moves=5)).ok["id"]
    assert run("simulations").stdout == ""
    assert f"{analysis} " in (listed := run("simulations", "--analyses").stdout)
    assert "0 of 5 moves" in listed
    run("simulations", "--analyses", "--cancel", analysis)
    assert api.get(f"/v1/analyses/{analysis}").ok["status"] == "cancelled"


def test_a_damaged_simulation_is_named_and_can_be_removed(run, api, store):
    body = {"game": "war", "players": 2, "games": 9}
    damaged, sound = (api.post("/v1/simulations", body).ok["id"] for _ in range(2))
    store.redis.hset(store.runs["simulations"].key(damaged), "run", "{")
    listed = run("simulations").stdout
    assert f"{damaged}  damaged" in listed and sound in listed
    run("simulations", "--cancel", damaged)
    assert store.runs["simulations"].active() == [sound]


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
def test_an_import_names_a_game_whose_stream_was_emptied(run, store):
    run("import", EXPORT)
    store.redis.xtrim(keys.game(GAMES[0]["id"], "events"), maxlen=0, approximate=False)
    again = run("import", EXPORT)
    assert (again.exit_code, "all its events are missing" in again.stderr) == (1, True)
