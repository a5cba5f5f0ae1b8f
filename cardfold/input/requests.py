"""Requests to set up, replay or simulate any game."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Generic, cast

from marshmallow import ValidationError, post_load
from typing_extensions import TypeVar

from cardfold.engine import Game, Json, limits, replace
from cardfold.engine.imagining import without_imagine
from cardfold.engine.shapes import Shape, fields_of
from cardfold.engine.specs import GameSpec, PlayerSpec, Record, SimulationSpec
from cardfold.engine.words import normalise
from cardfold.games import GAMES
from cardfold.input.base import Request, instance, read, within
from cardfold.input.derived import schema_of
from cardfold.input.fields import AnyOf, Boolean, Choice, Integer, Items, Seed, about, whole_number
from cardfold.input.moves import load_moves
from cardfold.input.players import BOTS, KINDS, Bot, Player, Players, lacking
from cardfold.lookup import find_game

SpecT = TypeVar("SpecT", bound=GameSpec)
RecordT = TypeVar("RecordT", bound=Record, default=Record)


class GameId(Choice):
    def _deserialize(self, value: object, *args: object, **kwargs: object) -> str:
        return game.id if (game := find_game(value)) else super()._deserialize(value)


class GameSetup(Request, Generic[SpecT]):
    spec: type[SpecT]  # what it is loaded as

    game = GameId(GAMES, required=True)
    players = Players(Player, KINDS)
    seed = Seed()
    options = AnyOf("OptionsRequest", load_default=dict)
    layout = AnyOf("Layout", load_default=None)

    @classmethod
    def read(cls, data: object) -> SpecT:
        """Raises InvalidInput."""
        spec: SpecT = read(instance(cls).load, data)
        return spec

    @post_load
    def fit_the_game(self, body: Json, **kwargs: object) -> SpecT:
        game, body["players"] = GAMES[body["game"]], tuple(body["players"])
        _check_players(game, body["players"])
        body["options"] = within("options", instance(schema_of(game.options)).load, body["options"])
        if body["layout"] is not None:
            if game.layout is None:
                raise ValidationError(f"{game.name} takes no layout.", "layout")
            body["layout"] = within("layout", instance(schema_of(game.layout)).load, body["layout"])
        game.check(game.set_up(spec := self.spec(**body), 0))
        return self.finish(game, spec)

    def finish(self, game: Game, spec: SpecT) -> SpecT:
        return spec


def _check_players(game: Game, players: Sequence[PlayerSpec]) -> None:
    if len(players) not in game.seats:
        seats = " to ".join(map(str, dict.fromkeys((game.seats[0], game.seats[-1]))))
        raise ValidationError(f"{game.name} takes {seats} players, not {len(players)}.", "players")
    for number, player in enumerate(players):
        if why := lacking(game, player.kind):
            raise ValidationError({"players": {number: {"kind": [why]}}})


class ReplayRequest(GameSetup[RecordT]):
    """A record, or as much of one as is needed."""

    spec = cast(type[RecordT], Record)

    deal = Integer(0, limits.LAST_DEAL, load_default=0)
    moves = Items(AnyOf("Move"), 0, limits.MOVES, load_default=None)
    result = AnyOf("Result", load_default=None)
    format = Integer(1, limits.FORMAT)
    rules = Integer(1, 2**31, metadata=about("The version of the rules. By default the newest."))

    def finish(self, game: Game, spec: RecordT) -> RecordT:
        if isinstance(spec.rules, int):
            within("rules", Integer(1, game.version).deserialize, spec.rules)
        if self.needs_cards(spec) and spec.seed is None and spec.layout is None:
            raise ValidationError("Needs a seed or a layout, to know the cards.", "seed")
        if spec.result is not None:
            spec = replace(spec, result=within("result", partial(_load_result, game), spec.result))
        if spec.moves is not None:
            spec = replace(spec, moves=within("moves", partial(load_moves, game), spec.moves))
        return spec

    def needs_cards(self, spec: RecordT) -> bool:
        return True


class LocalReplayRequest(ReplayRequest):
    """With any number of moves, as there is no server to spare."""

    moves = Items(AnyOf("Move"), 0, sys.maxsize, load_default=None)


def _load_result(game: Game, result: object) -> Json:
    """Only spelled as the rules would. Whether it is right shows when the game is played."""
    if not isinstance(result, dict):
        raise ValidationError("Must be an object, as in a record.")
    shapes = fields_of(game.result)
    read = {name: _spelled(value, shapes.get(name)) for name, value in result.items()}
    if isinstance(outcome := read.get("outcome"), str):
        read["outcome"] = normalise(outcome)
    return read


def _spelled(value: object, shape: Shape | None) -> object:
    if shape and shape.kind is list and isinstance(value, list) and len(value) <= 100:
        return [_spelled(item, shape.args[0]) for item in value]
    return whole_number(value) if shape and shape.kind is int else value


class AnalysisRequest(ReplayRequest):
    def finish(self, game: Game, spec: Record) -> Record:
        if why := why_not_analysable(game):
            raise ValidationError(why, "game")
        return super().finish(game, spec)


def why_not_analysable(game: Game) -> str | None:
    if game.choices and game.can_imagine:
        return None
    others = ", ".join(one.id for one in GAMES.values() if one.choices and one.can_imagine)
    if game.choices:
        return without_imagine(game, "its moves cannot be judged")
    return f"{game.name} has no choices to judge. These can be analysed: {others}."


class SimulationRequest(GameSetup[SimulationSpec]):
    spec = SimulationSpec

    players = Players(Bot, BOTS)
    games = Integer(1, limits.GAMES, required=True)
    first_deal = Integer(0, limits.LAST_DEAL, load_default=0)
    shuffle_seats = Boolean(load_default=False, metadata=about("Seat players anew for each deal."))

    def finish(self, game: Game, spec: SimulationSpec) -> SimulationSpec:
        if spec.deals[-1] > limits.LAST_DEAL:
            raise ValidationError(f"The last deal must be at most {limits.LAST_DEAL:,}.", "games")
        return spec
