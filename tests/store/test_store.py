"""One contract for the store, on fakeredis and on real Redis."""

from functools import partial
from threading import Thread

import pytest

from cardfold.engine.draft import Draft, game_created
from cardfold.engine.errors import Problem
from cardfold.engine.events import Seat
from cardfold.games.war import GAME as WAR
from cardfold.games.war.schema import Flip
from schemas.problems import status_of
from service import keys
from service.clock import now
from service.games import commands, schedule
from service.settings import Settings
from service.storage import Store
from service.store.listing import all_ids
from service.store.receipts import NO_RECEIPT, Receipt, Repeated
from service.store.streams import SNAPSHOT_EVERY, StreamMoved
from tests.helpers import at_once, loaded, move_once
from tests.servers import until
from workers import jobs
from workers.sweeps import call_for_work
from workers.turns import play_turns

pytestmark = pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)
ID = "7" * 32
FLIP = Flip()


def create(store, kinds=("human", "human"), game_id=ID, receipt=NO_RECEIPT, **facts):
    body = loaded("war", len(kinds), deal=2**53 - 1)
    return commands.create(
        store.log, game_id, game_created(WAR, body, list(map(Seat, kinds)), **facts), receipt
    )


def flip(store, game, seat, previous=None):
    draft = Draft(game.table, now())
    draft.move(seat, FLIP)
    return store.log.append(game.id, previous or game.append_id, draft.events, draft.table)


def test_events_come_back_as_they_went_in(store):
    game = create(store)
    created, dealt = store.log.read(WAR, ID, 0)
    assert (created.deal, created.opening, dealt.set_aside) == (2**53 - 1, (), ())
    assert store.log.load(ID) == game
    entries = store.redis.xrange(keys.game(ID, "events"))
    assert [(seq, fields[b"format"]) for seq, fields in entries] == [(b"0-1", b"2"), (b"0-2", b"2")]


def test_a_stale_append_stores_nothing(store):
    game = create(store)
    flip(store, game, 0)
    with pytest.raises(StreamMoved):
        flip(store, game, 1)
    assert store.log.load(ID).table.seq == 3


def test_another_history_of_the_same_length_counts_as_moved(store):
    with pytest.raises(StreamMoved):
        flip(store, create(store), 0, previous=b"before a failover")


def test_the_handler_decides_again_when_the_stream_has_moved(store):
    game = create(store)
    flip(store, game, 0)
    assert commands.act(store.log, game, lambda draft: draft.move(1, FLIP)).table.turn == 2
    assert store.vitals.counts(keys.TAGS) == {"moves": 2, "conflicts": 1}


def test_an_append_sent_twice_is_its_own_success(store, monkeypatch):
    game, run = create(store), store.scripts.run
    monkeypatch.setattr(store.scripts, "run", lambda *call: (run(*call), run(*call))[1])
    flip(store, game, 0)
    assert store.log.load(ID).table.seq == 3


def test_a_receipt_lets_one_write_through(store):
    receipt = Receipt(keys.receipt("7", "name"), b"first", 60)
    create(store, receipt=receipt)
    with pytest.raises(Repeated) as repeat:
        create(store, game_id="7" + "0" * 31, receipt=receipt._replace(value=b"second"))
    assert repeat.value.receipt == b"first"
    assert list(all_ids(store.shards, "game")) == [ID]
    assert 0 < store.redis.ttl(receipt.key) <= 60


@pytest.mark.parametrize("fault", ["missing", "other code", "damaged", "lost history", "garbage"])
def test_a_snapshot_is_only_a_shortcut(store, fault):
    game, key = create(store), keys.game(ID, "snapshot")
    sound = store.redis.get(key)
    append = flip(store, game, 0)
    right = store.log.load(ID)
    store.redis.delete(key)
    faulty = {
        "other code": sound.replace(b" war ", b" war x", 1),
        "damaged": sound[:-9],
        "lost history": sound.replace(game.append_id, b"0" * 12),
        "garbage": b"?",
    }
    if fault in faulty:
        store.redis.set(key, faulty[fault])
    assert Store(Settings(store.url)).log.load(ID) == right
    assert (mended := store.redis.get(key)).startswith(b"0-3 %s " % append)
    assert store.log.streams.from_snapshot(mended) == right.table


