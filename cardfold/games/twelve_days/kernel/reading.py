"""A match for the kernel, from a state of the plain rules or from a seat's view."""

import msgspec

from cardfold.compiled.chance import Array
from cardfold.compiled.jit import compiled
from cardfold.compiled.records import blank, boxed
from cardfold.compiled.resuming import masked, numbers, packed
from cardfold.engine import Json, replace
from cardfold.games.twelve_days import GAME
from cardfold.games.twelve_days import state as plain
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.imagining import last_reshuffled, open_part
from cardfold.games.twelve_days.kernel.games import Match, carries_over
from cardfold.games.twelve_days.kernel.observation import remember
from cardfold.games.twelve_days.rules import DAYS
from cardfold.games.twelve_days.schema import View
from cardfold.games.unseen import require


def match_from_view(view: Json) -> Match:
    """What the seat cannot see is made up, so this is only good for what it observes."""
    shown, seat = msgspec.convert(view["state"], View), view["seat"]
    sizes, is_playing = shown["hand_sizes"], view["status"] == "playing"
    per_seat = (shown["gifts"], *(auction.bids for auction in shown["auctions"]))
    require(len(sizes) in GAME.seats, "it has too many seats, or too few")
    require({*map(len, per_seat)} == {len(sizes)}, "not all of it is for as many seats")
    require(len(shown["gave"]) - len(shown["auctions"]) in (0, 1), "its days do not agree")
    hands = [DECK[:size] for size in sizes]
    laid = [0 if is_playing and s not in view["to_move"] else None for s in range(len(sizes))]
    hands[seat], laid[seat] = shown["hand"], shown["laid"]
    exchanges = [[0] * len(sizes) for _ in shown["gave"]]
    for given, gave, got in zip(exchanges, shown["gave"], shown["got"], strict=True):
        given[seat], given[seat - 1] = gave, got
    made_up = replace(
        open_part(shown, DAYS),
        hands=tuple(hands),
        laid=tuple(laid),
        stock=DECK[: shown["stock_size"]],
        exchanges=tuple(map(tuple, exchanges)),
    )
    return match_from(made_up, view["options"]["unwon_gift"])


def match_from(state: plain.State, unwon_gift: str) -> Match:
    read_into(boxed(match := blank(Match)), state, unwon_gift)
    return match


def read_into(matches: Array, state: plain.State, unwon_gift: str) -> None:
    """As this turn began: in the kernel, a card stays in its hand until the turn ends."""
    bids = [auction.bids for auction in state.auctions]
    latest = last_reshuffled(len(state.stock), state.discards, bids) if state.reshuffles else ()
    held = [
        packed(hand) + (0 if card is None else packed((card,)))
        for hand, card in zip(state.hands, state.laid, strict=True)
    ]
    _set_seats(matches, numbers(held), numbers([*map(masked, state.gifts)]))
    stock, discards = numbers(state.stock), packed(state.discards)
    _set_piles(matches, stock, discards, state.reshuffles, packed(latest))
    given, bid = numbers(sum(state.exchanges, ())), numbers(sum(bids, ()))
    _set_days(matches, given, bid, masked(state.on_offer), carries_over(unwon_gift))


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
    while state.turn <= (len(given) + len(bids)) // state.seats:
        cards, first = given if state.turn % 2 else bids, (state.turn - 1) // 2 * state.seats
        for seat in range(state.seats):
            state.laid[seat] = cards[first + seat]
        remember(memory, state)
        state.turn += 1
