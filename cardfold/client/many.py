"""Many games at once, over `/v1/views`."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random

from cardfold.client.games import Choose, RemoteSeat, Watcher, decision, ends_wait
from cardfold.client.refusals import refusal_from
from cardfold.client.service import LONGEST_WAIT, Service, waits
from cardfold.engine import Json

BATCH = 200  # the most games in a request
ROUND_SECONDS = 0.5  # with several batches, each is asked about this often
MOVES_AT_ONCE = 8


def views(
    service: Service, watchers: Sequence[Watcher], afters: Sequence[int | None], wait: float
) -> list[Json]:
    asked = [
        {"id": watcher._id, "token": watcher._token, "after": after}
        for watcher, after in zip(watchers, afters, strict=True)
    ]
    batches = [asked[first : first + BATCH] for first in range(0, len(asked), BATCH)]
    results: list[Json] = []
    for seconds in waits(wait):
        # A wait hears only of its own batch, so with several, only the last waits, and briefly.
        last_wait = seconds if len(batches) == 1 else min(seconds, ROUND_SECONDS)
        results, has_news = [], not batches
        for batch in batches:
            held = last_wait if batch is batches[-1] and not has_news else 0
            results += service.post("/views", {"games": batch}, wait=held)["results"]
            has_news = has_news or any(map(_is_news, results, afters))
        if has_news:
            break
    return results


def _is_news(result: Json, after: int | None) -> bool:
    return bool(result["problem"] or (result["view"] and ends_wait(result["view"], after)))


def play(service: Service, seats: Sequence[RemoteSeat], choose: Choose, rng: Random) -> list[Json]:
    """The bot thinks in this thread, while its moves are on their way in others."""
    latest: dict[int, Json | None] = dict.fromkeys(range(len(seats)))  # of the unfinished
    results: dict[int, Json] = {}
    with ThreadPoolExecutor(MOVES_AT_ONCE) as senders:
        while latest:
            due = {n: view for n, view in latest.items() if view and view["legal_moves"]}
            sent = {n: senders.submit(seats[n]._try, decision(choose, due[n], rng)) for n in due}
            latest |= {n: reply.result() for n, reply in sent.items()}
            latest |= _news(service, seats, latest)
            results |= {n: view["result"] for n, view in latest.items() if view and view["result"]}
            latest = {n: view for n, view in latest.items() if n not in results}
    return [results[n] for n in range(len(seats))]


def _news(
    service: Service, seats: Sequence[RemoteSeat], latest: dict[int, Json | None]
) -> dict[int, Json | None]:
    """The views that have changed. It waits for one only if there is nothing else to do."""
    is_idle = all(view and not ends_wait(view, None) for view in latest.values())
    afters = [view["seq"] if view else None for view in latest.values()]
    found = views(service, [seats[n] for n in latest], afters, LONGEST_WAIT if is_idle else 0)
    for result in found:
        if result["problem"]:
            raise refusal_from(result["problem"])
    news = {n: result["view"] for n, result in zip(latest, found, strict=True) if result["view"]}
    # A restored store may be behind what we have seen, so after a silence we look afresh.
    return dict.fromkeys(latest) if is_idle and not news else news
