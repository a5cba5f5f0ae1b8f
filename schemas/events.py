"""The events that every game has. A game's own are with its schemas."""

from marshmallow import fields

from schemas.base import Reply, flag, many, number, numbers, one_of, text
from schemas.fields import AnyOf
from schemas.games import GAMES, any_layout, any_options, any_result
from schemas.games.game import Event
from schemas.players import BOTS, KINDS


class Seated(Reply):
    kind = one_of(*KINDS)
    name = text("As it was typed.", allow_none=True)


class TableFacts(Reply):
    game = one_of(*GAMES)
    players = many(Seated, "Who sits in each seat.")
    options = any_options(required=True)
    seed = text("Secret until the game is over.", allow_none=True)
    deal = number("Which of the seed's games this is.")
    layout = any_layout(required=True, allow_none=True)
    commitment = text("The SHA-256 of a seed that the server drew and dealt.", allow_none=True)
    move_seconds = number("A human's time for a move.", allow_none=True)
    listed = flag("Whether the lobby shows its open seats.")
    allow_autoplay = flag("Whether bots may stand in for humans.")
    opening_moves = numbers("For each seat, the moves that are made in its name at the deal.")


class GameCreated(Event, TableFacts):
    type = one_of("game_created")
    rules = number("The version of the rules.")


class SeatTaken(Event):
    type = one_of("seat_taken")
    seat = number("The seat that was open.")
    player = fields.Nested(Seated, required=True)


class SeatLeft(Event):
    type = one_of("seat_left")
    seat = number("The seat that is open again.")


class AutoplaySet(Event):
    type = one_of("autoplay_set")
    seat = number("The human's seat.")
    bot = text(f"One of {', '.join(BOTS)}, or null when the human is back.", allow_none=True)


class GameFinished(Event):
    type = one_of("game_finished")
    result = any_result(required=True)


def any_event() -> AnyOf:
    of_games = (event for game in GAMES.values() for event in game.events)
    seating = (GameCreated, SeatTaken, SeatLeft, AutoplaySet)
    return AnyOf("Event", dict.fromkeys([*seating, *of_games, GameFinished]))
