"""12 Days of Christmas between the moves that Python makes."""

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import pack
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import blank
from cardfold.compiled.skipping import (
    DEAL,
    GROUP_END,
    Group,
    Skipping,
    Tape,
    write,
    write_hand,
    write_pile,
)
from cardfold.engine import Setup, replace
from cardfold.engine.table import Table
from cardfold.games.twelve_days_of_christmas import state as plain
from cardfold.games.twelve_days_of_christmas.kernel.combinations import PASS
from cardfold.games.twelve_days_of_christmas.kernel.games import (
    Match,
    Simulator,
    quick_move,
    set_up,
    simulator_for,
    take_turn,
)
from cardfold.games.twelve_days_of_christmas.schema import Pass, Play, Turn


class Sitting:
    sim: Simulator
    match: Match
    draws: int  # how often the seats have drawn
    tape: Tape


class Tricks(Skipping):
    def __init__(self, setup: Setup) -> None:
        sitting = blank(Sitting)
        sitting.sim = simulator_for(setup)
        super().__init__(_play_on, sitting)

    def number_of(self, move: Play | Pass) -> int:
        return pack(move.cards) if isinstance(move, Play) else PASS

    def read(self, groups: list[Group]) -> Table:
        seats, before = self.table.setup.seats, self.table.state
        moves, hands = groups[: -2 - seats], tuple(groups[-2 - seats : -2])
        stock, (seat, draws) = groups[-2:]
        trick, past = before.trick, before.past_tricks
        for move in moves:
            trick += (Turn(move[0], move[1:]),)
            if len(trick) == seats and (move is not moves[-1] or all(hands)):
                trick, past = (), (*past, trick)
        state = plain.State(hands, stock, (seat - len(trick)) % seats, trick, past)
        turn = self.table.turn + len(moves)
        seq, to_move = 1 + turn + len(past) + draws, [seat] if all(hands) else []
        return replace(self.table, state=state, seq=seq, turn=turn, to_move=to_move)


@compiled
def _play_on(sittings: Array, bots: Array, number: int, cards: int) -> int:
    sitting: Sitting = sittings[0]
    sim, match, tape = sitting.sim, sitting.match, sitting.tape
    state, tape.length = match.state, 0
    if cards == DEAL:
        set_up(match, sim, number)
        sitting.draws = 0
    else:
        _make(sitting, cards)
    while not match.is_over and bots[state.seat] != HUMAN:
        _make(sitting, quick_move(state, sim, bots[state.seat], number, match.turns + 1))
    for seat in range(state.seats):
        write_hand(tape, state.hands[seat])
    write_pile(tape, state.stock[state.top : state.bottom])
    for fact in (state.seat, sitting.draws, GROUP_END):
        write(tape, fact)
    return tape.length


@inner
def _make(sitting: Sitting, cards: int) -> None:
    """A move is written as its seat and its cards."""
    state, top = sitting.match.state, sitting.match.state.top
    write(sitting.tape, state.seat)
    write_hand(sitting.tape, cards)
    take_turn(sitting.match, cards, False)
    sitting.draws += state.top > top
