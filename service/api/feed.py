"""The feed of finished games, for the operator's own views of them."""

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple

import msgspec
from flask import Response

from cardfold.engine import Json, invalid
from cardfold.engine.errors import Problem
from cardfold.engine.values import encode
from cardfold.engine.views import Viewer, show_event, timestamp
from cardfold.input.moves import let_others_run
from schemas.feed import FeedPage
from schemas.problems import report_of
from schemas.queries import FeedQuery
from service.api.call import Call
from service.api.callers import require_operator_key
from service.api.records import entry_to_encode
from service.api.routing import Route, reply
from service.games.aggregate import decoded, game_of
from service.storage import Store
from service.store.cursor import Cursor
from service.store.damage import MISSHAPEN, damaged
from service.store.feed import CHANNELS, Entry

MOST_EVENTS = 150_000  # behind one page, which then ends early
EVENTS_BETWEEN_PAUSES = 1_000
OPEN_CARDS = Viewer(open_cards=True)


class Page(NamedTuple):
    games: list[msgspec.Raw]
    next: Cursor
    more: bool


@Route("GET /v1/feed", FeedPage, needs="operator key", refusals=(403, 409))
def read_feed(call: Call[FeedQuery]) -> Response:
    """Every finished game, once. Keep `next`, and go on from it at any time."""
    require_operator_key(call)
    store, query = call.store, call.query()

    def page_after(cursor: Cursor) -> Page:
        while True:
            page = _page(store, cursor, query.limit, query.events)
            if page.games or not page.more:
                return page
            cursor = page.next

    page = page_after(_cursor(store, query.after))
    if query.wait and not page.games:
        with closing(store.notifier.changes(CHANNELS, query.wait)) as changes:
            for _ in changes:
                if (page := page_after(page.next)).games:
                    break
    return reply({"games": page.games, "next": str(page.next), "more": page.more})


def _cursor(store: Store, after: str | None) -> Cursor:
    try:
        return store.feed.start() if after is None else Cursor.read(after)
    except ValueError:
        raise invalid({"after": ["Must be a page's `next`. Leave it out to start."]}) from None


def _page(store: Store, cursor: Cursor, limit: int, with_events: bool) -> Page:
    entries = store.feed.after(cursor, limit + 1)
    logs = store.log.entries.whole_logs([entry.id for entry in entries[:limit]])
    games, passed, events, pause_at = [], 0, 0, EVENTS_BETWEEN_PAUSES
    for entry, log in zip(entries, logs, strict=False):
        if shown := _show(entry, log, with_events):
            games.append(msgspec.Raw(encode(shown)))
        cursor, passed = cursor.moved(entry.id[0], entry.place), passed + 1
        events += 0 if isinstance(log, Problem) else len(log)
        if events > MOST_EVENTS:
            break
        if events > pause_at:
            let_others_run()
            pause_at = events + EVENTS_BETWEEN_PAUSES
    return Page(games, cursor, passed < len(entries))


def _show(entry: Entry, log: list[bytes] | Problem, with_events: bool) -> Json | None:
    """None for a game that is gone. One that cannot be read comes with its problem."""
    head = {"id": entry.id, "finished_at": timestamp(entry.ended_at)}
    try:
        if isinstance(log, Problem):
            raise log
        return head | _contents(entry.id, log, with_events)
    except Problem as problem:
        if problem.code == "not_found":  # deleted meanwhile
            return None
        names = ["record", "players", "contest", "stand_in_moves", *["events"] * with_events]
        lacking = dict.fromkeys(names)
        return head | lacking | {"problem": report_of(problem)}


def _contents(game_id: str, log: Sequence[bytes], with_events: bool) -> Json:
    with suppress(*MISSHAPEN):
        game = game_of(log[0])
        events = decoded(game, game_id, log)  # lazily, as a sound record needs none of them
        try:
            contents = entry_to_encode(game, log)
        except MISSHAPEN:
            list(events)  # which names an event that cannot be read
            raise
        if with_events:
            contents["events"] = [show_event(*pair, OPEN_CARDS) for pair in enumerate(events, 1)]
        return contents
    raise damaged("game", game_id, "its events do not fit together")
