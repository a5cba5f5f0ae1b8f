"""Each player's games, turns and totals. A game's append keeps the part in its own tag."""

from collections.abc import Iterator, Sequence

from cardfold.engine import Event, Json
from cardfold.engine.events import SEATING_EVENTS, SeatLeft
from cardfold.engine.table import Table
from service import keys
from service.store import listing
from service.store.batcher import Command
from service.store.shards import Shards
from service.store.topics import wake

TURNS = "turns"  # the wake-ups: a player's id, and that of a game in which they owe a move
ALL, STATUSES = "all", ("finished", "playing", "waiting")  # the prefixes of a list, in their order
PARTS = ("games", "turns", "totals", "contests")


def key(tag: str, player: str, part: str) -> str:
    return keys.key(tag, f"of:{player}:{part}")


def indexing(game_id: str, events: Sequence[Event], table: Table) -> Iterator[Command]:
    for event in events:
        if isinstance(event, SeatLeft) and event.player:
            yield _unlisting(game_id, table, event.player)
    if not (players := _players(table)):
        return
    if table.finished or any(isinstance(event, SEATING_EVENTS) for event in events):
        at = listing.place(table.created_at, game_id)
        for player in players:
            yield _unlisting(game_id, table, player)
            yield (
                "ZADD",
                key(game_id[0], player, "games"),
                0,
                f"{ALL} {at}",
                0,
                f"{table.status} {at}",
            )
    yield from _turns(game_id, table)
    yield from _totals(game_id, table, 1)


def removing(game_id: str, table: Table) -> Iterator[Command]:
    for player in _players(table):
        yield _unlisting(game_id, table, player)
        yield "SREM", key(game_id[0], player, "turns"), game_id
    yield from _totals(game_id, table, -1)


def _players(table: Table) -> set[str]:
    return set(filter(None, (table.created.owner, *table.players)))


def _unlisting(game_id: str, table: Table, player: str) -> Command:
    entries = (f"{one} {listing.place(table.created_at, game_id)}" for one in (ALL, *STATUSES))
    return "ZREM", key(game_id[0], player, "games"), *entries


def _turns(game_id: str, table: Table) -> Iterator[Command]:
    for seat, one in enumerate(table.seats):
        if not one.player:
            continue
        turns = key(game_id[0], one.player, "turns")
        if seat in table.to_move and not one.bot:
            yield from (("SADD", turns, game_id), wake(TURNS, game_id[0], one.player, game_id))
        else:
            yield "SREM", turns, game_id


def _totals(game_id: str, table: Table, sign: int) -> Iterator[Command]:
    for seat, player in enumerate(table.players):
        if player and table.result:
            has_won = seat in table.result["winners"] and seat not in table.forfeits
            for name in ("games", "wins")[: 1 + has_won]:
                yield "HINCRBY", key(game_id[0], player, "totals"), f"{table.game.id} {name}", sign


class ByPlayer:
    def __init__(self, shards: Shards) -> None:
        self.shards = shards

    def page(
        self, player: str, status: str | None, after: str | None, limit: int
    ) -> tuple[list[str], str | None]:
        return listing.page(self.shards, f"of:{player}:games", after, limit, f"{status or ALL} ")

    def unfinished(self, player: str) -> int:
        return listing.count(self.shards, f"of:{player}:games", f"[{STATUSES[1]}")

    def turns(self, player: str) -> list[str]:
        sets = [key(tag, player, "turns") for tag in keys.TAGS]
        groups = [[one] for one in sets] if self.shards.is_cluster else [sets]
        replies = self.shards.gather_available(("SUNION", *group) for group in groups)
        return [game_id.decode() for reply in replies for game_id in reply]

    def totals(self, player: str) -> Json:
        counts = listing.summed(self.shards, f"of:{player}:totals")
        games = sorted({name.split()[0] for name in +counts})
        return {g: {"games": counts[f"{g} games"], "wins": counts[f"{g} wins"]} for g in games}

    def forget(self, player: str, game_id: str) -> None:
        """A turn in a game that was deleted when it could not be read."""
        self.shards.send(("SREM", key(game_id[0], player, "turns"), game_id))

    def remove(self, player: str) -> None:
        self.shards.gather(("UNLINK", key(t, player, part)) for t in keys.TAGS for part in PARTS)
