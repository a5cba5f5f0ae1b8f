"""A playtest in words. A finding is worded only if it holds with all the report's tests counted."""

from collections.abc import Iterator, Sequence
from math import hypot
from statistics import NormalDist

from cardfold.engine import Game, Json
from cardfold.engine.events import RANDOM
from cardfold.engine.imagining import without_imagine
from cardfold.engine.words import spell_move
from cardfold.playtesting.effort import Effort
from cardfold.playtesting.measures import ALPHA, Mean, Measures
from cardfold.simulation.statistics import Z95, wilson

FEWEST_GAMES = 20  # from which an interval is trusted with a finding
MOST_NAMED = 8
SHARES = ("draws", "unfinished", "forced", "winner_known")
NAMES = {
    "skill": "skill",
    "moves_per_game": "moves a game",
    "draws": "draws",
    "unfinished": "unfinished",
    "choices": "legal moves a turn",
    "forced": "forced turns",
    "lead_changes": "lead changes",
    "winner_known": "winner known after",
}


def _z(tests: int) -> float:
    return NormalDist().inv_cdf(1 - ALPHA / 2 / tests)


def spell_figure(name: str, figure: Json | None) -> str:
    if figure is None:
        return "–"
    spell = "{:.1%}".format if name in SHARES else "{:,.1f}".format
    if name in ("skill", "seat", "lead_changes"):
        spell = "{:,.2f}".format if name == "lead_changes" else "{:,.3f}".format
    value, (low, high) = spell(figure["value"]), map(spell, figure["ci95"])
    return value if low == high else f"{value} ({low} to {high})"


def findings(game: Game, found: Measures, effort: Effort, ran_out: bool) -> Iterator[str]:
    tests = len(found.seats) + 1 + 2 * sum(1 for _ in found.moves())
    if ran_out:
        yield "Time ran out before all the games were played. --games sets their number."
    yield from _endings(found, effort)
    yield from _seats(found, tests, effort.bot)
    yield from _skill(game, found, tests, effort.bot)
    yield from _choices(found)
    if effort.bot != RANDOM:
        yield from _moves(found, tests)
    yield from _lead(game, found)


def _is_clear(mean: Mean, tests: int) -> bool:
    return mean.games >= FEWEST_GAMES and abs(mean.value) > mean.margin(tests) + 1e-6


def _endings(found: Measures, effort: Effort) -> Iterator[str]:
    games, unfinished = found.length.games, found.unfinished.figure()
    if not unfinished:
        return
    longest = max(found.lengths)
    if unfinished["value"] == 1:
        yield f"It may never end: none of {games:,} games did, in up to {longest:,} moves."
        return
    length = spell_figure("moves_per_game", found.length.figure(0) or None)
    spread = f", from {min(found.lengths):,} to {longest:,}" * (len(found.lengths) > 1)
    yield f"A game takes {length if spread else longest} moves{spread}."
    if unfinished["value"]:
        share, most = spell_figure("unfinished", unfinished), f"{effort.most_moves:,} moves"
        yield f"It does not always end: {share} of games were endless, at a limit, or past {most}."
    else:
        yield f"All {games:,} games ended, so under {unfinished['ci95'][1]:.1%} would not."
    drawn = found.draws.figure()
    if drawn and drawn["value"]:
        yield f"{spell_figure('draws', drawn)} of games are drawn."
    else:
        yield "No game was drawn."


def _seats(found: Measures, tests: int, bot: str) -> Iterator[str]:
    edges = found.edges
    if len(edges) < 2 or edges[0].games < FEWEST_GAMES:
        return
    clear = [seat for seat, edge in enumerate(edges) if _is_clear(edge, tests)]
    for seat in sorted(clear, key=lambda seat: -edges[seat].value)[
        : 1 if len(edges) == 2 else None
    ]:
        own, what = found.seats[seat], "an edge" if edges[seat].value > 0 else "a handicap"
        mean, table = spell_figure("seat", own.figure()), own.value - edges[seat].value
        told = f"its mean payoff is {mean}, and the table's {table:.3f}"
        yield f"Seat {seat} has {what} among `{bot}` bots: {told}."
    if not clear:
        most = max(abs(edge.value) + edge.margin(len(edges)) for edge in edges)
        yield f"The seats look even: each one's payoff is within {most:.3f} of the table's mean."


