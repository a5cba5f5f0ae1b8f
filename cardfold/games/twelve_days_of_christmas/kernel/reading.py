"""A match for the kernel, from a state of the plain rules or from a seat's view."""

import msgspec

from cardfold.compiled.chance import Array
from cardfold.compiled.jit import compiled
from cardfold.compiled.records import blank, boxed
from cardfold.compiled.resuming import numbers, packed
from cardfold.engine import Json, with_seat
from cardfold.games.twelve_days_of_christmas import state as plain
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.imagining import require_turns_in_order
from cardfold.games.twelve_days_of_christmas.kernel.games import WHOLE_DECK, Match, take_turn
from cardfold.games.twelve_days_of_christmas.kernel.state import begin_round
from cardfold.games.twelve_days_of_christmas.schema import View


def match_from_view(view: Json) -> Match:
    """What the seat cannot see is made up, so this is only good for what it observes."""
    shown = msgspec.convert(view["state"], View)
    require_turns_in_order(shown)
    made_up = plain.State(
        with_seat(tuple(DECK[:size] for size in shown["hand_sizes"]), view["seat"], shown["hand"]),
        DECK[: shown["stock_size"]],
        shown["leader"],
        shown["trick"],
        tuple(shown["past_tricks"]),
    )
    return match_from(made_up, view["options"]["draw_after_trick"])


def match_from(state: plain.State, draws: bool) -> Match:
    read_into(boxed(match := blank(Match)), state, draws)
    return match


def read_into(matches: Array, state: plain.State, draws: bool) -> None:
    """Each seat takes back what it has played, and plays it again, without any draws."""
    turns, held = sum((*state.past_tricks, state.trick), ()), [*map(packed, state.hands)]
    moves = [packed(turn.cards) for turn in turns]
    for turn, cards in zip(turns, moves, strict=True):
        held[turn.seat] += cards
    leader = turns[0].seat if turns else state.leader
    _play_again(matches, numbers(held), leader, numbers(moves), numbers(state.stock), draws)


@compiled
def _play_again(
    matches: Array, hands: Array, leader: int, moves: Array, stock: Array, draws: bool
) -> None:
    match, state = matches[0], matches[0].state
    state.seats, match.in_play = len(hands), WHOLE_DECK
    for seat in range(state.seats):
        state.hands[seat] = hands[seat]
    begin_round(state, leader)
    for cards in moves:
        take_turn(match, cards, True)
    state.bottom, state.draws = len(stock), draws
    for place in range(len(stock)):
        state.stock[place] = stock[place]
