"""12 Days between the moves that Python makes."""

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import one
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
from cardfold.games.twelve_days import state as plain
from cardfold.games.twelve_days.kernel.games import (
    Match,
    Simulator,
    close_turn,
    quick_move,
    set_up,
    simulator_for,
)
from cardfold.games.twelve_days.kernel.state import TURNS, State
from cardfold.games.twelve_days.rules import DAYS
from cardfold.games.twelve_days.schema import Auction, Bid, Give, Phase


class Sitting:
    sim: Simulator
    match: Match
    tape: Tape


class Days(Skipping):
    def __init__(self, setup: Setup) -> None:
        sitting = blank(Sitting)
        sitting.sim = simulator_for(setup)
        super().__init__(_play_on, sitting)

    def number_of(self, move: Give | Bid) -> int:
        return move.card

    def read(self, groups: list[Group]) -> Table:
        seats, before = self.table.setup.seats, self.table.state
        exchanges, auctions = before.exchanges, before.auctions
        (turn, reshuffles, *laid), on_offer, discards, stock = groups[-4:]
        for ended in groups[: -4 - 2 * seats]:
            if len(exchanges) == len(auctions):
                exchanges += (ended,)
            else:
                winner = None if ended[seats] == seats else ended[seats]
                auctions += (Auction(len(exchanges), ended[:seats], winner, ended[seats + 1 :]),)
        phase: Phase = "score" if turn > TURNS else "give" if turn % 2 else "bid"
        state = plain.State(
            days=DAYS,
            day=(turn + 1) // 2,
            phase=phase,
            hands=tuple(groups[-4 - 2 * seats : -4 : 2]),
            laid=(*laid, *(None,) * (seats - len(laid))),
            stock=stock,
            discards=discards,
            on_offer=on_offer,
            gifts=tuple(groups[-3 - 2 * seats : -4 : 2]),
            exchanges=exchanges,
            auctions=auctions,
            reshuffles=reshuffles,
        )
        seq = 2 + (turn - 1) * seats + len(laid) + len(exchanges) + 2 * len(auctions) + reshuffles
        to_move = [*range(len(laid), seats)] if turn <= TURNS else []
        return replace(self.table, state=state, seq=seq, turn=turn, to_move=to_move)


@compiled
def _play_on(sittings: Array, bots: Array, number: int, card: int) -> int:
    sim, match, tape = sittings[0].sim, sittings[0].match, sittings[0].tape
    state, tape.length = match.state, 0
    if card == DEAL:
        set_up(match, sim, number)
    else:
        _lay(match, tape, card)
    while not match.is_over and bots[match.seat] != HUMAN:
        card = quick_move(match, sim, bots[match.seat], match.seat, state.turn, state.on_offer)
        _lay(match, tape, card)
    _write_state(tape, state, match.seat)
    return int(tape.length)


@inner
def _lay(match: Match, tape: Tape, card: int) -> None:
    """A turn that ends is written as its cards, and after bids the winner and the gifts."""
    state = match.state
    state.laid[match.seat] = card
    match.seat += 1
    if match.seat < state.seats:
        return
    on_offer, winner = state.on_offer, state.seats
    close_turn(match, False)
    for seat in range(state.seats):
        write(tape, state.laid[seat])
        winner = seat if state.gifts[seat] & on_offer else winner
    if state.turn % 2:
        write(tape, winner)
        _write_gifts(tape, on_offer)
    else:
        write(tape, GROUP_END)


@inner
def _write_state(tape: Tape, state: State, to_move: int) -> None:
    for seat in range(state.seats):
        write_hand(tape, state.hands[seat] - (one(state.laid[seat]) if seat < to_move else 0))
        _write_gifts(tape, state.gifts[seat])
    write(tape, state.turn)
    write(tape, state.reshuffles)
    write_pile(tape, state.laid[:to_move])
    _write_gifts(tape, state.on_offer)
    write_hand(tape, state.discards)
    write_pile(tape, state.stock[state.top : state.bottom])


@inner
def _write_gifts(tape: Tape, gifts: int) -> None:
    for gift in range(1, DAYS + 1):
        if gifts >> gift & 1:
            write(tape, gift)
    write(tape, GROUP_END)
