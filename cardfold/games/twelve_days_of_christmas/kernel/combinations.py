"""What may be played. A move is the packed cards that it plays, and 0 is a pass."""

from cardfold.compiled.hands import count, distinct, lowest, one, repeated, up_to
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array

PASS = 0
KINDS = 3
SINGLE, SET, RUN = range(KINDS)


@inner
def kind_of(cards: int) -> int:
    from_lowest = cards >> 4 * lowest(cards)
    return (from_lowest > 1) + (from_lowest > 15)


@inner
def lowest_of(hand: int, kind: int) -> int:
    """The lowest card with which a hand can play that kind, or 13."""
    values = distinct(hand)
    if kind == SINGLE:
        return lowest(values)
    return lowest(repeated(hand) if kind == SET else values & values >> 4)


@inner
def list_moves(hand: int, lead: int, moves: Array, split_sets: bool) -> int:
    """Write the legal moves in the order of the plain rules, and return how many there are.

    `lead` is 0 for the leader. Without `split_sets`, a set is always all the cards of its value.
    """
    limit = lowest(lead)
    values = distinct(hand)
    listed = 0
    if not lead or kind_of(lead) == SINGLE:
        listed = _list_singles(up_to(values, limit), moves, listed)
    if not lead or kind_of(lead) == SET:
        listed = _list_sets(up_to(repeated(hand), limit), hand, moves, listed, split_sets)
    if not lead or kind_of(lead) == RUN:
        listed = _list_runs(up_to(values & values >> 4, limit), values, moves, listed)
    moves[listed] = PASS
    return listed + (lead != 0)


@inner
def _list_singles(lows: int, moves: Array, listed: int) -> int:
    while lows:
        moves[listed] = lows & -lows
        listed += 1
        lows &= lows - 1
    return listed


@inner
def _list_sets(lows: int, hand: int, moves: Array, listed: int, split: bool) -> int:
    while lows:
        value = lowest(lows)
        held = count(hand, value)
        for cards in range(2 if split else held, held + 1):
            moves[listed] = cards * one(value)
            listed += 1
        lows &= lows - 1
    return listed


@inner
def _list_runs(lows: int, values: int, moves: Array, listed: int) -> int:
    while lows:
        run = card = lows & -lows
        while values & card << 4:
            card <<= 4
            run += card
            moves[listed] = run
            listed += 1
        lows &= lows - 1
    return listed
