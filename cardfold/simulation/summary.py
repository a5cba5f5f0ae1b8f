"""A simulation as its user reads it."""

from cardfold.engine import Generator, Json
from cardfold.engine.limits import ROUNDS_OVER_HTTP, WHOLE_WIN
from cardfold.engine.specs import GameSpec, SimulationSpec
from cardfold.games import BUILT_IN, GAMES
from cardfold.simulation.statistics import describe, margin_of, mean_and_sd, wilson
from cardfold.simulation.tally import PAYOFF_PARTS, Example, Tally


def seating(spec: GameSpec, deal: int) -> list[int]:
    """Which of the players sits in each seat, when they are shuffled."""
    return Generator(spec.seed or "", deal, "seats", 0).shuffled(range(len(spec.players)))


def summarise(spec: SimulationSpec, tally: Tally) -> Json:
    # Clients may count on every built-in game's outcomes, whichever game this is.
    listed = (outcome for game in (*BUILT_IN, GAMES[spec.game]) for outcome in game.outcomes)
    outcomes = {outcome: tally.counts.get(f"outcomes.{outcome}", 0) for outcome in listed}
    games, kinds = sum(outcomes.values()), spec.kinds
    mixed = spec.shuffle_seats and len(set(kinds)) > 1
    players = "players" if spec.shuffle_seats else "seats"  # else the two are the same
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
        "examples": {name: _body(spec, one) for name, one in sorted(tally.examples.items())},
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
        **_mean_payoff(tally, path, games),
        **_distributions(tally, path),
    }


def _mean_payoff(tally: Tally, path: str, games: int) -> Json:
    """Only a game with payoffs of its own has it."""
    if (total := tally.counts.get(f"{path}.payoffs")) is None:
        return {}
    mean, sd = mean_and_sd(total, tally.counts[f"{path}.payoff_squares"], games)
    mean, margin = mean / PAYOFF_PARTS, margin_of(sd, games) / PAYOFF_PARTS
    return {"mean_payoff": mean, "payoff_ci95": [mean - margin, mean + margin]}


def _body(spec: SimulationSpec, example: Example) -> Json:
    options, limit = spec.options, GAMES[spec.game].round_limit
    if limit and example.rounds <= ROUNDS_OVER_HTTP < options[limit]:
        options = options | {limit: ROUNDS_OVER_HTTP}  # the same game, and one HTTP takes
    order = seating(spec, example.deal) if spec.shuffle_seats else range(len(spec.players))
    return {
        "game": spec.game,
        "players": [spec.kinds[n] for n in order],
        "seed": spec.seed,
        "deal": example.deal,
        "options": options,
    } | ({"layout": spec.layout} if spec.layout else {})
