"""The test for an endless game: has the saved position come round again?"""

from cardfold.compiled.jit import inner
from cardfold.compiled.lanes import load, lowest_bit, store
from cardfold.games.war.kernel.state import (
    NEVER,
    PILE,
    SEATS,
    WIDTH,
    State,
    Variant,
    by_seat,
    copy_cards,
    sizes,
)


@inner
def save_position(state: State) -> None:
    state.saved_round = state.rounds
    store(state.saved_sizes, 0, sizes(state))
    store(state.saved_wars_won, 0, by_seat(state.wars_won))
    for seat in range(SEATS):
        copy_cards(state.cards, state.top[seat], state.saved_cards, seat * PILE, PILE)


@inner
def repeats(state: State, variant: Variant) -> bool:
    if sizes(state) != by_seat(state.saved_sizes):
        return False
    if variant.wars_to_win != NEVER and by_seat(state.wars_won) != by_seat(state.saved_wars_won):
        return False
    for seat in range(SEATS):
        for i in range(state.saved_sizes[seat]):
            if state.saved_cards[seat * PILE + i] != state.cards[state.top[seat] + i]:
                return False
    return True


@inner
def rounds_until_suspect(state: State) -> int:
    """How many rounds without a tie lead to a position in which two top cards are as saved."""
    left, right = state.left, state.right
    suspect = load(state.cards, state.top[left], WIDTH) == state.saved_cards[left * PILE]
    suspect &= load(state.cards, state.top[right], WIDTH) == state.saved_cards[right * PILE]
    cleared = int(state.rounds == state.last_review)
    return int(lowest_bit(suspect & ~cleared))
