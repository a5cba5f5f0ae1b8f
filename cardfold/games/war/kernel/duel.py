"""Short cuts for when only two seats have cards, as in most rounds of most games."""

import numpy as np
from numpy import uint64

from cardfold.compiled.chance import GAMMA
from cardfold.compiled.jit import inner
from cardfold.compiled.lanes import (
    Lanes,
    count_bits,
    interleave,
    load,
    lowest_bit,
    permute,
    signed,
    store,
    where,
)
from cardfold.games.war.kernel.chance import mix, scramble
from cardfold.games.war.kernel.cycles import rounds_until_suspect
from cardfold.games.war.kernel.pot import take_pot
from cardfold.games.war.kernel.state import (
    FULL,
    SHUFFLED,
    WIDTH,
    WINNER_FIRST,
    WINNER_LAST,
    State,
    Variant,
)

FORESIGHT = 64  # rounds: one for each bit of `left_first`
STEPS = np.arange(1, FORESIGHT + 1, dtype=uint64) * GAMMA
PAIRS = WIDTH // 2  # the pots that a vector holds


def _to_front(won: int) -> list[int]:
    return sorted(range(WIDTH), key=lambda card: ~won >> card // 2 & 1)


# By which of them the left seat wins: a permutation that picks out its cards, and the right's.
SHARES = np.array([_to_front(won) + _to_front(~won) for won in range(2**PAIRS)], np.uint8)


@inner
def foresee_pickups(state: State) -> None:
    """Shuffling two cards takes one bit of one word, whichever cards they are and whoever wins."""
    key = state.pickup_key[1] + uint64(state.rounds) * GAMMA
    unswapped = 0
    for step in range(0, signed(state.next_review - state.rounds), 8):
        words: Lanes = scramble(mix(load(STEPS, step, 8) + key))
        unswapped |= (words > 2**63 - 1) << step
    state.left_first = unswapped


@inner
def rounds_until_review(state: State, variant: Variant) -> int:
    """How many can be played in one run, if none is tied."""
    left_end, right_end = state.end[state.left], state.end[state.right]
    if (left_end | right_end) & FULL:
        return 0
    cards = min(left_end - state.top[state.left], right_end - state.top[state.right])
    limit = signed(min(cards, state.next_review - state.rounds, uint64(WIDTH)))
    return int(limit if variant.pickup == SHUFFLED else min(limit, rounds_until_suspect(state)))


@inner
def play_run(state: State, variant: Variant, limit: int) -> bool:
    """Play up to `limit` rounds at once, and tell whether it was a tie that ended the run."""
    left, right, rounds = state.left, state.right, state.rounds
    left_top, left_end = state.top[left], state.end[left]
    right_top, right_end = state.top[right], state.end[right]
    lefts, rights = load(state.cards, left_top, WIDTH), load(state.cards, right_top, WIDTH)
    left_wins, tie = lefts > rights, lowest_bit(lefts == rights)
    length = min(tie, limit)

    if variant.pickup == SHUFFLED:
        left_first = state.left_first >> signed(rounds - state.last_review)
    else:
        left_first = _listed_first(variant, left_wins)
    firsts = where(left_first, lefts, rights)
    early, late = interleave(firsts, firsts ^ lefts ^ rights)
    gain = _share(state, early, left_wins & (2**PAIRS - 1), signed(left_end), signed(right_end))
    _share(state, late, left_wins >> PAIRS, left_end + gain, right_end + WIDTH - gain)
    won = count_bits(left_wins & ((1 << length) - 1))
    state.top[left], state.end[left] = left_top + length, left_end + 2 * won
    state.top[right], state.end[right] = right_top + length, right_end + 2 * (length - won)
    state.rounds = rounds + length
    return bool(tie < limit)


@inner
def _listed_first(variant: Variant, left_wins: int) -> int:
    """A bit for each round in which the left seat's cards come first in the list of the pot."""
    if variant.pickup == WINNER_FIRST:
        return left_wins
    return ~left_wins if variant.pickup == WINNER_LAST else ~0


@inner
def _share(state: State, pots: Lanes, left_wins: int, left_end: int, right_end: int) -> int:
    """List each pot under its winner's stack, and count the cards that went left.

    The pots of rounds beyond the run come last, and so stay outside the stacks.
    """
    shares = left_wins * 2 * WIDTH
    store(state.cards, left_end, permute(pots, load(SHARES, shares, WIDTH)))
    store(state.cards, right_end, permute(pots, load(SHARES, shares + WIDTH, WIDTH)))
    return int(2 * count_bits(left_wins))


@inner
def play_one_war(state: State, variant: Variant) -> bool:
    """Play a round that opens with a tie, if one war between two face-up cards settles it."""
    left, right, cards = state.left, state.right, state.cards
    left_top, right_top = state.top[left], state.top[right]
    in_full = uint64(1 + variant.due[cards[left_top]])  # with the card that tied: 14 at most
    left_laid = min(in_full, state.end[left] - left_top)
    right_laid = min(in_full, state.end[right] - right_top)
    left_face = cards[left_top + left_laid - uint64(1)]
    right_face = cards[right_top + right_laid - uint64(1)]
    if left_face == right_face or (variant.short_loses and min(left_laid, right_laid) < in_full):
        return False

    winner = left if left_face > right_face else right
    left_first = _listed_first(variant, signed(left_face > right_face)) & 1
    first, second = (left_top, right_top) if left_first else (right_top, left_top)
    firsts, seconds = load(cards, first, WIDTH), load(cards, second, WIDTH)
    store(cards, state.end[winner], firsts)
    store(cards, state.end[winner] + (left_laid if left_first else right_laid), seconds)
    state.top[left], state.top[right] = left_top + left_laid, right_top + right_laid
    state.rounds += 1
    state.wars += 1
    take_pot(state, variant, signed(winner), signed(left_laid + right_laid))
    return True
