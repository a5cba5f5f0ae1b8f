"""What clients get back about simulations, and what analyses share with them."""

from typing import Any

from marshmallow import Schema, fields

from cardfold.engine import Game
from cardfold.games import GAMES
from cardfold.input.fields import AnyOf, Choice, about
from schemas.base import Reply, flag, many, number, one_of, real, text
from schemas.events import Seated

Fields = dict[str, fields.Field[Any]]


class Run(Reply):
    id = text("Its id.")
    status = one_of("queued", "running", "finished", "cancelled", "failed")
    error = text("Why it failed.", allow_none=True)
    created_at = text("RFC 3339.")


class Bar(Reply):
    low = number("The lowest value counted.", data_key="from")
    to = number("The highest value counted.")
    count = number("How many games.")


class Distribution(Reply):
    """All but `total` and `histogram` is null until a game has been played."""

    total = number("The sum over the games.")
    mean = real("The mean.", allow_none=True)
    sd = real("The standard deviation of the sample.", allow_none=True)
    min = number("The lowest.", allow_none=True)
    median = number("By nearest rank: exact up to 4,096, within 1% beyond.", allow_none=True)
    p90 = number("As the median.", allow_none=True)
    p99 = number("As the median.", allow_none=True)
    max = number("The highest.", allow_none=True)
    histogram = many(Bar, "Adjoining ranges, from low to high.")


def figures(game: Game, per_seat: bool) -> Fields:
    """A game's own distributions. They appear with the first games done."""
    own = (figure for figure in game.figures if figure.summarised and figure.per_seat == per_seat)
    return {figure.name: fields.Nested(Distribution) for figure in own}


class Standing(Reply):
    kind = text("The player's bot. For a seat, null if different bots sit there.", allow_none=True)
    wins = number("The games with this player among the winners.")
    win_rate = real("The share of games won, with a shared win split.", allow_none=True)
    ci95 = many(fields.Float(), "Wilson's 95% interval for it.")
    mean_payoff = fields.Float(metadata=about("Only in a game that has payoffs of its own."))
    payoff_ci95 = fields.List(fields.Float(), metadata=about("The 95% interval for that."))


class Example(Reply):
    """A body for `POST /v1/games`."""

    game = Choice(GAMES, required=True)
    players = many(fields.String(), "The bots, in the order of their seats.")
    seed = text("The simulation's seed.")
    deal = number("The lowest deal of this kind.")
    options = AnyOf("Options", required=True)
    layout = AnyOf("Layout")


def summary_fields(standing: type[Schema], example: type[Schema]) -> Fields:
    kinds = about("`shortest` and `longest` of the games won, and one of each other outcome.")
    return {
        "outcomes": fields.Dict(values=fields.Integer(), required=True),
        "players": many(standing, "In the request's order."),
        "seats": many(standing, "By seat."),
        "rounds": fields.Nested(Distribution, required=True),
        "rounds_by_outcome": fields.Dict(values=fields.Nested(Distribution), required=True),
        "examples": fields.Dict(values=fields.Nested(example), required=True, metadata=kinds),
    }


class Simulation(Run):
    game = Choice(GAMES, required=True)
    players = many(Seated, "The bots.")
    seed = text("The seed.")
    options = AnyOf("Options", required=True)
    layout = AnyOf("Layout", required=True, allow_none=True)
    shuffle_seats = flag("Whether players are seated anew for each deal.")
    first_deal = number("The first deal played.")
    games = number("How many deals are to be played.")
    games_done = number("How many the summary covers.")
    summary = AnyOf("Summary", required=True)


class CreatedSimulation(Simulation):
    owner_token = text("Cancels or deletes the simulation. Shown only here.")
