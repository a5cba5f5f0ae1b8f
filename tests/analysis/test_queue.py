"""Analyses on the queue: with this process as the worker, and then with real ones."""

from collections import Counter

import pytest

import cardfold
from cardfold.lookup import load_game
from service.clock import now
from service.runs.run import ATTEMPTS, LEASE_MS
from service.settings import Settings
from tests.analysis.records import ending_soon, record_of
from tests.games.small import BlindNoughts
from tests.helpers import contents
from tests.servers import until, worker
from workers import chunks
from workers.sweeps import delete_expired

KEY = "k" * 16
HUGE = {"game": "war", "players": 2, "games": 10**9}
ANN, BO = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))


@pytest.fixture(autouse=True)
def _two_moves_in_a_chunk(monkeypatch):
    monkeypatch.setattr("service.runs.analysis.MOVES_IN_A_CHUNK", 2)


def start(api, body=None, **more):
    queued = api.post("/v1/analyses", body or record_of(moves=5), **more)
    assert queued.status == 202, queued.content
    return queued.json, queued.headers["Location"]


def work(store, times=10):
    for _ in range(times):
        chunks.play_chunk(store)


def expected(moves=5):
    return cardfold.analyse(record_of(moves=moves))["moves"]


def finished_game(api):
    return api.create(**ending_soon())


def test_from_queued_to_finished(api, store):
    created, path = start(api)
    assert (created["status"], created["moves"], created["total_moves"]) == ("queued", [], 5)
    assert +Counter(store.jobs.depths()) == {"simulations": 1}
    work(store, 1)
    running = api.get(f"{path}?wait=0.01").ok
    assert (running["status"], running["moves"]) == ("running", expected(2))
    work(store)
    finished = api.get(f"{path}?wait=30").ok
    assert (finished["status"], finished["moves"]) == ("finished", expected())
    assert "owner_token" not in finished
    assert b"cardfold_moves_analysed_total 5.0" in api.get("/metrics").content


def test_a_stored_game_is_judged_as_its_record_is(api, store):
    game = finished_game(api)
    _, path = start(api, {"game_id": game.id})
    record = game.get("/record").ok
    api.call("DELETE", game.path, token=game.owner)
    work(store)
    assert api.get(path).ok["moves"] == cardfold.analyse(record)["moves"] != []


@pytest.mark.parametrize("moves", [None, []])
def test_a_record_without_moves_is_finished_at_once(api, store, moves):
    created, _ = start(api, record_of(moves=0) | {"moves": moves, "game_id": None})
    assert (created["status"], created["moves"], store.runs["analyses"].active()) == (
        "finished",
        [],
        [],
    )


def test_a_game_that_cannot_be_analysed_queues_nothing(api, store):
    load_game(BlindNoughts())
    live, war, own = api.create(), api.create("war", 2), api.create("blind_noughts", 2).play()
    before = contents(store)
    for body, status, code in [
        ({"game_id": live.id}, 409, "not_finished"),
        ({"game_id": war.id}, 422, "invalid_request"),
        ({"game_id": own.id}, 422, "invalid_request"),
        ({"game_id": 7}, 422, "invalid_request"),
        ({"game_id": live.id, "seed": 1}, 422, "invalid_request"),
        ({}, 422, "invalid_request"),
        *[({"game_id": id}, 404, "not_found") for id in ("0" * 32, "", "}{", "é")],
    ]:
        api.post("/v1/analyses", body, key=KEY).refused(status, code)
    assert contents(store) == before


def test_an_illegal_record_is_refused_as_a_replay_is(api):
    record = record_of()
    record["moves"][40]["seat"] = 5
    report = api.post("/v1/analyses", record).refused(422, "illegal_move")
    assert (report, report["index"]) == (api.post("/v1/replays", record).json, 40)


def test_the_rules_say_which_games_can_be_analysed(api, examples):
    games = api.get("/v1/rules").ok["games"]
    analysable = [game["id"] for game in games if game["analysable"]]
    assert analysable == [game["id"] for game in games if game["id"] != "war"]
    load_game(BlindNoughts())
    assert not api.get("/v1/rules/blind_noughts").ok["analysable"]


def test_a_repeated_request_is_the_same_analysis(api, store):
    game = finished_game(api)
    first, path = start(api, {"game_id": game.id}, key=KEY)
    api.call("DELETE", game.path, token=game.owner)
    assert start(api, {"game_id": game.id}, key=KEY)[0] == first
    assert store.runs["analyses"].active() == [first["id"]]
    api.post("/v1/analyses", ending_soon(), key=KEY).refused(422, "key_reused")
    api.call("DELETE", path, token=first["owner_token"])
    api.post("/v1/analyses", {"game_id": game.id}, key=KEY).refused(404, "not_found")


