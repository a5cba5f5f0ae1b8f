"""What clients get back about games, and about the service."""

from marshmallow import fields

from cardfold.games import GAMES
from cardfold.input.fields import AnyOf, Choice, about
from schemas.base import Reply, flag, many, number, numbers, one_of, text
from schemas.events import Seated, TableFacts
from schemas.problems import KINDS


class Position(Reply):
    status = one_of("waiting", "playing", "finished")
    seq = number("The number of the last event.")
    turn = number("Counts from 1, and goes up when all in `to_move` have moved.")
    to_move = numbers("The seats that owe a move.")
    state = AnyOf("State", required=True)
    result = AnyOf("Result", required=True, allow_none=True)


class View(Position, TableFacts):
    id = text("The game's id.")
    seat = number("The caller's seat; null for a spectator.", allow_none=True)
    legal_moves = many(AnyOf("Move"), "Each move that the caller can make now.")
    deadline = text("When the humans in `to_move` run out of time.", allow_none=True)
    autoplay = many(fields.String(allow_none=True), "The bot that stands in at each seat, if any.")
    stand_in_moves = numbers("For each seat, the human's moves that a bot or the clock has made.")
    next_game = text("The id of the rematch.", allow_none=True)
    contest = text("The id of the contest that it is a game of.", allow_none=True)
    player_ids = many(fields.String(allow_none=True), "For each seat, if any has a player.", False)
    banks = numbers("In a contest: each seat's seconds for late moves.", False)
    forfeits = numbers("In a contest: the seats that have used those up.", False)
    error = text("Only if the game's rules have failed, so that it cannot go on.", required=False)


class CreatedGame(View):
    owner_token = text("Starts or deletes the game. Shown only here.")
    tokens = many(fields.String(allow_none=True), "Each human seat's token. Shown only here.")


class Joined(Reply):
    id = text("The game's id.")
    seat = number("The caller's seat.")
    token = text("That seat's token.")


class EventPage(Reply):
    events = many(AnyOf("Event"), "In order, without gaps.")
    seq = number("The number of the game's last event.")
    more = flag("Whether events follow this page.")


class ReplayedGame(Position, EventPage):
    pass


class Record(Reply):
    format = number("The version of this format.")
    rules = number("The version of the rules.")
    game = Choice(GAMES, required=True)
    players = many(Seated, "Who sat in each seat.")
    seed = text("The seed.")
    deal = number("Which of the seed's games this is.")
    options = AnyOf("Options", required=True)
    layout = AnyOf("Layout", required=True, allow_none=True)
    moves = many(
        AnyOf("Move"), "Each with its seat. Null in a game without choices.", allow_none=True
    )
    result = AnyOf("Result", required=True)


class Lobby(Reply):
    games = many(View, "Listed games with an open seat, newest first.")
    next = text("Pass it as `after` for the next page. Null on the last.", allow_none=True)


class SeatRange(Reply):
    min = number("The fewest players.")
    max = number("The most players.")


class Drawing(Reply):
    table_of = text("A built-in game whose state and events it has.", allow_none=True)
    piles = fields.Dict(
        values=fields.String(),
        required=True,
        metadata=about("For a game on the kit: the kind of each pile in a view's `state`."),
    )
    by_seat = many(fields.String(), "Lists with an item for each seat, like `state.scores`.")
    move_events = many(fields.String(), "The types of the events that record moves.")


class GameRules(Reply):
    id = Choice(GAMES, required=True)
    name = text("The game's name.")
    summary = text("How it is played, in short.")
    players = fields.Nested(SeatRange, required=True)
    options = fields.Dict(
        required=True,
        metadata=about("For each option, a JSON Schema with its default, range and description."),
    )
    moves = many(fields.String(), "The types of move.")
    choices = flag("False where the deal alone decides the game.")
    analysable = flag("Whether `/v1/analyses` takes its records.")
    bots = many(fields.String(), "The kinds of bot that can play it.")
    drawing = fields.Nested(Drawing, required=True)
    payoff_range = many(fields.Float(), "The lowest payoff, and the highest.")
    text = text("The full rules, in Markdown. A list of games lacks it.", required=False)


class AllRules(Reply):
    games = many(GameRules, "Every game.")


class WorkerCounts(Reply):
    bots = number("Workers that play bots' turns and clocks.")
    simulations = number("Workers that run simulations and analyses.")


class Health(Reply):
    status = one_of("ok", "storage_full", "degraded")
    shards_down = fields.List(fields.String(), required=True)
    durable = flag("Whether Redis writes every append to disk.")
    workers = fields.Nested(WorkerCounts, required=True, allow_none=True)


class ProblemReport(Reply):
    type = text("The kind of problem, as a URI that ends in its `code`.")
    status = number("The HTTP status.")
    title = text("The kind of problem, in words.")
    code = one_of(*KINDS)
    detail = text("What was wrong, and what would be right.")
    errors = fields.Dict(
        values=fields.List(fields.String()), metadata=about("Messages by the path of each field.")
    )
    index = number("Which of `moves` cannot be made, from 0.", False)
    wait_seconds = number("How long until a bot may stand in for that player.", False)


class ViewResult(Reply):
    id = text("As it was asked for.")
    view = fields.Nested(
        View,
        required=True,
        allow_none=True,
        metadata=about("Null where there is a problem, or where `seq` is not above `after`."),
    )
    problem = fields.Nested(ProblemReport, required=True, allow_none=True)


class ViewResults(Reply):
    results = many(ViewResult, "In the request's order.")
