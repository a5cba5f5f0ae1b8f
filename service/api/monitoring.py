"""For the operator: health and metrics."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from flask import Response
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from redis import RedisError

from cardfold.addresses import is_loopback
from schemas.replies import Health
from service import keys
from service.api.call import Call
from service.api.callers import require_operator_key
from service.api.observer import BUCKETS
from service.api.proxies import is_proxied
from service.api.routing import Route, reply
from service.clock import now
from service.runs.kinds import KINDS
from service.storage import Store

COUNTERS = {  # with the tags that hold each
    "moves": (keys.TAGS, "Moves stored, by humans and bots."),
    "conflicts": (keys.TAGS, "Appends that were decided again because the stream had moved."),
    **{kind.metric[0]: ([kind.tag], kind.metric[1]) for kind in KINDS},
}


@Route("GET /health", Health)
def get_health(call: Call) -> Response:
    """200 only when the store answers, and takes writes: of a cluster, any one shard."""
    vitals, workers = call.store.vitals, None
    down = [shard for shard, is_up in vitals.shards_up().items() if not is_up]
    with suppress(RedisError):  # their count is on one shard
        workers = vitals.workers()
    status = "degraded" if down else "storage_full" if vitals.nearly_full() else "ok"
    durable = vitals.durable()
    return reply({"status": status, "durable": durable, "workers": workers, "shards_down": down})


@Route("GET /metrics", needs="operator key", refusals=(403,), other_media="text/plain")
def get_metrics(call: Call) -> Response:
    """Prometheus metrics of the whole service. A server on loopback alone asks for no key."""
    if not _is_private(call):
        require_operator_key(call)
    call.context.observer.flush()
    text = generate_latest(ServiceMetrics(call.store))
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")


def _is_private(call: Call) -> bool:
    """gunicorn's SERVER_NAME is the address that it listens on, whatever the client says."""
    environ = call.request.environ
    is_local = is_loopback(environ["SERVER_NAME"]) and is_loopback(environ["REMOTE_ADDR"])
    return is_local and not (call.settings.trusted_proxies or is_proxied(environ))


class ServiceMetrics(Collector):
    """What a shard's outage hides is left out. A sum that fell would count as a restart."""

    def __init__(self, store: Store) -> None:
        self.store, self.vitals = store, store.vitals

    def collect(self) -> Iterator[Metric]:
        shards = self.vitals.shards_up()
        yield _gauge("cardfold_shard_up", "Whether a shard takes writes.", "shard", shards)
        for name, (tags, about) in COUNTERS.items():
            with suppress(RedisError):
                yield CounterMetricFamily(f"cardfold_{name}", about, self.vitals.counts(tags)[name])
        with suppress(RedisError):
            counts = self.vitals.counts([keys.SERVICE])
            yield from (_requests(counts), _durations(counts))
            yield _gauge("cardfold_workers", "Live workers.", "queue", self.vitals.workers())
        with suppress(RedisError):
            depths = self.store.jobs.depths()
            yield _gauge("cardfold_queue_depth", "Jobs that wait.", "queue", depths)
        due_at = self.store.indexes.oldest_due()
        age = 0 if due_at is None else max(0, now() - due_at) / 1000
        about = "How long the oldest turn of a bot or a clock has been due."
        yield GaugeMetricFamily("cardfold_oldest_due_turn_seconds", about, age)


def _requests(counts: Counter[str]) -> Metric:
    labels = ["method", "route", "status"]
    metric = CounterMetricFamily("cardfold_requests", "Requests answered.", labels=labels)
    for name, count in sorted(counts.items()):
        if name.startswith("request "):
            metric.add_metric(name.split()[1:], count)
    return metric


def _durations(counts: Counter[str]) -> Metric:
    totals = accumulate(counts[f"bucket {bound}"] for bound in BUCKETS)
    return HistogramMetricFamily(
        "cardfold_request_seconds",
        "Time to answer, of the requests that do not ask to wait.",
        buckets=[(str(b).replace("inf", "+Inf"), n) for b, n in zip(BUCKETS, totals, strict=True)],
        sum_value=counts["microseconds"] / 1e6,
    )


def _gauge(name: str, about: str, label: str, values: Mapping[str, int]) -> Metric:
    metric = GaugeMetricFamily(name, about, labels=[label])
    for labelled, value in values.items():
        metric.add_metric([labelled], int(value))
    return metric