def test_only_its_owner_cancels_or_deletes_it(api, store):
    (created, path), (other, _) = start(api), start(api, record_of(moves=0))
    work(store, 1)
    for method, route in (("POST", f"{path}/cancel"), ("DELETE", path)):
        for token in (None, other["owner_token"]):
            api.call(method, route, token=token).refused(401, "unauthorized")
    cancelled = api.post(f"{path}/cancel", token=created["owner_token"]).ok
    work(store)
    assert (cancelled["status"], cancelled["moves"]) == ("cancelled", expected(2))
    assert api.get(path).ok == cancelled
    api.get(f"/v1/simulations/{created['id']}").refused(404, "not_found")
    assert api.call("DELETE", path, token=created["owner_token"]).status == 204
    api.get(path).refused(404, "not_found")
    assert not any(created["id"].encode() in k + v for k, v in contents(store).items())


def test_one_that_has_ended_is_kept_as_long_as_a_finished_game(api, store, monkeypatch):
    _, ended = start(api)
    work(store)
    _, waiting = start(api)
    delete_expired(store, Settings(keep_finished_days=1))
    assert api.get(ended).ok
    monkeypatch.setattr("workers.sweeps.now", lambda: now() + 86_400_001)
    delete_expired(store, Settings(keep_finished_days=1))
    assert [api.get(path).status for path in (ended, waiting)] == [404, 200]


def test_they_have_as_many_places_as_simulations_and_none_of_theirs(api_with):
    api = api_with(trusted_proxies=1, max_simulations=3, simulation_share=2)
    for client in (ANN, ANN, BO):
        assert api.post("/v1/simulations", HUGE, headers=client).ok
        start(api, headers=client)
    full = api.post("/v1/analyses", ending_soon()).refused(429, "rate_limited")
    assert "This server runs at most 3 analyses" in full["detail"]
    roomy = api_with(trusted_proxies=1, simulation_share=2)
    over = roomy.post("/v1/analyses", ending_soon(), headers=ANN).refused(429, "rate_limited")
    assert "A client may run at most 2 analyses" in over["detail"]


def test_the_api_key_and_the_rate_limit_hold(api_with):
    api, key = api_with(api_key="sesame", rate_limit=1), {"X-API-Key": "sesame"}
    api.post("/v1/analyses", ending_soon()).refused(401, "unauthorized")
    _, path = start(api, headers=key)
    api.post("/v1/analyses", ending_soon(), headers=key).refused(429, "rate_limited")
    assert api.get(path).ok


def test_a_chunk_whose_worker_is_lost_is_judged_again(api, store, monkeypatch):
    created, path = start(api)
    work(store, 1)
    store.runs["analyses"].change(created["id"], lambda run: run.lease(now(), 1))
    work(store)
    assert api.get(path).ok["moves"] == expected(2)  # and not the fifth, beyond the gap
    monkeypatch.setattr(chunks, "now", lambda: now() + LEASE_MS)
    work(store, 1)
    assert api.get(path).ok["moves"] == expected()


def test_a_chunk_that_keeps_failing_fails_the_analysis(api, store, monkeypatch):
    _, path = start(api)
    monkeypatch.setattr("cardfold.analysis.judge", lambda *_: 1 / 0)
    for _ in range(ATTEMPTS):
        with pytest.raises(ZeroDivisionError):
            work(store, 1)
    work(store, 1)
    shown = api.get(path).ok
    assert shown["status"] == "failed"
    assert shown["error"].startswith("Moves 0 to 1 failed 8 times: ZeroDivisionError")


def test_analyses_go_in_order_between_small_simulations_and_huge_ones(api, store):
    huge = api.post("/v1/simulations", HUGE).ok
    first, _ = start(api)
    until(lambda: now() > store.runs["analyses"].load(first["id"]).run.created_at)
    second, _ = start(api, ending_soon())
    small = api.post("/v1/simulations", HUGE | {"games": 1}).ok
    order = [small, first, first, first, second, huge]
    assert [chunks.play_chunk(store).id for _ in order] == [run["id"] for run in order]


def test_one_client_cannot_keep_the_workers_from_another(api_with, store):
    api = api_with(trusted_proxies=1)
    start(api, headers=ANN)
    later, _ = start(api, headers=BO)
    store.usage.charge(
        "simulations", store.runs["analyses"].clients()[chunks.play_chunk(store).id], 60
    )
    start(api, headers=ANN)
    assert [chunks.play_chunk(store).id for _ in range(3)] == [later["id"]] * 3


@pytest.mark.slow
def test_it_outlives_its_job_and_its_worker(api, store, redis_url, tmp_path, compiled):
    record = record_of(seats=6)
    paths = [start(api, record)[1] for _ in range(6)]  # enough to be caught in the middle of one
    store.jobs.queues["simulations"].empty()
    with worker(tmp_path, redis_url, "simulations") as process:
        until(
            lambda: any(
                store.runs["analyses"].load(i).run.chunks for i in store.runs["analyses"].active()
            ),
            60,
        )
        process.kill()
        process.start()
        until(lambda: not store.runs["analyses"].active(), 90)
    assert [api.get(path).ok["moves"] for path in paths] == [cardfold.analyse(record)["moves"]] * 6
