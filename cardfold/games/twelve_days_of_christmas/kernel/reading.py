"""A match for the kernel, from a seat's view or from a table on the plain rules."""

from collections.abc import Sequence

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import pack
from cardfold.compiled.jit import compiled
from cardfold.compiled.records import blank
from cardfold.engine import Json
from cardfold.engine.table import Table
from cardfold.engine.values import as_json
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel.games import WHOLE_DECK, Match, take_turn
from cardfold.games.twelve_days_of_christmas.kernel.state import begin_round


def match_from_view(view: Json) -> Match:
    """What the seat cannot see is made up, so this is only good for what it observes."""
    shown = view["state"]
    hands = [DECK[:size] for size in shown["hand_sizes"]]
    hands[view["seat"]] = shown["hand"]
    return _match(shown, view["options"]["draw_after_trick"], hands)


def match_from_table(table: Table) -> Match:
    plain, shown = table.state, as_json(table.game.show(table.state, None))
    match = _match(shown, table.setup.options.draw_after_trick, plain.hands)
    match.state.stock[: len(plain.stock)] = plain.stock
    return match


def _match(shown: Json, draws: bool, hands: Sequence[Sequence[int]]) -> Match:
    """Each seat takes back what it has played, and plays it again, without any draws."""
    turns = [turn for trick in (*shown["past_tricks"], shown["trick"]) for turn in trick]
    moves, held = [pack(turn["cards"]) for turn in turns], [pack(hand) for hand in hands]
    for turn, cards in zip(turns, moves, strict=True):
        held[turn["seat"]] += cards
    match = blank(Match)
    state = match.state
    state.seats, state.hands[: len(hands)] = len(hands), held
    _play_again(match, np.array(moves, np.int64))
    state.draws, state.bottom = draws, shown["stock_size"]
    return match


@compiled
def _play_again(match: Match, moves: Array) -> None:
    match.in_play = WHOLE_DECK
    begin_round(match.state, 0)
    for cards in moves:
        take_turn(match, cards, True)
