"""What a request is, once it has been read and checked. As JSON, each is the API's body."""

import re
from collections.abc import Mapping
from typing import Self

from msgspec import UNSET, UnsetType

from cardfold.engine.events import SEARCH
from cardfold.engine.values import Json, Value, replace


class PlayerSpec(Value):
    kind: str  # `human`, `open` or a bot
    name: str | None = None


def split_effort(kind: str) -> tuple[str, str]:
    """`search:100` is the bot `search`, with that many playouts. Other kinds have no effort."""
    found = re.fullmatch(r"\s*search:\s*([^a-z_\s].*|)", kind, re.IGNORECASE)
    return (SEARCH, found[1] or "0") if found else (kind, "")


class GameSpec(Value, kw_only=True):
    """A game and its table. The options and the layout are as the game's own types read them."""

    game: str
    players: tuple[PlayerSpec, ...]
    seed: str | None = None
    options: Json = {}  # noqa: RUF012 (msgspec copies it)
    layout: Json | None = None
    rules: int | UnsetType = UNSET  # the version, by default the newest

    @property
    def kinds(self) -> list[str]:
        return [player.kind for player in self.players]

    def with_kinds(self, kinds: Mapping[int, str]) -> Self:
        """With users' own bots in some places. No request can name one."""
        players = (replace(p, kind=kinds.get(n, p.kind)) for n, p in enumerate(self.players))
        return replace(self, players=tuple(players))


class Record(GameSpec, kw_only=True):
    """One deal, and as much of its play as is given."""

    deal: int = 0
    moves: tuple[Json, ...] | None = None
    result: Json | None = None
    format: int | UnsetType = UNSET


class SimulationSpec(GameSpec, kw_only=True):
    """Consecutive deals of one seed."""

    games: int
    first_deal: int = 0
    shuffle_seats: bool = False

    @property
    def deals(self) -> range:
        return range(self.first_deal, self.first_deal + self.games)
