"""Simulations on the queue, with this process as the worker."""

import pytest

from service.clock import now
from service.runs.run import ATTEMPTS, LEASE_MS
from tests.simulation.helpers import WAR, start, summary_of, work
from workers import chunks as queued


def test_from_queued_to_finished(api, store):
    created, path = start(api)
    assert (created["status"], created["games_done"]) == ("queued", 0)
    work(store, 2)
    running = api.get(path).ok
    assert running["status"] == "running"
    assert 0 < running["games_done"] == sum(running["summary"]["outcomes"].values()) < 3_000
    work(store)
    finished = api.get(f"{path}?wait=30").ok
    assert (finished["status"], finished["summary"]) == ("finished", summary_of(WAR))
    assert store.vitals.counts(["simulations"])["games_simulated"] == 3_000


def test_a_chunk_whose_worker_is_lost_counts_once(api, store, monkeypatch):
    created, path = start(api)
    work(store, 1)
    slow = next(queued._waiting(store))
    lost = store.runs["simulations"].change(created["id"], lambda run: run.lease(now(), 1))
    work(store)
    assert api.get(path).ok["games_done"] == 3_000 - lost.size
    monkeypatch.setattr(queued, "now", lambda: now() + LEASE_MS)
    work(store, 1)
    queued._play(store, slow, lost)  # it was only slow
    assert api.get(path).ok["summary"] == summary_of(WAR)


def test_a_chunk_that_keeps_failing_fails_the_simulation(api, store, monkeypatch):
    _, path = start(api)
    monkeypatch.setattr("cardfold.simulation.chunks.play", lambda *_: 1 / 0)
    for _ in range(ATTEMPTS):
        with pytest.raises(ZeroDivisionError):
            work(store, 1)
    work(store, 1)
    shown = api.get(path).ok
    assert (shown["status"], "ZeroDivisionError" in shown["error"]) == ("failed", True)


def test_cancelling_keeps_the_summary_so_far(api, store):
    created, path = start(api, games=10**9)
    work(store, 2)
    api.post(f"{path}/cancel").refused(401, "unauthorized")
    cancelled = api.post(f"{path}/cancel", token=created["owner_token"]).ok
    work(store)
    assert (api.get(path).ok, cancelled["status"]) == (cancelled, "cancelled")
    assert cancelled["summary"] == summary_of(WAR | {"games": cancelled["games_done"]})


def test_a_small_simulation_goes_before_a_huge_one(api, store):
    huge, _ = start(api, games=10**9)
    while store.runs["simulations"].load(huge["id"]).run.is_young:
        work(store, 1)
    done, (_, small) = store.runs["simulations"].load(huge["id"]).run.done, start(api, games=1_000)
    while api.get(small).ok["status"] != "finished":
        work(store, 1)
    assert store.runs["simulations"].load(huge["id"]).run.done == done


def test_a_repeated_request_is_the_same_simulation(api):
    first, again = (
        api.post("/v1/simulations", WAR | {"seed": None}, key="k" * 16) for _ in range(2)
    )
    assert (again.status, again.ok, len(first.ok["seed"])) == (202, first.ok, 32)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": ["random", "human"]}, "no human seats"),
        ({"games": 0}, "from 1 to 1,000,000,000"),
        ({"games": 10**9 + 1}, "from 1 to 1,000,000,000"),
        ({"first_deal": 2**53 - 2}, "last deal"),
        ({"options": {"pickups": "seat_order"}}, 'Did you mean "pickup"'),
    ],
)
def test_bad_input_queues_nothing(api, store, change, cause):
    assert (
        cause in api.post("/v1/simulations", WAR | change).refused(422, "invalid_request")["detail"]
    )
    assert store.redis.keys("*simulations*") == []
