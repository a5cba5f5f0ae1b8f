"""Matches for learners: many at once, each waiting for a human's move."""

from collections.abc import Callable

from cardfold.compiled.jit import compiled_for
from cardfold.compiled.kernel import TO_MOVE, Array, Environment, PlayOn
from cardfold.compiled.lanes import count_bits, signed
from cardfold.compiled.matches.contract import Conversion, E, M, Rules, S, V
from cardfold.compiled.matches.loop import winners_of
from cardfold.compiled.records import blanks
from cardfold.engine import Json, Setup
from cardfold.engine.values import as_json


def environment_for(
    rules: Rules[M, S, E, V], conversion: Conversion, player_for: Callable[[Setup], PlayOn]
) -> Environment:
    @compiled_for(rules.__name__)
    def move(matches: Array, actions: Array) -> int:
        for row, match in enumerate(matches):
            if not (0 <= actions[row] < len(rules.ACTIONS) and rules.allows(match, actions[row])):
                return row
        for row, match in enumerate(matches):
            rules.step(match, rules.ACTIONS[actions[row]], True)
        return -1

    @compiled_for(rules.__name__)
    def settle(matches: Array, done: Array, rewards: Array, points: Array) -> None:
        for row, match in enumerate(matches):
            if match.is_over:
                done[row], winners = True, winners_of(rules, match)
                for seat in range(match.state.seats):
                    points[row, seat] = rules.points(match, seat)
                    rewards[row, seat] = (winners >> seat & 1) / count_bits(winners)

    @compiled_for(rules.__name__)
    def observe_all(
        matches: Array, chosen: int, seen: Array, masks: Array, seats: Array, deals: Array
    ) -> None:
        for row, match in enumerate(matches):
            seat = signed(match.seat) if chosen == TO_MOVE else chosen
            rules.observe(match, seat, seen[row])
            seats[row], deals[row] = match.seat, match.deal
            if seat == match.seat and not match.is_over:
                rules.mark_allowed(match, masks[row])

    def observe(view: Json) -> bytes:
        seen = blanks(rules.Observation, 1)
        rules.observe(conversion.match_seen(view)[0], view["seat"], seen[0])
        return seen.tobytes()

    return Environment(
        version=rules.VERSION,
        observation=blanks(rules.Observation, 0).dtype,
        match=blanks(rules.Match, 0).dtype,
        moves=as_json(conversion.MOVES),
        player_for=player_for,
        move=move,
        settle=settle,
        observe_all=observe_all,
        observe=observe,
    )
