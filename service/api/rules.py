"""What can be played here."""

from functools import cache
from importlib.resources import files
from inspect import cleandoc, getmodule

from flask import Response

from cardfold.engine import Game, Json
from cardfold.engine.errors import Problem
from cardfold.engine.words import quote, suggest
from cardfold.games import BUILT_IN, GAMES
from cardfold.input.derived import schema_of
from cardfold.input.requests import why_not_analysable
from cardfold.lookup import find_game
from schemas.replies import AllRules, GameRules
from service.api.call import Call
from service.api.drawing import base_of, drawing_of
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
        "analysable": not why_not_analysable(game),
        "bots": game.all_bots,
        "payoff_range": game.payoff_range,
        "drawing": drawing_of(game),
    }


def _text_of(game: Game) -> str:
    """A house rule says what differs, so the rules that it changes follow."""
    if game in BUILT_IN:
        return (files(f"cardfold.games.{game.id}") / "rules.md").read_text("utf-8")
    kinds = [kind for kind in type(game).__mro__ if kind.__module__.split(".")[0] != "cardfold"]
    kinds = [kind for kind in kinds if issubclass(kind, Game)]
    texts = [vars(k).get("text") or k.__doc__ or getmodule(k).__doc__ or "" for k in kinds]
    own = "\n\n".join(dict.fromkeys(filter(None, map(cleandoc, texts)))) or game.summary
    return f"{own}\n\n{_text_of(base)}" if (base := base_of(game)) else own


@Route("GET /v1/rules", AllRules)
def list_rules(call: Call) -> Response:
    """Every game, with its players, options and bots."""
    call.query()
    return reply({"games": [_describe(game) for game in GAMES.values()]})


@Route("GET /v1/rules/<game>", GameRules)
def get_rules(call: Call, game: str) -> Response:
    """One game's players, options and bots, and its rules in full."""
    if not (found := find_game(game)):
        raise Problem("not_found", f"There is no game {quote(game)}. {suggest(game, GAMES)}")
    call.query()
    return reply(_describe(found) | {"text": _text_of(found)})
