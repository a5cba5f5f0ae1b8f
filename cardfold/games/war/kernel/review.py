"""Between rounds: the end of the game, and the chores that are seldom due."""

from cardfold.compiled.jit import inner
from cardfold.compiled.lanes import count_bits, lowest_bit
from cardfold.games.war import GAME
from cardfold.games.war.kernel.cycles import repeats, save_position
from cardfold.games.war.kernel.duel import FORESIGHT, foresee_pickups
from cardfold.games.war.kernel.state import (
    FRONT,
    FULL,
    PILE,
    SHUFFLED,
    State,
    Variant,
    by_seat,
    copy_cards,
    sizes,
)

OUTCOMES = list(GAME.outcomes)
WON, DRAW, ENDLESS, ROUND_LIMIT = map(OUTCOMES.index, ("won", "draw", "endless", "round_limit"))
UNDECIDED = len(OUTCOMES)
ROUNDS_TO_A_WAR = 24  # a generous guess, so that a short game does not look far past its end


@inner
def judge(state: State, variant: Variant) -> tuple[int, int]:
    """The outcome so far, and the winners."""
    if not state.rounds:
        return UNDECIDED, 0
    champion, playing = by_seat(state.wars_won) == variant.wars_to_win, sizes(state) != 0
    if champion:
        return WON, champion
    if count_bits(playing) <= 1:
        return WON if playing else DRAW, playing
    if variant.pickup != SHUFFLED and repeats(state, variant):
        return ENDLESS, 0
    return ROUND_LIMIT if state.rounds == variant.max_rounds else UNDECIDED, 0


@inner
def prepare(state: State, variant: Variant) -> None:
    """Make a game ready to go on until its next review."""
    rounds, playing = state.rounds, sizes(state) != 0
    state.last_review, state.playing = rounds, playing
    state.left, state.right = lowest_bit(playing), lowest_bit(playing & (playing - 1))
    _make_room(state)
    if variant.pickup == SHUFFLED:
        ahead = min(FORESIGHT, ROUNDS_TO_A_WAR * variant.wars_to_win)
        state.next_review = min(rounds + ahead, variant.max_rounds)
        if count_bits(playing) == 2:
            foresee_pickups(state)
    elif rounds == state.next_review:
        save_position(state)
        state.next_review = min(max(2 * rounds, 1), variant.max_rounds)


@inner
def _make_room(state: State) -> None:
    full = (by_seat(state.end) & FULL) != 0
    while full:
        seat = lowest_bit(full)
        copy_cards(state.cards, state.top[seat], state.cards, FRONT[seat], PILE)
        state.end[seat] -= state.top[seat] - FRONT[seat]
        state.top[seat] = FRONT[seat]
        full &= full - 1
