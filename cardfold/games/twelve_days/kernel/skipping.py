"""12 Days between the moves that Python makes."""

from cardfold.compiled.chance import Array, below, key, stir
from cardfold.compiled.dealing import Dealer, Key, deal, dealer_for
from cardfold.compiled.hands import distinct, how_many, nth_value, one
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.records import blank
from cardfold.compiled.skipping import (
    ASKED,
    DEAL,
    GREEDY,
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
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.state import TURNS, State, end_turn
from cardfold.games.twelve_days.kernel.styles import Styles, greedy, styles_for
from cardfold.games.twelve_days.rules import DAYS, HAND_SIZE
from cardfold.games.twelve_days.schema import Auction, Bid, Give, Phase


class Sitting:
    dealer: Dealer
    reshuffle_key: Key
    styles: Styles
    state: State
    seat: int  # the next to lay a card
    tape: Tape


class Days(Skipping):
    def __init__(self, setup: Setup) -> None:
        sitting = blank(Sitting)
        sitting.dealer = dealer_for(setup, DECK, HAND_SIZE)
        sitting.reshuffle_key = key(setup.seed, "reshuffle")
        sitting.state.carries_over = setup.options.unwon_gift == "carry_over"
        sitting.styles = styles_for(setup.seats)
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
    sitting: Sitting = sittings[0]
    state, sitting.tape.length = sitting.state, 0
    if card == DEAL:
        _deal(sitting, number)
    else:
        _lay(sitting, card)
    while state.turn <= TURNS and bots[sitting.seat] != ASKED:
        hand = state.hands[sitting.seat]
        if bots[sitting.seat] == GREEDY:
            card = greedy(sitting.styles, hand, state.turn, state.on_offer)
        else:
            chance = stir(stir(sitting.dealer.bot_keys[sitting.seat], number), state.turn)
            card = nth_value(hand, below(chance, how_many(distinct(hand)))[0])
        _lay(sitting, card)
    _write_state(sitting.tape, state, sitting.seat)
    return sitting.tape.length


@inner
def _deal(sitting: Sitting, number: int) -> None:
    dealer, state = sitting.dealer, sitting.state
    state.seats, state.turn, state.on_offer = dealer.seats, 1, 1 << 1
    state.top, state.bottom = deal(dealer, number, state.hands, state.stock), dealer.pile_size
    sitting.seat = state.discards = state.reshuffles = 0
    for place, word in enumerate(stir(sitting.reshuffle_key, number)):
        state.reshuffle_key[place] = word
    for seat in range(state.seats):
        state.gifts[seat] = 0


@inner
def _lay(sitting: Sitting, card: int) -> None:
    """A turn that ends is written as its cards, and after bids the winner and the gifts."""
    state, tape = sitting.state, sitting.tape
    state.laid[sitting.seat] = card
    sitting.seat = (sitting.seat + 1) % state.seats
    if sitting.seat:
        return
    on_offer, winner = state.on_offer, state.seats
    end_turn(state)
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