def _skill(game: Game, found: Measures, tests: int, bot: str) -> Iterator[str]:
    skill = found.skill
    if not game.choices or (found.forced and found.forced.value == 1):
        yield "Nobody ever has a choice, so it is pure luck."
    elif bot == RANDOM and not game.can_imagine:
        yield without_imagine(game, "only `random` played, and skill is not measured")
    elif not skill.figure():
        yield "Its games are too long or too wide for a good bot, so skill is not measured."
    elif _is_clear(skill, tests) and skill.value > 0:
        base = found.unskilled.value
        told = f"a mean payoff of {base + skill.value:.3f}, where `random` gets {base:.3f}"
        yield f"Skill counts: among `random` bots, `{bot}` gets {told}."
    else:
        gain = spell_figure("skill", skill.figure())
        yield f"These games cannot tell it from pure luck: `{bot}` gains {gain} over `random`."


def _choices(found: Measures) -> Iterator[str]:
    if found.forced.figure() and found.forced.value < 1:
        forced = spell_figure("forced", found.forced.figure(0, 1))
        legal = spell_figure("choices", found.choices.figure(1))
        yield f"A turn offers {legal} legal moves on average, and {forced} of turns only one."
    if found.usage.too_many:
        kinds = ", ".join(f"`{kind}`" for kind in sorted(found.usage.too_many))
        yield f"There are too many moves of the type {kinds} to judge them one by one."


def _moves(found: Measures, tests: int) -> Iterator[str]:
    poor, best = [], []
    for move, uses in found.moves():
        if uses.games >= FEWEST_GAMES:
            rate, by_chance = uses.preferred / uses.rivalled, uses.by_chance / uses.rivalled
            low, high = wilson(rate, uses.games, _z(tests))
            told = f"{spell_move(move)} ({uses.preferred:,} of {uses.rivalled:,} times)"
            poor += [told] * (high < by_chance / 3)
            best += [told] * (1 - low < (1 - by_chance) / 3 and rate > 0.9)
    for moves, verdict in ((poor, "Hardly ever"), (best, "Nearly always")):
        if moves:
            more = f", and {len(moves) - MOST_NAMED} more" * (len(moves) > MOST_NAMED)
            yield f"{verdict} worth making, given a choice: {', '.join(moves[:MOST_NAMED])}{more}."
    if not (poor or best) and found.forced and found.forced.value < 1:
        yield "No move is shown to be useless, or to be always right."


def _lead(game: Game, found: Measures) -> Iterator[str]:
    if changes := found.lead_changes.figure(0):
        basis = "To a spectator" if game.can_imagine else "With all cards open"
        yield f"{basis}, the lead changes {spell_figure('lead_changes', changes)} times a game."
    if known := found.winner_known.figure(0, 1):
        yield f"The winner leads for good after {spell_figure('winner_known', known)} of the game."


def figures_in(report: Json) -> Iterator[tuple[str, str, Json | None]]:
    """Each with its kind, and its name for people."""
    yield from (("seat", f"seat {n}'s payoff", one) for n, one in enumerate(report["seats"]))
    yield from ((kind, name, report[kind]) for kind, name in NAMES.items())


def differences(reports: Sequence[Json]) -> list[list[str]]:
    """For each variant, the figures in which it really differs from the first."""
    first = {name: figure for _, name, figure in figures_in(reports[0])}
    z = _z(max(1, len(first) * (len(reports) - 1)))

    def differs(one: Json | None, other: Json | None) -> bool:
        if not (one and other):
            return False
        errors = (max(abs(end - it["value"]) for end in it["ci95"]) / Z95 for it in (one, other))
        return bool(abs(one["value"] - other["value"]) > z * hypot(*errors) + 1e-9)

    return [
        [name for _, name, figure in figures_in(report) if differs(figure, first.get(name))]
        * (min(report["games"], reports[0]["games"]) >= FEWEST_GAMES)
        for report in reports
    ]
