"""The bodies that clients send."""

from collections.abc import Collection
from typing import Any

from marshmallow import ValidationError, fields, post_load, pre_load

from schemas import limits
from schemas.base import Request, instance, within
from schemas.fields import (
    Boolean,
    Choice,
    Integer,
    Items,
    Name,
    Seed,
    Text,
    about,
    fold,
    refuse_ambiguous,
    whole_number,
)
from schemas.games import GAMES, GameId, any_layout, any_move, any_options, any_result
from schemas.games.game import MOST_SEATS, Game, Json
from schemas.pause import let_others_run
from schemas.players import BOTS, HUMAN, KINDS, OPEN


class Player(Request):
    kind = Choice(KINDS, load_default=HUMAN)
    name = Name()

    @pre_load
    def a_bare_kind(self, data: Any, **kwargs: Any) -> Any:
        return {"kind": data} if isinstance(data, str) else data


class Bot(Player):
    kind = Choice(BOTS, required=True)

    @pre_load
    def a_bot_and_no_human(self, data: Any, **kwargs: Any) -> Any:
        kind = data.get("kind") if isinstance(data, dict) else data
        if isinstance(kind, str) and fold(kind) in (HUMAN, OPEN):
            raise ValidationError(f"A simulation has no {fold(kind)} seats. Use {', '.join(BOTS)}.")
        return data


class Players(Items):
    """A list of players, or how many there are of one kind."""

    def __init__(self, player: type[Player], kinds: Collection[str]) -> None:
        super().__init__(fields.Nested(player), 1, MOST_SEATS, required=True)
        self.player, self.kinds = player, list(kinds)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> list[Any]:
        refuse_ambiguous(value)
        if whole_number(value) is not None:
            value = self.kinds[:1] * Integer(1, MOST_SEATS).deserialize(value)
        elif not isinstance(value, list):
            raise ValidationError(f"Must be a number, or a list of {', '.join(self.kinds)}.")
        return super()._deserialize(value, *args, **kwargs)


class GameSetup(Request):
    game = GameId(GAMES, required=True)
    players = Players(Player, KINDS)
    seed = Seed()
    options = any_options(load_default=dict)
    layout = any_layout(load_default=None)

    @post_load
    def fit_the_game(self, body: Json, **kwargs: Any) -> Json:
        game, seats = GAMES[body["game"]], len(body["players"])
        if seats not in game.seats:
            message = f"{game.name} takes {game.seats[0]} to {game.seats[-1]} players, not {seats}."
            raise ValidationError(message, "players")
        body["options"] = within("options", instance(game.options).load, body["options"])
        if body["layout"] is not None:
            body["layout"] = within("layout", instance(game.layout).load, body["layout"])
            if (hands := len(body["layout"]["hands"])) != seats:
                message = f"Needs a hand for each of the {seats} players, but has {hands}."
                raise ValidationError({"layout": {"hands": [message]}})
        game.check(seats, body["options"], body["layout"])
        return self.finish(game, body)

    def finish(self, game: Game, body: Json) -> Json:
        return body


class ReplayRequest(GameSetup):
    """A record, or as much of one as is needed."""

    deal = Integer(0, limits.LAST_DEAL, load_default=0)
    moves = Items(any_move(), 0, limits.MOVES, load_default=None)
    result = any_result(load_default=None)
    format = Integer(1, limits.FORMAT)
    rules = Integer(1, limits.RULES_VERSION)

    def finish(self, game: Game, body: Json) -> Json:
        if self.needs_cards(body) and body["seed"] is None and body["layout"] is None:
            raise ValidationError("Needs a seed or a layout, to know the cards.", "seed")
        if body["result"] is not None:
            body["result"] = within("result", _read_result, body["result"])
        if body["moves"] is not None:
            body["moves"] = within("moves", lambda moves: _read_moves(game, moves), body["moves"])
        return body

    def needs_cards(self, body: Json) -> bool:
        return True


def _read_result(result: object) -> Json:
    """Only spelled as the rules would. Whether it is right shows when the game is played."""
    if not isinstance(result, dict):
        raise ValidationError("Must be an object, as in a record.")
    return {name: _spelled(value, 2) for name, value in result.items() if value is not None}


def _spelled(value: object, depth: int) -> object:
    if isinstance(value, list) and depth and len(value) <= 12:
        return [_spelled(item, depth - 1) for item in value]
    number = whole_number(value)
    return fold(value) if isinstance(value, str) and number is None else number


def _read_moves(game: Game, moves: list[Any]) -> list[Json]:
    read: list[Json] = []
    faults: dict[int, Any] = {}
    for index, move in enumerate(moves):
        if index % 8 == 7:
            let_others_run()
        try:
            read.append(game.read_move(move))
            if "seat" not in read[-1]:
                raise ValidationError({"seat": ["A move in a list needs the seat that makes it."]})
        except ValidationError as error:
            faults[index] = error.messages
            if len(faults) == limits.ERRORS:
                break
    if faults:
        raise ValidationError(faults)
    return read


class GameRequest(ReplayRequest):
    move_seconds = Integer(
        1, limits.MOVE_SECONDS, load_default=None, metadata=about("A human's time for a move.")
    )
    listed = Boolean(load_default=False, metadata=about("Show its open seats in the lobby."))
    allow_autoplay = Boolean(load_default=True, metadata=about("Let bots stand in for humans."))

    def needs_cards(self, body: Json) -> bool:
        return bool(body["moves"])


class SimulationRequest(GameSetup):
    players = Players(Bot, BOTS)
    games = Integer(1, limits.GAMES, required=True)
    first_deal = Integer(0, limits.LAST_DEAL, load_default=0)
    shuffle_seats = Boolean(load_default=False, metadata=about("Seat players anew for each deal."))

    def finish(self, game: Game, body: Json) -> Json:
        if body["first_deal"] + body["games"] - 1 > limits.LAST_DEAL:
            raise ValidationError(f"The last deal must be at most {limits.LAST_DEAL:,}.", "games")
        return body


class DealChoice(Request):
    deal = Integer(0, limits.LAST_DEAL)


class JoinRequest(Request):
    name = Name()


class StartRequest(Request):
    bot = Choice(BOTS, load_default="random", metadata=about("The bot for the open seats."))


class AutoplayRequest(Request):
    bot = Choice(BOTS, load_default=None, metadata=about("Null takes the seat back."))
    seat = Integer(0, MOST_SEATS - 1, metadata=about("From the owner: the absent human's seat."))


class WatchedGame(Request):
    id = Text(256, required=True)
    token = Text(256, load_default=None)
    after = Integer(0, 2**53, load_default=None, metadata=about("Only a view with a higher `seq`."))


class ViewsRequest(Request):
    games = Items(fields.Nested(WatchedGame), 0, limits.VIEWS, required=True)


class EmptyRequest(Request):
    pass


LATER_DEFAULTS = {"allow_autoplay": True}


def as_first_released(body: Json) -> Json:
    """Without the defaults that later releases fill in, so that a retry is known across them."""
    return {name: v for name, v in body.items() if (name, v) not in LATER_DEFAULTS.items()}
