import pytest

from tests.chaos import cluster, failovers
from tests.chaos.storm import run

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.mark.slow
@pytest.mark.alone
def test_nothing_is_lost(tmp_path):
    figures, faults = run(tmp_path, kills=5, seed=1)
    assert faults == []
    assert figures["kills"] == {"redis": 1, "web": 2, "bots": 1, "simulations": 1}
    assert all(figures.values()), figures


@pytest.mark.slow
def test_the_check_fails_on_a_store_that_drops_a_write(tmp_path):
    _, (fault,) = run(tmp_path, kills=0, seed=1, drop_a_write=True)
    assert "49 moves acknowledged, 48 stored" in fault


@pytest.mark.slow
def test_nothing_is_lost_in_a_planned_failover_or_when_the_primary_is_cut_off(tmp_path):
    figures, faults = failovers.run(tmp_path, planned=1, cuts=1, seed=1)
    assert faults == []
    assert all(figures.values()), figures


@pytest.mark.slow
def test_nothing_is_lost_on_a_cluster_whose_slots_move_and_whose_primary_is_killed(tmp_path):
    figures, faults = cluster.run(tmp_path, rounds=1, seed=1)
    assert faults == []
    assert all(figures.values()), figures
