"""What rivals give away: they keep hands that go out in few plays, and seldom pass for fun."""

from cardfold.compiled.chance import Array, Words, below
from cardfold.compiled.hands import nth_card, one
from cardfold.compiled.jit import inner
from cardfold.compiled.network import CERTAIN, decay
from cardfold.compiled.observing import seat_at
from cardfold.games.twelve_days_of_christmas.kernel.combinations import KINDS, SINGLE, lowest_of
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.shrewd import plays_needed
from cardfold.games.twelve_days_of_christmas.kernel.state import State

# How much less likely each makes a hand, in 256ths of a nat, from `make train STAGES=tells`.
TELLS = (242, 118, 33, 28, 7, 131, 194, 145, 123, 506, 372, 249, 187)
PLAYS, EARLY_PLAYS, LOWEST, PASSED_A_SINGLE, PASSED_ANOTHER = 0, 1, 2, 5, 9  # where each begins
RECALLED = 4  # rounds
EARLY = 14  # with more cards than this still to draw, hands have not taken shape
SWAPS = 48


@inner
def count_tells(seen: Observation, place: int, hand: int, tells: Array) -> None:
    """If this rival held that hand. A pass tells only if the hand could have followed."""
    tells[: len(TELLS)] = 0
    tells[EARLY_PLAYS if seen.stock_size * seen.draws > EARLY else PLAYS] = plays_needed(hand)
    for kind in range(KINDS):
        tells[LOWEST + kind] = lowest_of(hand, kind)
    has_moved = place >= seen.seats - seen.moved
    for back in range(RECALLED):
        kind = seen.kind_history[back] - 1
        if kind >= 0 and (back > 0 or has_moved) and not seen.length_history[place, back]:
            could_follow = tells[LOWEST + kind] <= seen.lead_history[back]
            tells[back + (PASSED_A_SINGLE if kind == SINGLE else PASSED_ANOTHER)] = could_follow


@inner
def make_likely(world: State, seen: Observation, tells: Array, generator: Words) -> Words:
    """Metropolis: swap unseen cards, and keep each swap by the odds of the hands that it makes.

    `tells` is only room to count in.
    """
    rivals, stock = world.seats - 1, world.stock[world.top : world.bottom]
    for _ in range(SWAPS):
        place, generator = below(generator, rivals)
        other, generator = below(generator, rivals - 1 + (len(stock) > 0))
        place, other = place + 1, other + 1 + (other >= place)
        seat, with_stock = seat_at(place, world.seat, world.seats), other > rivals
        partner = seat_at(other, world.seat, world.seats)
        own, generator = below(generator, seen.hand_sizes[place])
        theirs, generator = below(generator, len(stock) if with_stock else seen.hand_sizes[other])
        given = nth_card(world.hands[seat], own)
        taken = int(stock[theirs]) if with_stock else nth_card(world.hands[partner], theirs)
        change = one(taken) - one(given)
        worse = _worsening(seen, place, world.hands[seat], change, tells)
        if not with_stock:
            worse += _worsening(seen, other, world.hands[partner], -change, tells)
        lot, generator = below(generator, CERTAIN)
        if lot < decay(max(worse, 0)):
            world.hands[seat] += change
            if with_stock:
                stock[theirs] = given
            else:
                world.hands[partner] -= change
    return generator


@inner
def _worsening(seen: Observation, place: int, hand: int, change: int, tells: Array) -> int:
    worse = 0
    for sign in (-1, 1):
        count_tells(seen, place, hand + change * (sign > 0), tells)
        for tell, cost in enumerate(TELLS):
            worse += sign * cost * tells[tell]
    return worse
