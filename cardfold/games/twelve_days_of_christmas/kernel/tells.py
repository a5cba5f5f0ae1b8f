"""What a rival's moves give away, as features. The weights were fitted to exactly these."""

from cardfold.compiled.hands import VALUES, count
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import ON, Workspace, flag, one_hot, put, steps
from cardfold.compiled.observing import seat_at
from cardfold.games.twelve_days_of_christmas.kernel.combinations import KINDS, RUN
from cardfold.games.twelve_days_of_christmas.kernel.features import describe_unseen, unseen_by
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation

TURNS = 8  # that are recalled
SPANS = 3  # the last turn, the one before, and all earlier ones together

# What it says of a value that the rival passed, followed or led as it did.
TELLS = 12
PASSED_UP_THE_LEAD, PASSED_UP = 0, 1
FOLLOWED_WITH, SPARED_FOR_THE_LEAD, SPARED, KEPT_WITH_THE_LEAD, KEPT = 2, 3, 4, 5, 6
LED_WITH, LED_ABOVE, LED_BELOW = 7, 8, 9
JUST_BELOW, JUST_ABOVE = 10, 11


@compiled
def describe_rival(seen: Observation, place: int, work: Workspace) -> None:
    """An item for each value from 1 on."""
    inputs, unseen = work.inputs, unseen_by(seen)
    inputs.count = VALUES - 1
    for value in range(1, VALUES):
        _describe_value(seen, place, unseen, value, inputs.items[value - 1])
    at = _describe_standing(seen, place, unseen, inputs.context)
    for age in range(TURNS):
        back = age + (place < seen.seats - seen.moved)
        to_beat = _to_beat(seen, place, back)
        at = _describe_turn(seen, place, back, to_beat, inputs.context, at)
        if seen.kind_history[back]:
            _add_tells(seen, place, back, to_beat, age, inputs.items)


@inner
def _describe_value(seen: Observation, place: int, unseen: int, value: int, item: Array) -> None:
    at = one_hot(item, 0, -1, SPANS * KINDS * TELLS)
    at = one_hot(item, at, value - 1, VALUES - 1)
    for near in range(value - 1, value + 2):
        at = put(item, at, 2 * count(unseen, near))
    put(item, at, 4 * seen.played[place, value])


@inner
def _describe_standing(seen: Observation, place: int, unseen: int, context: Array) -> int:
    seats, to_draw = seen.seats, seen.stock_size * seen.draws
    at = one_hot(context, 0, seats - 3, 4)
    at = steps(context, at, (to_draw + seats - 1) // seats, 5)
    at = put(context, at, to_draw // 3)
    at = flag(context, at, seen.draws > 0)
    at = put(context, at, min(seen.round, 20))
    at = flag(context, at, place >= seats - seen.moved)
    at = steps(context, at, seen.hand_sizes[place] - 1, 7)
    at = put(context, at, min(seen.hand_sizes[place], 20))
    return describe_unseen(unseen, context, at)


@inner
def _to_beat(seen: Observation, place: int, back: int) -> int:
    """The lowest card that was played before the rival's turn, or 13 if it led."""
    other, low = _leader(seen, back), VALUES
    while other != place:
        low = min(low, seen.lowest_history[other, back] or VALUES)
        other = seat_at(1, other, seen.seats)
    return low


@inner
def _leader(seen: Observation, back: int) -> int:
    """Of those who played the lead's value, the lowest in the round before. A tie is a guess."""
    leader, best = int(seen.leader), VALUES + 1
    for place in range(seen.seats if back else 0):
        earlier = seen.lowest_history[place, back + 1] or VALUES
        if seen.lowest_history[place, back] == seen.lead_history[back] and earlier < best:
            leader, best = place, earlier
    return leader


@inner
def _describe_turn(
    seen: Observation, place: int, back: int, to_beat: int, context: Array, at: int
) -> int:
    kind, low = seen.kind_history[back] - 1, seen.lowest_history[place, back]
    at = one_hot(context, at, kind + KINDS * (low == 0) if kind >= 0 else -1, 2 * KINDS)
    at = flag(context, at, low > 0 and to_beat == VALUES)
    at = flag(context, at, 0 < low < to_beat)
    at = put(context, at, seen.lead_history[back])
    at = put(context, at, low)
    return put(context, at, 2 * seen.length_history[place, back])


@inner
def _add_tells(
    seen: Observation, place: int, back: int, to_beat: int, age: int, items: Array
) -> None:
    kind, lead = seen.kind_history[back] - 1, seen.lead_history[back]
    low = int(seen.lowest_history[place, back])
    high = low + (seen.length_history[place, back] - 1) * (kind == RUN and low > 0)
    first, weight = (min(age, SPANS - 1) * KINDS + kind) * TELLS, min(ON, ON + SPANS - 1 - age)
    for value in range(1, VALUES):
        item = items[value - 1]
        if value <= max(lead, high) or to_beat == VALUES:
            item[first + _tell(value, low, high, to_beat)] += weight
        item[first + JUST_BELOW] += weight * (value == low - 1)
        item[first + JUST_ABOVE] += weight * (value == high + 1 and low > 0)


@inner
def _tell(value: int, low: int, high: int, to_beat: int) -> int:
    """Of a value that the rival might have played. It played `low` to `high`, or 0 for a pass."""
    if not low:
        return PASSED_UP_THE_LEAD if value < to_beat else PASSED_UP
    if to_beat == VALUES:
        return LED_ABOVE if value < low else LED_BELOW if value > high else LED_WITH
    if value < low:
        return SPARED_FOR_THE_LEAD if value < to_beat <= low else SPARED
    if value > high:
        return KEPT_WITH_THE_LEAD if value < to_beat else KEPT
    return FOLLOWED_WITH
