"""Between this game's plain rules and a match: the `Conversion` of compiled/matches."""

from collections.abc import Sequence

import msgspec
import numpy as np

from cardfold.compiled.hands import hold, pack, stock_of, unpack
from cardfold.compiled.jit import compiled
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import blanks
from cardfold.engine import Json, Move, Setup, replace, with_seat
from cardfold.engine.table import Table
from cardfold.games import stock
from cardfold.games.twelve_days_of_christmas import state as plain
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.imagining import require_turns_in_order
from cardfold.games.twelve_days_of_christmas.kernel.match import PLAYS, Match, step
from cardfold.games.twelve_days_of_christmas.kernel.state import begin_round
from cardfold.games.twelve_days_of_christmas.schema import Pass, Play, Result, Turn, View

MOVES: Sequence[Move] = [*map(Play, PLAYS), Pass()]


def match_of(state: plain.State, draws: bool, with_past: bool = True) -> Array:
    """Each seat takes back what it has played, and plays it again, without any draws."""
    turns = sum(state.past_tricks, ()) + state.trick if with_past else state.trick
    held, moves = [*map(pack, state.hands)], [pack(turn.cards) for turn in turns]
    for turn, cards in zip(turns, moves, strict=True):
        held[turn.seat] += cards
    first = 1 if with_past else 1 + len(held) * len(state.past_tricks)
    facts, matches = (first, turns[0].seat if turns else state.leader, int(draws)), blanks(Match, 1)
    _restore(matches, np.array(held), bytes(state.stock), np.array(moves, np.int64), facts)
    return matches


@compiled
def _restore(
    matches: Array, hands: Array, cards: bytes, moves: Array, facts: tuple[int, int, int]
) -> None:
    match, state = matches[0], matches[0].state
    match.turn, match.seat, draws = facts
    hold(state, hands, cards)
    begin_round(state, facts[1])
    for move in moves:
        step(match, move, True)
    state.draws = draws


def before_deal(setup: Setup) -> tuple[Array, bool, int]:
    start, shuffles, each = stock.before_deal(setup, DECK, setup.options.hand_size)
    state = plain.State(start.hands, start.stock)
    return match_of(state, setup.options.draw_after_trick), shuffles, each


def match_at(table: Table, with_past: bool) -> Array:
    return match_of(table.state, table.setup.options.draw_after_trick, with_past)


def match_seen(view: Json) -> Array:
    shown = msgspec.convert(view["state"], View)
    require_turns_in_order(shown)
    made_up = plain.State(
        with_seat(tuple(DECK[:size] for size in shown["hand_sizes"]), view["seat"], shown["hand"]),
        DECK[: shown["stock_size"]],
        shown["leader"],
        shown["trick"],
        tuple(shown["past_tricks"]),
    )
    return match_of(made_up, view["options"]["draw_after_trick"])


def move_of(number: int, view: Json) -> Move:
    return Play(unpack(number)) if number else Pass()


def result_of(ending: np.void, seats: int) -> Result:
    left, rounds = ending["cards_left"][:seats].tolist(), int(ending["rounds"])
    return {"outcome": "won", "winners": [left.index(0)], "rounds": rounds, "cards_left": left}


def table_after(table: Table, match: Match, moves: list[int]) -> Table:
    before, seats, now = table.state, table.setup.seats, match.state
    leader, trick, past, seat = before.leader, before.trick, before.past_tricks, now.seat
    for cards in moves:
        trick += (Turn((leader + len(trick)) % seats, unpack(cards)),)
        if len(trick) == seats:
            leader, trick, past = (seat + now.trick.to_come) % seats, (), (*past, trick)
    hands, rest = tuple(map(unpack, now.hands[:seats])), stock_of(now)
    state, has_drawn = plain.State(hands, rest, leader, trick, past), len(rest) < len(before.stock)
    seq = table.seq + len(moves) + len(past) - len(before.past_tricks) + has_drawn
    return replace(table, state=state, seq=seq, turn=table.turn + len(moves), to_move=[seat])