def test_few_moves_write_a_snapshot_and_no_load_reads_far(store, monkeypatch):
    game, kept, other = create(store), set(), Store(Settings(store.url))
    monkeypatch.delattr(type(store.log.entries), "read")
    while game.table.seq < 4 * SNAPSHOT_EVERY:
        game = commands.act(store.log, game, move_once)
        kept.add(store.redis.get(keys.game(ID, "snapshot")))
        other.log.streams.recent.clear()
        assert other.log.load(ID) == game
    assert len(kept) == 5


def test_a_table_in_memory_is_dropped_with_the_history_that_it_came_from(store):
    game, stream = create(store), keys.game(ID, "events")
    before = store.redis.xrange(stream)
    flip(store, game, 0)
    store.redis.delete(stream)  # as when a replica that lagged takes over
    for entry, fields in before:
        store.redis.xadd(stream, fields, id=entry)
    flip(Store(Settings(store.url)), game, 1)
    assert store.log.load(ID).table.to_move == [0]


def test_an_event_of_a_newer_format_is_not_read(store):
    create(store)
    store.redis.xadd(keys.game(ID, "events"), {"format": 99, "packed": "?"}, id="0-3")
    with pytest.raises(Problem, match="format 99") as refusal:
        store.log.load(ID)
    assert status_of(refusal.value) == 503


def test_all_keys_of_a_script_share_a_tag(store, monkeypatch):
    used, run = [], store.scripts.run
    monkeypatch.setattr(store.scripts, "run", lambda *call: used.append(call[1]) or run(*call))
    store.log.delete(store.log.load(create(store, listed=True).id))
    assert len(used) == 3
    assert {key.split(":")[1] for names in used for key in names} == {"{7}"}


def test_deleting_leaves_nothing(store):
    store.log.delete(create(store, ("human", "open"), listed=True))
    store.log.delete(create(store, ("human", "random")))
    assert store.redis.keys("cardfold:*") == []


def test_a_lost_job_is_swept_up_once(store, monkeypatch):
    create(store, ("human", "random"))
    queue = store.jobs.queues["bots"]
    store.redis.delete(queue.key)
    for later in (2_000, 2_001, 10_000):
        monkeypatch.setattr("workers.sweeps.now", lambda later=later: now() + later)
        call_for_work(store, "bots")
        assert queue.count == 1
    play_turns(store, ID)
    assert store.log.load(ID).table.to_move == [0]
    assert store.indexes.oldest_due() is None


def test_a_game_that_always_fails_is_put_aside(store):
    create(store, ("human", "random"))
    moment = now() + 2_000
    for attempt, delay in enumerate(schedule.RETRY_MS, 1):
        assert schedule.claim(store.scripts, "bots", keys.TAGS, moment, 1) == [(attempt, ID)]
        assert schedule.claim(store.scripts, "bots", keys.TAGS, moment + delay - 1, 1) == []
        moment += delay
    assert store.indexes.until("due", moment - 60_000) == []


def test_an_append_wakes_those_who_wait(store):
    game, seen = create(store), []

    def read():
        seen.append(store.log.load(ID).table.seq)
        return seen[-1]

    arguments = (keys.game(ID, "events"), read, lambda seq: seq == 3, 600)
    waiter = Thread(target=store.notifier.wait, args=arguments, daemon=True)
    waiter.start()
    until(lambda: store.redis.pubsub_numsub(arguments[0])[0][1])
    flip(store, game, 0)
    until(lambda: not waiter.is_alive())
    assert seen[-1] == 3
    until(lambda: not store.redis.pubsub_numsub(arguments[0])[0][1])


def test_many_at_once_share_few_connections_and_each_gets_its_own_reply(redis_url):
    store = Store(Settings(redis_url, redis_connections=2))
    games = [create(store, game_id=f"{n:032x}") for n in range(40)]

    def read(game):
        return store.log.load(game.id), len(store.log.read(WAR, game.id, 0))

    assert at_once([partial(read, game) for game in games]) == [(game, 2) for game in games]


def test_one_bad_game_holds_up_no_other_in_its_job(store, monkeypatch, caplog):
    bad, good = (create(store, ("human", "random"), digit * 32).id for digit in "12")
    store.redis.xadd(keys.game(bad, "events"), {"format": 1, "event": "{"}, id="0-3")
    monkeypatch.setattr(jobs, "store", lambda: store)
    monkeypatch.setattr(jobs, "SHIFT_SECONDS", 0)
    store.redis.zadd(keys.key("0", "due"), {"0" * 32: 1})
    jobs.play_due_turns("bots")
    assert store.log.load(good).table.to_move == [0]
    assert caplog.messages == [f"Game {bad} is damaged: event 3 cannot be read."]
