"""From a command line to a request, checked by the same schemas as the API's."""

import re
import secrets
from pathlib import Path

from marshmallow import Schema

from cardfold import games, own_games
from cardfold.arena import own_bot
from cardfold.cli.files import read_json
from cardfold.engine import Game, Json, invalid, limits
from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.words import normalise, quote, suggest
from cardfold.input.base import read
from cardfold.input.fields import whole_number
from cardfold.input.players import KINDS

# A comma parts two players, unless it is within quotes in a command.
PLAYER = re.compile(r"""\s*exec:(?:"[^"]*"|'[^']*'|[^,])*|[^,]+""")


def find_game(typed: str) -> Game | None:
    """By its id or its name, or from its file."""
    own_games.load_listed()
    return own_games.load(typed) if own_games.is_file(typed) else games.find(typed)


def game_of(typed: str) -> Game:
    if game := find_game(typed):
        return game
    raise invalid({"game": [f"Unknown: {quote(typed)}. {suggest(typed, games.GAMES)}"]})


def usual_seats(game: Game) -> int:
    """Four, or the nearest that it takes."""
    return min(game.seats, key=lambda seats: abs(seats - 4))


def simulation_of(game: Game, seed: str | None, **fields: object) -> Json:
    """Its body, but for what `request_from` adds."""
    return {"game": game.id, "seed": secrets.token_hex(8) if seed is None else seed, **fields}


def request_from(
    schema: type[Schema],
    body: Json,
    players: str | list[str] | None,
    options: tuple[str, ...],
    layout: Path | None,
) -> Json:
    """The body, with what the flags say laid over it."""
    body, kinds = dict(body), players if isinstance(players, list) else kinds_in(players)
    for kind in kinds:
        _check_bot(kind, body)
    if players is not None:
        body["players"] = ["random" if own_bot.is_own(kind) else kind for kind in kinds] or players
    if options and isinstance(earlier := body.get("options") or {}, dict):
        body["options"] = earlier | dict(map(option_in, options))
    file = layout and read_json(str(layout))
    if file:
        body["layout"] = file.value
    try:
        request = read(schema().load, body)
    except Problem as problem:
        raise (file.blame(problem, under="layout") if file else problem) from None
    for player, kind in zip(request["players"], kinds, strict=False):
        if own_bot.is_own(kind):
            player["kind"] = kind
    return request


def kinds_in(players: str | None) -> list[str]:
    count = whole_number(players)
    if count is not None:
        return ["random"] * count if count <= limits.SEATS else []
    return [kind.strip() for kind in PLAYER.findall(players or "") if kind.strip()]


def _check_bot(kind: str, body: Json) -> None:
    try:
        own_bot.check(kind, KINDS)
    except Unusable as why:
        deal = whole_number(body.get("first_deal", body.get("deal"))) or 0
        raise Unusable(f"Cannot begin deal {deal}. {why}") from None


def option_in(typed: str) -> tuple[str, str | None]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise Unusable(f"Write an option as NAME=VALUE, like jokers=true, not {quote(typed)}.")
    return normalise(name), None if normalise(value) in ("null", "none") else value
