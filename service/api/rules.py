"""What can be played here."""

from functools import cache

from flask import Blueprint, Response

from schemas.fields import quote, suggest
from schemas.games import GAMES, id_of
from schemas.players import BOTS
from schemas.problems import Problem
from schemas.replies import AllRules, GameRules
from service.api.call import Call
from service.api.openapi import json_schema
from service.api.routing import Route, reply
from service.games.rules import Json

rules = Blueprint("rules", __name__)


@cache
def _describe(game_id: str) -> Json:
    game = GAMES[game_id]
    return {
        "id": game_id,
        "name": game.name,
        "summary": game.summary,
        "players": {"min": game.seats[0], "max": game.seats[-1]},
        "options": json_schema(game.options)["properties"],
        "moves": list(game.moves),
        "choices": game.choices,
        "bots": BOTS,
    }


@Route(rules, "GET", "/v1/rules", AllRules)
def list_rules(call: Call) -> Response:
    """Every game, with its players, options and bots."""
    call.query()
    return reply({"games": [_describe(game_id) for game_id in GAMES]})


@Route(rules, "GET", "/v1/rules/<game>", GameRules)
def get_rules(call: Call, game: str) -> Response:
    """One game's players, options and bots."""
    if not (game_id := id_of(game)):
        raise Problem("not_found", f"There is no game {quote(game)}. {suggest(game, GAMES)}")
    call.query()
    return reply(_describe(game_id))
