"""Between the plain rules of 12 Days and a match: the `Conversion` of compiled/matches."""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import ne

import msgspec
import numpy as np

from cardfold.compiled.hands import VALUES, hold, one, pack, stock_of, unpack
from cardfold.compiled.jit import compiled
from cardfold.compiled.kernel import Array, mask
from cardfold.compiled.lanes import lowest_bit
from cardfold.compiled.records import blanks
from cardfold.engine import Json, Move, Setup, replace
from cardfold.engine.table import Table
from cardfold.games import stock
from cardfold.games.cards import Cards
from cardfold.games.twelve_days import GAME, rules
from cardfold.games.twelve_days import state as plain
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.events import Dealt
from cardfold.games.twelve_days.imagining import last_reshuffled, open_part
from cardfold.games.twelve_days.kernel.match import Match
from cardfold.games.twelve_days.kernel.observation import NOT_LAID, remember
from cardfold.games.twelve_days.kernel.state import State
from cardfold.games.twelve_days.rules import HAND_SIZE
from cardfold.games.twelve_days.schema import DAYS, Auction, Bid, Give, Result, View
from cardfold.games.unseen import require

MOVES: Sequence[Move] = [kind(card) for kind in (Give, Bid) for card in range(VALUES)]


def match_of(state: plain.State, unwon_gift: str, with_past: bool = True) -> Array:
    """In the kernel, a card that is laid stays in its hand until the turn ends."""
    matches, laid = blanks(Match, 1), [NOT_LAID if card is None else card for card in state.laid]
    if with_past:
        bids = [auction.bids for auction in state.auctions]
        latest = last_reshuffled(len(state.stock), state.discards, bids) if state.reshuffles else ()
        given, bid = bytes(sum(state.exchanges, ())), bytes(sum(bids, ()))
        _recall(matches, len(laid), given, bid, pack(latest))
    by_seat = np.array([*map(pack, state.hands), *map(_bits, state.gifts), *laid], np.int64)
    turn, carries = 1 + len(state.exchanges) + len(state.auctions), unwon_gift == "carry_over"
    facts = turn, _bits(state.on_offer), pack(state.discards), state.reshuffles, int(carries)
    _restore(matches, by_seat.reshape(3, -1), bytes(state.stock), facts)
    return matches


@compiled
def _recall(matches: Array, seats: int, given: bytes, bids: bytes, reshuffled: int) -> None:
    state = matches[0].state
    state.seats, state.reshuffled = seats, reshuffled
    for state.turn in range(1, 1 + (len(given) + len(bids)) // seats):
        cards, first = given if state.turn % 2 else bids, (state.turn - 1) // 2 * seats
        for seat in range(seats):
            state.laid[seat] = cards[first + seat]
        remember(matches[0].memory, state)


@compiled
def _restore(matches: Array, by_seat: Array, cards: bytes, facts: tuple[int, ...]) -> None:
    match, state = matches[0], matches[0].state
    hold(state, by_seat[0], cards)
    state.turn, state.on_offer, state.discards, state.reshuffles, state.carries_over = facts
    for seat in range(state.seats):
        state.gifts[seat], state.laid[seat] = by_seat[1, seat], by_seat[2, seat]
        if state.laid[seat] == NOT_LAID:
            match.waiting |= 1 << seat
        else:
            state.hands[seat] += one(state.laid[seat])
    match.seat, match.turn = lowest_bit(match.waiting), state.turn


def before_deal(setup: Setup) -> tuple[Array, bool, int]:
    start, shuffles, each = stock.before_deal(setup, DECK, HAND_SIZE)
    state = plain.evolve(plain.State(), Dealt(start.hands, start.stock))
    return match_of(state, setup.options.unwon_gift), shuffles, each


def match_at(table: Table, with_past: bool) -> Array:
    return match_of(table.state, table.setup.options.unwon_gift, with_past)


def match_seen(view: Json) -> Array:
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
    matches = match_of(made_up, view["options"]["unwon_gift"])
    matches["seat"] = seat
    return matches


def move_of(number: int, view: Json) -> Move:
    return Give(number) if view["state"]["phase"] == "give" else Bid(number)


def result_of(ending: np.void, seats: int) -> Result:
    gifts, majorities = ending["gifts"][:seats].tolist(), ending["majorities"][:seats].tolist()
    return rules.result_of(tuple(map(_values, gifts)), tuple(map(_values, majorities)), DAYS)


@lru_cache(maxsize=4096)
def _bits(gifts: Cards) -> int:
    require(max(gifts, default=0) <= DAYS, "its gifts are wrong")
    return mask(gifts)


@cache
def _values(bits: int) -> Cards:
    return tuple(value for value in range(VALUES) if bits >> value & 1)


def table_after(table: Table, match: Match, moves: list[int]) -> Table:
    state, now, seats = table.state, match.state, table.setup.seats
    laid, events = (*state.laid[: seats - len(table.to_move)], *moves), len(moves)
    if not state.days:  # just dealt
        state = replace(state, days=DAYS, gifts=((),) * seats, stock=stock_of(now))
    if len(laid) >= seats and state.phase == "give":
        state = replace(state, phase="bid", exchanges=(*state.exchanges, laid[:seats]))
        laid, events = laid[seats:], events + 1
    elif len(laid) >= seats:
        state = _next_day(state, now, laid[:seats])
        laid, events = laid[seats:], events + 2 + state.reshuffles - table.state.reshuffles
    hands = now.hands[:seats]
    for seat, card in enumerate(laid):
        hands[seat] -= pack((card,))
    to_move = [*range(len(laid), seats)]
    state = replace(state, hands=(*map(unpack, hands),), laid=laid + (None,) * len(to_move))
    return replace(table, state=state, seq=table.seq + events, turn=now.turn, to_move=to_move)


def _next_day(before: plain.State, now: State, bids: Cards) -> plain.State:
    gifts = tuple(map(_values, now.gifts[: len(bids)]))
    has_won = [*map(ne, gifts, before.gifts)]
    winner = has_won.index(True) if any(has_won) else None
    return replace(
        before,
        day=before.day + 1,
        phase="give",
        stock=stock_of(now),
        discards=unpack(now.discards),
        on_offer=_values(now.on_offer),
        gifts=gifts,
        auctions=(*before.auctions, Auction(before.day, bids, winner, before.on_offer)),
        reshuffles=now.reshuffles,
    )
