"""The event store serves any aggregate. This one is a running total, and no game."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from cardfold.engine.errors import Problem
from service import keys
from service.settings import Settings
from service.store.database import Database
from service.store.receipts import Receipt, Repeated
from service.store.streams import NEW, Append, StreamMoved, Streams
from tests.servers import until

pytestmark = pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)
ID, INDEX = "a" * 32, keys.key("a", "totals")


class Totals:
    noun, format, notes = "total", 1, ("label",)

    def fold(self, its_id, total, events):
        return sum(map(int, events), total or 0)

    def to_snapshot(self, total):
        return b"%d" % total

    def from_snapshot(self, snapshot):
        return int(snapshot)


@pytest.fixture
def totals(store):
    return Streams(store, Totals())


def add(totals, *numbers, after=None, **more):
    total, version, *_ = totals.load(ID) if after is None else (0, after)
    total += sum(numbers)
    events, writes = [b"%d" % n for n in numbers], [("ZADD", INDEX, total, ID)]
    return totals.append(ID, version, Append(events, total, writes, **more))


@pytest.mark.parametrize("seed", range(3))
def test_any_process_folds_the_same_state_by_any_shortcut(totals, store, redis_url, seed):
    rng, other, total = Random(seed), Streams(Database(Settings(redis_url)), Totals()), 0
    add(totals, 0, after=NEW)
    for _ in range(25):
        numbers = [rng.randint(-9, 9) for _ in range(rng.choice([1, 1, 2, 40, 120]))]
        add(rng.choice([totals, other]), *numbers)
        total += sum(numbers)
        if rng.random() < 0.3:
            other.recent.clear()
        if rng.random() < 0.2:
            store.redis.delete(totals.key(ID, "snapshot"))
        assert other.load(ID).state == store.redis.zscore(INDEX, ID) == total


def test_an_append_that_is_refused_makes_none_of_its_writes(totals, store):
    receipt = Receipt(keys.receipt("a", "once"), b"first")
    add(totals, 1, after=NEW, receipt=receipt)
    with pytest.raises(StreamMoved):
        add(totals, 2, after=NEW)
    with pytest.raises(Repeated):
        add(totals, 4, receipt=receipt)
    assert (totals.load(ID, receipt.key).receipt, store.redis.zscore(INDEX, ID)) == (b"first", 1)


def test_a_note_is_written_only_beside_the_version_that_it_is_about(totals):
    old, new = add(totals, 1, after=NEW), add(totals, 1)
    for version, label in ((new, "new"), (old, "old")):
        totals.write_if(ID, version.append_id, [("SET", totals.key(ID, "label"), label)])
    assert totals.load(ID).notes == [b"new"]


def test_a_wait_ends_with_the_append_that_it_waits_for_or_with_the_deletion(totals, store):
    add(totals, 1, after=NEW)
    with ThreadPoolExecutor() as pool:
        soon, never = (
            pool.submit(totals.wait, ID, lambda stored, n=n: stored.state == n, 600) for n in (3, 9)
        )
        until(lambda: store.redis.pubsub_numsub(totals.key(ID))[0][1])
        add(totals, 2)
        assert soon.result(30).state == 3
        totals.delete(ID, [("ZREM", INDEX, ID)])
        with pytest.raises(Problem, match="There is no total with this id"):
            never.result(30)
    assert store.redis.keys("cardfold:*") == []
