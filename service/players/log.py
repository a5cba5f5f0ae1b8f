"""Players' streams."""

from collections.abc import Sequence

from service import keys
from service.games.by_player import TURNS
from service.players.player import AnyEvent, Player, evolve
from service.store import listing
from service.store.aggregates import Log
from service.store.batcher import Command
from service.store.topics import wake


class PlayerLog(Log[Player, AnyEvent]):
    noun, state_type, any_event = "player", Player, AnyEvent

    def evolve(self, state: Player | None, event: AnyEvent) -> Player:
        return evolve(state, event)

    def indexing(
        self, its_id: str, events: Sequence[AnyEvent], state: Player, is_whole: bool
    ) -> list[Command]:
        """Whoever waits with an earlier key is woken, to be refused."""
        return [("ZADD", keys.key(its_id[0], "players"), 0, its_id), wake(TURNS, its_id[0], its_id)]

    def count(self) -> int:
        return listing.count(self.shards, "players")

    def delete(self, player_id: str) -> None:
        tag = player_id[0]
        unlisted = [("ZREM", keys.key(tag, name), player_id) for name in ("players", "present")]
        self.streams.delete(player_id, [*unlisted, wake(TURNS, tag, player_id)])
