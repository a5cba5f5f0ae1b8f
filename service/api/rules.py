"""What can be played here."""

from functools import cache

from flask import Response

from cardfold.engine import Game, Json
from cardfold.engine.errors import Problem
from cardfold.engine.words import quote, suggest
from cardfold.games import GAMES
from cardfold.input.derived import schema_of
from cardfold.input.requests import is_analysable
from cardfold.lookup import find_game
from schemas.replies import AllRules, GameRules
from service.api.call import Call
from service.api.openapi import json_schema
from service.api.routing import Route, reply


@cache
def _describe(game: Game) -> Json:
    return {
        "id": game.id,
        "name": game.name,
        "summary": game.summary,
        "players": {"min": game.seats[0], "max": game.seats[-1]},
        "options": json_schema(schema_of(game.options))["properties"],
        "moves": list(game.move_types),
        "choices": game.choices,
        "analysable": is_analysable(game),
        "bots": game.all_bots,
    }


@Route("GET /v1/rules", AllRules)
def list_rules(call: Call) -> Response:
    """Every game, with its players, options and bots."""
    call.query()
    return reply({"games": [_describe(game) for game in GAMES.values()]})


@Route("GET /v1/rules/<game>", GameRules)
def get_rules(call: Call, game: str) -> Response:
    """One game's players, options and bots."""
    if not (found := find_game(game)):
        raise Problem("not_found", f"There is no game {quote(game)}. {suggest(game, GAMES)}")
    call.query()
    return reply(_describe(found))
