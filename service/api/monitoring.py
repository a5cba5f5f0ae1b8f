"""For the operator: health and metrics."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from flask import Blueprint, Response
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from schemas.replies import Health
from service.api.call import Call
from service.api.observer import BUCKETS
from service.api.routing import Route, reply
from service.clock import now
from service.store import Store

monitoring = Blueprint("monitoring", __name__)

COUNTERS = {
    "moves": "Moves stored, by humans and bots.",
    "conflicts": "Appends that were decided again because the stream had moved.",
    "games_simulated": "Games counted in simulations.",
    "moves_analysed": "Moves judged in analyses.",
}


@Route(monitoring, "GET", "/health", Health)
def get_health(call: Call) -> Response:
    """200 only when the store answers, and takes writes."""
    vitals = call.store.vitals
    vitals.require_primary()
    status = "storage_full" if vitals.nearly_full() else "ok"
    return reply({"status": status, "durable": vitals.durable(), "workers": vitals.workers()})


@Route(monitoring, "GET", "/metrics", other_media="text/plain")
def get_metrics(call: Call) -> Response:
    """Prometheus metrics of the whole service, the same from any web process."""
    call.context.observer.flush()
    text = generate_latest(ServiceMetrics(call.store))
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")


class ServiceMetrics(Collector):
    def __init__(self, store: Store) -> None:
        self.store = store

    def collect(self) -> Iterator[Metric]:
        counts = self.store.vitals.counts()
        yield _requests(counts)
        yield _durations(counts)
        for name, about in COUNTERS.items():
            yield CounterMetricFamily(f"cardfold_{name}", about, counts[name])
        depths = self.store.jobs.depths().items()
        yield _by_queue("cardfold_queue_depth", "Jobs that wait.", depths)
        yield _by_queue("cardfold_workers", "Live workers.", self.store.vitals.workers().items())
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


def _by_queue(name: str, about: str, values: Iterable[tuple[str, int]]) -> Metric:
    metric = GaugeMetricFamily(name, about, labels=["queue"])
    for queue, value in values:
        metric.add_metric([queue], value)
    return metric
