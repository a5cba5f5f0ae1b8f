"""From a command line to a request, checked by the same schemas as the API's."""

from pathlib import Path

from cardfold.cli.files import read_json
from cardfold.cli.options import Flags
from cardfold.engine import Game, Json, Problem, Unusable, limits
from cardfold.engine.specs import SimulationSpec
from cardfold.engine.words import normalise, quote
from cardfold.input.fields import whole_number
from cardfold.input.players import KINDS
from cardfold.input.requests import GameSetup, SimulationRequest, SpecT
from cardfold.players import names
from cardfold.user_code import split_list


def simulation_from(
    game: Game, flags: Flags, players: str | list[str] | None, **fields: object
) -> SimulationSpec:
    body = {"game": game.id, "seed": flags.seed, "games": flags.games, **fields}
    return spec_from(SimulationRequest, body, players, flags.options, flags.layout)


def spec_from(
    schema: type[GameSetup[SpecT]],
    body: Json,
    players: str | list[str] | None,
    options: tuple[str, ...],
    layout: Path | None,
) -> SpecT:
    """The body, with what the flags say laid over it."""
    body, kinds = dict(body), players if isinstance(players, list) else kinds_in(players)
    try:
        for kind in kinds:
            names.check(kind, KINDS)
    except Unusable as why:
        deal = whole_number(body.get("first_deal", body.get("deal"))) or 0
        raise Unusable(f"Cannot begin deal {deal}. {why}") from None
    own = {number: kind for number, kind in enumerate(kinds) if names.is_own(kind)}
    if players is not None:  # no request may name a user's bot, so `random` holds its place
        body["players"] = ["random" if n in own else k for n, k in enumerate(kinds)] or players
    if options and isinstance(earlier := body.get("options") or {}, dict):
        body["options"] = earlier | dict(map(option_in, options))
    if file := layout and read_json(str(layout)):
        body["layout"] = file.value
    try:
        return schema.read(body).with_kinds(own)
    except Problem as problem:
        raise (file.blame(problem, under="layout") if file else problem) from None


def kinds_in(players: str | None) -> list[str]:
    if (count := whole_number(players)) is not None:
        return ["random"] * count if count <= limits.SEATS else []
    return split_list(players or "")


def option_in(typed: str) -> tuple[str, str | None]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise Unusable(f"Write an option as NAME=VALUE, like jokers=true, not {quote(typed)}.")
    return normalise(name), None if normalise(value) in ("null", "none") else value
