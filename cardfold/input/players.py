"""Reading who is to play."""

from collections.abc import Collection, Iterator

from marshmallow import ValidationError, fields, post_load, pre_load

from cardfold.engine import Game, Json, invalid, limits
from cardfold.engine.events import HUMAN, OPEN, SEARCH
from cardfold.engine.imagining import without_imagine
from cardfold.engine.specs import PlayerSpec, split_effort
from cardfold.engine.words import normalise, quote
from cardfold.games import GAMES
from cardfold.input.base import Request
from cardfold.input.fields import (
    Choice,
    Integer,
    Items,
    Name,
    read_field,
    refuse_ambiguous,
    whole_number,
)


class Kinds(Collection[str]):
    """The bots of all games, as those are loaded, and with them perhaps humans and open seats."""

    def __init__(self, people: bool) -> None:
        self.people = people

    def __iter__(self) -> Iterator[str]:
        bots = dict.fromkeys(bot for game in GAMES.values() for bot in game.all_bots)
        return iter((HUMAN, *bots, OPEN) if self.people else bots)

    def __contains__(self, kind: object) -> bool:
        return any(kind == known for known in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


KINDS, BOTS = Kinds(people=True), Kinds(people=False)


class Kind(Choice):
    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        bot, effort = split_effort(value) if isinstance(value, str) else (value, "")
        if effort:
            return f"{bot}:{Integer(1, limits.PLAYOUTS).deserialize(effort)}"
        return super()._deserialize(value)


class Player(Request):
    kind = Kind(KINDS, load_default=HUMAN)
    name = Name()

    @pre_load
    def a_bare_kind(self, data: object, **kwargs: object) -> object:
        return {"kind": data} if isinstance(data, str) else data

    @post_load
    def as_spec(self, player: Json, **kwargs: object) -> PlayerSpec:
        return PlayerSpec(**player)


class Bot(Player):
    kind = Kind(BOTS, required=True)

    @pre_load
    def a_bot_and_no_human(self, data: object, **kwargs: object) -> object:
        kind = data.get("kind") if isinstance(data, dict) else data
        if isinstance(kind, str) and (kind := normalise(kind)) in (HUMAN, OPEN):
            raise ValidationError(f"A simulation has no {kind} seats. Use {', '.join(BOTS)}.")
        return data


class Players(Items[PlayerSpec]):
    """A list of players, or how many there are of one kind."""

    def __init__(self, player: type[Player], kinds: Kinds) -> None:
        super().__init__(fields.Nested(player), 1, limits.SEATS, required=True)
        self.player, self.kinds = player, kinds

    def _deserialize(
        self, value: object, *args: object, **kwargs: object
    ) -> list[PlayerSpec | None]:
        refuse_ambiguous(value)
        if whole_number(value) is not None:
            value = [next(iter(self.kinds))] * Integer(1, limits.SEATS).deserialize(value)
        elif not isinstance(value, list):
            raise ValidationError(f"Must be a number, or a list of {', '.join(self.kinds)}.")
        return super()._deserialize(value)


def lacking(game: Game, kind: str | None) -> str | None:
    """Why this game cannot seat a kind that some game can."""
    bot, effort = split_effort(kind or HUMAN)
    if bot == SEARCH and (effort or SEARCH not in game.bots) and not game.can_imagine:
        return without_imagine(game, f"it has no bot {quote(kind)}")
    if bot in (HUMAN, OPEN, *game.all_bots):
        return None
    return f"{game.name} has no bot {quote(kind)}. Its bots: {', '.join(game.all_bots)}."


def read_bot(game: Game, field: str, typed: object) -> str:
    """A built-in one, named by itself."""
    is_search = isinstance(typed, str) and split_effort(typed)[0] == SEARCH
    bot = read_field(field, Kind((SEARCH,) if is_search else game.all_bots), typed)
    if why := lacking(game, bot):
        raise invalid({field: [why]})
    return bot
