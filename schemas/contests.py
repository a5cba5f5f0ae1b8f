"""What clients send and get back about contests."""

from typing import Annotated

from marshmallow import fields

from cardfold.engine import Json, Value
from cardfold.engine.limits import SEATS
from cardfold.games import GAMES
from cardfold.input.fields import AnyOf, Boolean, Choice, Integer, Items, Text, about
from cardfold.input.players import BOTS
from cardfold.input.requests import GameId
from schemas import limits
from schemas.base import Reply, flag, many, number, numbers, one_of, real, text
from schemas.players import VisibleName
from schemas.queries import WaitQuery, seq


def _up_to(most: int, description: str) -> Integer:
    return Integer(1, most, metadata=about(description))


class ContestRequest(Value):
    name: Annotated[str, VisibleName()]
    game: Annotated[str, GameId(GAMES)]
    seats: Annotated[int, _up_to(SEATS, "At each table.")]
    options: Annotated[Json | None, AnyOf("OptionsRequest")] = None
    move_seconds: Annotated[int, _up_to(limits.MOVE_SECONDS, "Then the clock moves.")] = 10
    bank_seconds: Annotated[
        int | None, _up_to(100 * limits.MOVE_SECONDS, "For late moves. By default, for three.")
    ] = None
    games: Annotated[int | None, _up_to(limits.CONTEST_GAMES, "Without it, a ladder.")] = None
    at_once: Annotated[int, _up_to(limits.GAMES_AT_ONCE, "An entrant's games at a time.")] = 4
    house: Annotated[list[str] | None, Items(Choice(BOTS), 0, limits.HOUSE_BOTS)] = None
    listed: Annotated[bool, Boolean(metadata=about("Show it in `GET /v1/contests`."))] = False


class EntryRequest(Value):
    entry_code: Annotated[str, Text(256)] = ""
    name: Annotated[str | None, VisibleName()] = None
    at_once: Annotated[
        int | None,
        Integer(0, limits.GAMES_AT_ONCE, metadata=about("Fewer games at a time. 0 is a break.")),
    ] = None


class ContestQuery(WaitQuery):
    after: Annotated[int | None, seq(0, "With `wait`: until `games_done` is above this.")] = None


class ContestGamesQuery(Value):
    after: Annotated[int, seq(0, "A page's `next`, or a game's `place`.")] = 0
    limit: Annotated[int, Integer(1, limits.PAGE)] = 100


class ContestFacts(Reply):
    id = text("The contest's id.")
    name = text("As it was typed.")
    status = one_of("open", "running", "finished")
    closed = flag("Whether its owner has closed it. Games in progress still end.")
    game = text("The id of its game.")
    seats = number("At each table.")
    options = AnyOf("Options", required=True)
    move_seconds = number("The time for a move.")
    bank_seconds = number("Each seat's time for late moves, in each game.")
    games = number("After which it ends. Null for a ladder.", allow_none=True)
    at_once = number("The most games that an entrant is in at a time.")
    house = many(fields.String(), "The built-in bots that take part.")
    listed = flag("Whether `GET /v1/contests` shows it.")
    created_at = text("RFC 3339.")
    entrants = number("How many players have entered.")
    games_done = number("How many have been counted.")
    games_in_progress = number("How many are being played.")
    games_void = number("How many could not be finished, as their rules failed.")


class ContestRow(Reply):
    player = text("The player's id. Null for a house bot.", allow_none=True)
    name = text("Unique in this contest.")
    rating = real("400 points are ten times the strength. The lowest, until it has an interval.")
    ci95 = many(fields.Float(), "Its 95% interval, once it is rated.", allow_none=True)
    win_rate = real("With a shared win split, and a forfeit lost.", allow_none=True)
    mean_payoff = real("A forfeit gets the lowest.", allow_none=True)
    games = number("Its finished games.")
    faults = number("Its moves that the clock made.")
    forfeits = number("The games in which it used up its bank.")
    present = flag("Whether it can be seated now.")


class Contest(ContestFacts):
    table = many(ContestRow, "Best first.")


class CreatedContest(Contest):
    owner_token = text("Starts, closes or deletes the contest. Shown only here.")
    entry_code = text("For the entrants. Shown only here.")


class Contests(Reply):
    contests = many(ContestFacts, "The listed ones, newest first.")
    next = text("Pass it as `after` for the next page. Null on the last.", allow_none=True)


class Entry(Reply):
    contest = text("The contest's id.")
    player = text("The player's id.")
    name = text("In this contest: by default the player's.")


class ContestGame(Reply):
    id = text("The game's id.")
    place = number("Pass it as `after` for the games that have ended since.")
    players = many(fields.String(allow_none=True), "For each seat. Null for a house bot.")
    names = many(fields.String(), "For each seat, as in the table.")
    winners = numbers("The seats that won, and had not forfeited.")
    payoffs = many(fields.Float(), "For each seat. A forfeit gets the lowest.")
    forfeits = numbers("The seats that forfeited.")
    faults = numbers("For each seat, the moves that the clock made.")
    finished_at = text("When it was counted.")


class ContestGames(Reply):
    games = many(ContestGame, "The finished ones, in the order in which they were counted.")
    next = text("Pass it as `after` for the next page. Null on the last.", allow_none=True)
