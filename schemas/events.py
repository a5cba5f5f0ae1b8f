"""The events that every game has, and what a game's own have in common."""

from marshmallow import fields

from cardfold.games import GAMES
from cardfold.input.fields import AnyOf, Choice
from cardfold.input.players import KINDS
from schemas.base import Reply, flag, many, number, numbers, one_of, text


class Event(Reply):
    seq = number("The event's number: 1, 2, 3, … without gaps.")
    at = text("When it was stored (RFC 3339). A replay from a seed has no times.", False)


class MoveEvent(Event):
    timed_out = flag("Present when the clock ran out, and `random` made the move.", False)


class Seated(Reply):
    kind = Choice(KINDS, required=True)
    name = text("As it was typed.", allow_none=True)


class TableFacts(Reply):
    game = Choice(GAMES, required=True)
    players = many(Seated, "Who sits in each seat.")
    options = AnyOf("Options", required=True)
    seed = text("Secret until the game is over.", allow_none=True)
    deal = number("Which of the seed's games this is.")
    layout = AnyOf("Layout", required=True, allow_none=True)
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
    bot = text("One of the game's bots, or null when the human is back.", allow_none=True)


class GameFinished(Event):
    type = one_of("game_finished")
    result = AnyOf("Result", required=True)


OF_EVERY_GAME = (SeatTaken, SeatLeft, AutoplaySet, GameFinished)
