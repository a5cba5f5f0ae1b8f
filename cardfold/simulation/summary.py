"""A simulation as its user reads it."""

from cardfold.engine import Generator, Json
from cardfold.engine.limits import ROUNDS_OVER_HTTP, WHOLE_WIN
from cardfold.games import BUILT_IN, GAMES, stored
from cardfold.simulation.statistics import describe, wilson
from cardfold.simulation.tally import Example, Tally


def seating(request: Json, deal: int) -> list[int]:
    """Which of the request's players sits in each seat."""
    players = range(len(request["players"]))
    if request["shuffle_seats"]:
        return Generator(request["seed"], deal, "seats", 0).shuffled(players)
    return list(players)


def summarise(request: Json, tally: Tally) -> Json:
    # Clients may count on every built-in game's outcomes, whichever game this is.
    listed = (outcome for game in (*BUILT_IN, stored(request["game"])) for outcome in game.outcomes)
    outcomes = {outcome: tally.counts.get(f"outcomes.{outcome}", 0) for outcome in listed}
    games = sum(outcomes.values())
    kinds = [player["kind"] for player in request["players"]]
    mixed = request["shuffle_seats"] and len(set(kinds)) > 1
    players = "players" if request["shuffle_seats"] else "seats"  # else the two are the same
    return {
        "outcomes": outcomes,
        "players": [
            _standing(tally, f"{players}.{n}", kind, games) for n, kind in enumerate(kinds)
        ],
        "seats": [
            _standing(tally, f"seats.{seat}", None if mixed else kind, games)
            for seat, kind in enumerate(kinds)
        ],
        **({"rounds": describe(None)} | _distributions(tally, "")),
        "rounds_by_outcome": _distributions(tally, "rounds_by_outcome"),
        "examples": {name: _body(request, one) for name, one in sorted(tally.examples.items())},
    }


def _distributions(tally: Tally, parent: str) -> Json:
    paths = {name: name.rpartition(".") for name in sorted(tally.spreads)}
    return {p[2]: describe(tally.spreads[name]) for name, p in paths.items() if p[0] == parent}


def _standing(tally: Tally, path: str, kind: str | None, games: int) -> Json:
    rate = tally.counts[f"{path}.shares"] / (WHOLE_WIN * games) if games else None
    return {
        "kind": kind,
        "wins": tally.counts.get(f"{path}.wins", 0),
        "win_rate": rate,
        "ci95": [0.0, 1.0] if rate is None else wilson(rate, games),
        **_distributions(tally, path),
    }


def _body(request: Json, example: Example) -> Json:
    options, limit = request["options"], GAMES[request["game"]].round_limit
    if limit and example.rounds <= ROUNDS_OVER_HTTP < options[limit]:
        options = options | {limit: ROUNDS_OVER_HTTP}  # the same game, and one HTTP takes
    return {
        "game": request["game"],
        "players": [request["players"][n]["kind"] for n in seating(request, example.deal)],
        "seed": request["seed"],
        "deal": example.deal,
        "options": options,
    } | ({"layout": request["layout"]} if request["layout"] else {})
