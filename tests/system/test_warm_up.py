"""A worker reads its kernels in before it takes jobs, but never waits for a compilation."""

from threading import Event, Thread

import pytest

from cardfold import compiled
from tests.servers import until
from workers import turns, worker


@pytest.fixture
def loaded(monkeypatch):
    """Loading a kernel takes until this is set."""
    done = Event()
    monkeypatch.setattr(compiled, "load", lambda _: done.wait())
    monkeypatch.setattr(compiled, "is_compiled", lambda _: True)
    yield done
    done.set()
    until(lambda: not turns.warming_up)


def test_it_waits_for_kernels_that_are_compiled(loaded):
    (starting := Thread(target=worker._warm_up, args=("bots",))).start()
    starting.join(0.1)
    assert starting.is_alive()
    loaded.set()
    starting.join()
    assert not turns.warming_up


def test_but_not_for_ever(loaded, monkeypatch):
    monkeypatch.setattr(worker, "WARM_UP_SECONDS", 0.01)
    worker._warm_up("bots")
    assert turns.warming_up


def test_nor_for_those_that_are_not(loaded, monkeypatch):
    monkeypatch.setattr(compiled, "is_compiled", lambda _: False)
    (starting := Thread(target=worker._warm_up, args=("bots",))).start()
    starting.join(worker.WARM_UP_SECONDS / 2)
    assert not starting.is_alive() and turns.warming_up
