"""A state of 12 Days that fits a view. A layout may have left any of the unseen cards out."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from cardfold.engine import Generator, Json, replace
from cardfold.games.cards import Cards, Hands, with_card, without
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.events import Dealt
from cardfold.games.twelve_days.schema import Secrets, View
from cardfold.games.twelve_days.state import State
from cardfold.games.unseen import in_order, less, mixed, require, take, unseen_cards


def imagine(view: Json, dealt: Dealt, chance: Generator) -> State:
    """`dealt` is any deal of the game, which tells its deck and its length."""
    shown = msgspec.convert(view["state"], View)
    state = open_part(shown, dealt.days)
    if "hands" in view["state"]:
        state = _with_open_cards(state, msgspec.convert(view["state"], Secrets))
    else:
        state = _with_any_cards(state, view, shown, dealt, chance)
    _check(state, dealt, view["turn"])
    return state


def open_part(shown: View, days: int) -> State:
    """What all seats see."""
    return State(
        days=days,
        day=shown["day"],
        phase=shown["phase"],
        discards=shown["discards"],
        on_offer=shown["on_offer"],
        gifts=shown["gifts"],
        auctions=tuple(shown["auctions"]),
        reshuffles=shown["reshuffles"],
    )


def last_reshuffled(stock_size: int, discards: Sequence[int], bids: Sequence[Cards]) -> Cards:
    """Go through the days again. Between them, stock and discards always have the same number."""
    outside_hands = stock_size + len(discards)
    reshuffled: Cards = ()
    since: Cards = ()
    for day in bids:
        if outside_hands - len(since) < len(day):
            reshuffled, since = since, ()
        since += day
    return reshuffled


def _with_open_cards(state: State, cards: Secrets) -> State:
    laid, exchanges = tuple(cards["laid_by_seat"]), cards["exchanges"]
    return replace(
        state, hands=cards["hands"], stock=cards["stock"], laid=laid, exchanges=exchanges
    )


def _with_any_cards(
    state: State, view: Json, shown: View, dealt: Dealt, chance: Generator
) -> State:
    seat, seats = view["seat"], range(len(shown["hand_sizes"]))
    has_laid = [other not in view["to_move"] for other in seats]
    known = _known_holdings(shown, seat)
    gaps = [shown["hand_sizes"][s] + has_laid[s] - len(known[s]) for s in seats]
    bids = [auction.bids for auction in state.auctions]
    reshuffled = last_reshuffled(shown["stock_size"], state.discards, bids)
    placed = sum(known, state.discards)
    unseen = unseen_cards(placed, dealt, DECK, reshuffled)
    stock, rest = _part(unseen, reshuffled, placed, shown["stock_size"], sum(gaps), chance)

    held = tuple(tuple(sorted((*known[s], *take(rest, gaps[s])))) for s in seats)
    laid = [_any_of(held[s], chance) if has_laid[s] else None for s in seats]
    if seat is not None:
        laid[seat] = shown["laid"]
    return replace(
        state,
        hands=tuple(map(_less_laid, held, laid)),
        laid=tuple(laid),
        stock=stock,
        exchanges=_exchanges(shown, seat, held, chance),
    )


def _known_holdings(shown: View, seat: int | None) -> list[Cards]:
    """What each seat is sure to hold. A card that is laid face down counts as held."""
    known: list[Cards] = [()] * len(shown["hand_sizes"])
    if seat is None:
        return known
    hand, laid, left = shown["hand"], shown["laid"], (seat + 1) % len(known)
    known[seat] = hand if laid is None else with_card(hand, laid)
    for given in shown["gave"][-1:]:
        if shown["phase"] == "bid" or shown["auctions"][-1].bids[left] != given:
            known[left] = (given,)
    return known


def _part(
    unseen: Cards, reshuffled: Cards, placed: Cards, stock_size: int, gaps: int, chance: Generator
) -> tuple[Cards, list[int]]:
    """The stock, and the cards for the gaps in the hands."""
    if not reshuffled:
        cards = mixed(unseen, chance)
        return tuple(take(cards, stock_size)), cards
    # The stock has only reshuffled cards, and none of those can have been left out by a layout.
    in_play = Counter(reshuffled) - Counter(placed)
    stock = mixed(in_order(in_play), chance)[gaps:]
    others = mixed(in_order(less(Counter(unseen) & Counter(reshuffled), stock)), chance)
    stock += take(others, stock_size - len(stock))
    drawn = in_order(in_play - Counter(stock))
    others = mixed(in_order(less(Counter(unseen), stock + drawn)), chance)
    return tuple(mixed(stock, chance)), mixed(drawn + take(others, gaps - len(drawn)), chance)


def _exchanges(shown: View, seat: int | None, held: Hands, chance: Generator) -> Hands:
    """What others gave is made up from what their neighbours hold, so that their views fit too."""
    days = shown["day"] - (shown["phase"] == "give")
    require(days <= len(shown["auctions"]) + 1, "its day does not go with its auctions")
    exchanges = [[_any_of(cards, chance) for cards in (*held[1:], held[0])] for _ in range(days)]
    if seat is not None:
        for given, gave, got in zip(exchanges, shown["gave"], shown["got"], strict=True):
            given[seat], given[seat - 1] = gave, got
    return tuple(map(tuple, exchanges))


def _less_laid(held: Cards, laid: int | None) -> Cards:
    return held if laid is None else without(held, [laid])


def _any_of(cards: Cards, chance: Generator) -> int:
    require(cards, "a seat has no cards")
    return cards[chance.below(len(cards))]


def _check(state: State, dealt: Dealt, turn: int) -> None:
    seats, bids = len(dealt.hands), tuple(auction.bids for auction in state.auctions)
    turns = 2 * state.day - 2 + {"give": 0, "bid": 1, "draw": 2, "score": 2}[state.phase]
    counts = (len(state.exchanges), len(bids), turn)
    fits = 1 <= state.day <= state.days and counts == (turns - turns // 2, turns // 2, turns + 1)
    require(fits, "its day and phase do not go with its turn and its past")
    per_seat = (state.hands, state.laid, state.gifts, *state.exchanges, *bids)
    require({len(one) for one in per_seat} == {seats}, f"not all of it is for {seats} seats")
    gifts = sum(state.gifts, state.on_offer)
    require(sorted(gifts) == sorted({*gifts} & {*range(1, state.day + 1)}), "its gifts are wrong")
    laid = tuple(card for card in state.laid if card is not None)
    cards = tuple(sorted(sum(state.hands, state.stock + state.discards + laid)))
    deck = cards + unseen_cards(cards, dealt, DECK)
    require({*sum(state.exchanges + bids, ())} <= {*deck}, "its past has cards of no deck")
    require(len(state.stock + state.discards) >= seats, "its stock is too small")
    holding = (hand or card is not None for hand, card in zip(state.hands, state.laid, strict=True))
    require(all(holding), "a seat has no cards")
