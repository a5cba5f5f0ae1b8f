"""A worker runs our jobs, and nothing else that is in its queue."""

import zlib
from types import SimpleNamespace

from redis import Redis
from rq import Callback, Queue
from rq.job import Job
from rq.serializers import JSONSerializer

from tests.servers import until, worker
from workers import chunks
from workers.jobs import OurJob

PLANTED = """
from pathlib import Path

Path("imported").touch()

def call(*_):
    pass
"""


def test_nothing_that_a_job_names_is_imported_or_called(tmp_path, redis_url, api):
    (tmp_path / "planted.py").write_text(PLANTED)
    queue = Queue("bots", Redis.from_url(redis_url, protocol=2), serializer=JSONSerializer)
    hooks = {"on_success": Callback("planted.call"), "on_failure": Callback("planted.call")}
    pickled = queue.enqueue("workers.jobs.play_due_turns")
    queue.connection.hset(pickled.key, "data", zlib.compress(b"cplanted\ncall\n."))
    queue.enqueue("planted.call")
    queue.enqueue("os.mkdir", "made")
    queue.enqueue("workers.jobs.store.cache_clear")
    queue.enqueue("workers.jobs.play_chunk", "simulations", **hooks)
    queue.enqueue("workers.jobs.play_due_turns", 7, **hooks)
    abandoned = queue.enqueue("workers.jobs.play_chunk", "simulations", **hooks)
    queue.remove(abandoned)
    queue.connection.zadd(queue.started_job_registry.key, {f"{abandoned.id}:execution": 1})
    with worker(tmp_path, redis_url, "bots", PYTHONPATH=tmp_path) as bots:
        until(
            lambda: not queue.count and not queue.connection.zcard(queue.started_job_registry.key)
        )
        assert api.create("war", ["random"] * 2, options={"max_rounds": 1}).play().view()["result"]
    assert bots.log.read_text().count("names no job of ours") == 3
    assert not (tmp_path / "imported").exists() and not (tmp_path / "made").exists()


def test_a_jobs_webhooks_are_dropped(redis_url):
    redis = Redis.from_url(redis_url, protocol=2)
    job = Queue("bots", redis, serializer=JSONSerializer).enqueue("workers.jobs.play_due_turns")
    redis.hset(job.key, "webhooks", '[{"url": "http://127.0.0.1:1", "job_status": "finished"}]')
    kept = [kind.fetch(job.id, redis, JSONSerializer).webhooks for kind in (Job, OurJob)]
    assert list(map(len, kept)) == [1, 0]


def test_no_client_pays_for_the_compiler(api, store, monkeypatch):
    clock, charged = SimpleNamespace(now=0), []
    clock.perf_counter = clock.monotonic = lambda: clock.now
    monkeypatch.setattr(chunks, "time", clock)
    monkeypatch.setattr(chunks, "warm_up", lambda game: setattr(clock, "now", 60))
    monkeypatch.setattr(store.usage, "charge", lambda *charge: charged.append(charge[-1]))
    api.post("/v1/simulations", {"game": "war", "players": 2, "games": 1})
    assert chunks.play_chunk(store) and (clock.now, charged) == (60, [0])
