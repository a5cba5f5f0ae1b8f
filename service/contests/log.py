"""Contests' streams, with the table that a worker keeps beside each."""

from collections.abc import Sequence

import msgspec

from cardfold.engine import Json
from service import keys
from service.contests.contest import AnyEvent, Contest, Entered, Finished, Founded, evolve
from service.games import by_player
from service.games.log import contest_news
from service.store import listing
from service.store.aggregates import Log
from service.store.batcher import Command
from service.store.streams import Stored
from service.store.topics import wake

UNFINISHED, RUNNING, LISTED = (f"contests:{name}" for name in ("unfinished", "running", "listed"))
ENDED = "ended"  # the news for an entrant who waits for a turn


class ContestLog(Log[Contest, AnyEvent]):
    noun, state_type, any_event, notes = "contest", Contest, AnyEvent, ("table",)

    def evolve(self, state: Contest | None, event: AnyEvent) -> Contest:
        return evolve(state, event)

    def indexing(
        self, its_id: str, events: Sequence[AnyEvent], state: Contest, is_whole: bool
    ) -> list[Command]:
        tag, writes = its_id[0], list[Command]()
        for event in events:
            match event:
                case Founded():
                    writes.append(("ZADD", keys.key(tag, UNFINISHED), 0, its_id))
                    if state.terms.listed:
                        writes.append(("ZADD", keys.key(tag, LISTED), 0, _place(its_id, state)))
                case Entered(player):
                    writes.append(("SADD", by_player.key(tag, player, "contests"), its_id))
                case Finished():
                    writes += _ending(its_id, state)
        if state.status == "running" and is_whole:
            writes += (("ZADD", keys.key(tag, RUNNING), 0, its_id), contest_news(its_id, tag))
        return writes

    def running(self) -> list[str]:
        return listing.from_each_tag(self.shards, "ZRANGE", RUNNING, 0, -1)

    def of_player(self, player: str) -> list[str]:
        commands = (("SUNION", by_player.key(tag, player, "contests")) for tag in keys.TAGS)
        return [one.decode() for reply in self.shards.gather(commands) for one in reply]

    def noting(self, its_id: str, rows: Sequence[Json]) -> Command:
        """The write that keeps its table: a row for each entrant, in the order of their coming."""
        return "SET", self.streams.key(its_id, "table"), msgspec.json.encode(rows)

    def delete(self, its_id: str, contest: Contest) -> None:
        tag = its_id[0]
        players = filter(None, (entrant.player for entrant in contest.entrants))
        writes = [
            ("ZREM", keys.key(tag, LISTED), _place(its_id, contest)),
            *(("SREM", by_player.key(tag, player, "contests"), its_id) for player in players),
            *_ending(its_id, contest),
        ]
        self.streams.delete(its_id, writes)


def rows_of(stored: Stored[Contest]) -> list[Json]:
    return msgspec.json.decode(stored.notes[0] or b"[]", type=list[Json])


def _place(its_id: str, contest: Contest) -> str:
    return listing.place(contest.founded.at or 0, its_id)


def _ending(its_id: str, contest: Contest) -> list[Command]:
    players = filter(None, (entrant.player for entrant in contest.entrants))
    told = [wake(by_player.TURNS, its_id[0], player, ENDED) for player in players]
    return [*(("ZREM", keys.key(its_id[0], name), its_id) for name in (UNFINISHED, RUNNING)), *told]
