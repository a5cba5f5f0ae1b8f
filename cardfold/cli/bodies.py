"""From a command line to a request, checked by the same schemas as the API's."""

from pathlib import Path

from marshmallow import Schema

from cardfold import games, own_games
from cardfold.arena import own_bot
from cardfold.cli.files import read_json
from cardfold.engine import Game, Json, limits
from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.words import normalise, quote
from cardfold.input.base import read
from cardfold.input.fields import whole_number


def game_named(typed: str) -> Game | None:
    """By its id or its name, or from its file."""
    own_games.load_listed()
    return own_games.load(typed) if own_games.is_file(typed) else games.find(typed)


def request_from(
    schema: type[Schema],
    body: Json,
    players: str | None,
    options: tuple[str, ...],
    layout: Path | None,
) -> Json:
    """The body, with what the flags say laid over it."""
    body, kinds = dict(body), _kinds(players)
    if players is not None:
        body["players"] = ["random" if own_bot.is_own(kind) else kind for kind in kinds] or players
    if options and isinstance(earlier := body.get("options") or {}, dict):
        body["options"] = earlier | dict(map(_option, options))
    file = layout and read_json(str(layout))
    if file:
        body["layout"] = file.value
    try:
        request = read(schema().load, body)
    except Problem as problem:
        raise (file.blame(problem, under="layout") if file else problem) from None
    for player, kind in zip(request["players"], kinds, strict=False):
        if own_bot.is_own(kind):
            own_bot.load(kind)
            player["kind"] = kind
    return request


def _kinds(players: str | None) -> list[str]:
    count = whole_number(players)
    if count is not None:
        return ["random"] * count if count <= limits.SEATS else []
    return [kind.strip() for kind in (players or "").split(",") if kind.strip()]


def _option(typed: str) -> tuple[str, str | None]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise Unusable(f"Write an option as NAME=VALUE, like jokers=true, not {quote(typed)}.")
    return normalise(name), None if normalise(value) in ("null", "none") else value
