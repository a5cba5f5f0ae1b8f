"""Playing a table of 12 Days to its end, from any point of a turn."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from cardfold.compiled.chance import Array, stir
from cardfold.compiled.hands import VALUES
from cardfold.compiled.jit import compiled
from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import blanks
from cardfold.compiled.resuming import ONLY_ROW, keys, masked, numbers, packed
from cardfold.engine.table import Table
from cardfold.games.cards import Cards
from cardfold.games.twelve_days.imagining import last_reshuffled
from cardfold.games.twelve_days.kernel.expert import policy
from cardfold.games.twelve_days.kernel.games import Match, Simulator, carries_over, play_on
from cardfold.games.twelve_days.kernel.observation import forget, remember
from cardfold.games.twelve_days.kernel.styles import styles_for
from cardfold.games.twelve_days.rules import result_of
from cardfold.games.twelve_days.schema import Result


def play_out(table: Table, bots: Sequence[int]) -> Result:
    plain, setup, matches = table.state, table.setup, blanks(Match, 1)
    bids = [auction.bids for auction in plain.auctions]
    reshuffled = last_reshuffled(len(plain.stock), plain.discards, bids) if plain.reshuffles else ()
    held = [  # in the kernel, a card stays in its hand until the turn ends
        packed(hand) + (0 if card is None else packed((card,)))
        for hand, card in zip(plain.hands, plain.laid, strict=True)
    ]
    _set_seats(matches, numbers(held), numbers([*map(masked, plain.gifts)]))
    _set_piles(
        matches, numbers(plain.stock), packed(plain.discards), plain.reshuffles, packed(reshuffled)
    )
    _set_days(
        matches,
        numbers(sum(plain.exchanges, ())),
        numbers(sum(bids, ())),
        masked(plain.on_offer),
        carries_over(setup.options.unwon_gift),
    )
    _set_chance(matches, keys(setup.seed, setup.seats, "reshuffle"), setup.deal)
    lineup, won = np.array([bots], np.uint8), np.empty((2, setup.seats), np.int64)
    shared = blanks(Simulator, 1)[0], styles_for(setup.seats), policy()
    play = partial(play_on, *shared, matches, lineup, ONLY_ROW, 0, 0)
    for seat, card in enumerate(plain.laid):
        if card is not None:  # play stops at a human, so that this card can be put in
            lineup[0, seat] = HUMAN
            play()
            _lay(matches, card)
            lineup[0, seat] = bots[seat]
    play()
    _read_winnings(matches, won)
    gifts_won, majorities = (tuple(map(_values, row)) for row in won.tolist())
    return result_of(gifts_won, majorities, plain.days)


@cache
def _values(bits: int) -> Cards:
    return tuple(value for value in range(VALUES) if bits >> value & 1)


@compiled
def _set_seats(matches: Array, hands: Array, gifts: Array) -> None:
    state = matches[0].state
    state.seats = len(hands)
    for seat in range(state.seats):
        state.hands[seat], state.gifts[seat] = hands[seat], gifts[seat]


@compiled
def _set_piles(matches: Array, stock: Array, discards: int, reshuffles: int, latest: int) -> None:
    state = matches[0].state
    for place in range(len(stock)):
        state.stock[place] = stock[place]
    state.bottom, state.discards = len(stock), discards
    state.reshuffles, state.reshuffled = reshuffles, latest


@compiled
def _set_days(matches: Array, given: Array, bids: Array, on_offer: int, carries: bool) -> None:
    state, memory = matches[0].state, matches[0].memory
    state.turn, state.on_offer, state.carries_over = 1, on_offer, carries
    forget(memory)
    while state.turn <= (len(given) + len(bids)) // state.seats:
        cards, first = given if state.turn % 2 else bids, (state.turn - 1) // 2 * state.seats
        for seat in range(state.seats):
            state.laid[seat] = cards[first + seat]
        remember(memory, state)
        state.turn += 1


@compiled
def _set_chance(matches: Array, keys: Array, deal: int) -> None:
    match = matches[0]
    match.deal = deal
    for word in range(4):
        match.state.reshuffle_key[word] = stir(keys[-1], deal)[word]
        for seat in range(match.state.seats):
            match.bot_keys[seat, word] = stir(keys[seat], deal)[word]


@compiled
def _lay(matches: Array, card: int) -> None:
    match = matches[0]
    match.state.laid[match.seat] = card
    match.seat += 1


@compiled
def _read_winnings(matches: Array, won: Array) -> None:
    state = matches[0].state
    for seat in range(state.seats):
        won[0, seat], won[1, seat] = state.gifts[seat], state.majorities[seat]
