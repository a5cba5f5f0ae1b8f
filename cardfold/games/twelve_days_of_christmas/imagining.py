"""A state of 12 Days of Christmas that fits a view. A layout may have left unseen cards out."""

import msgspec

from cardfold.engine import Generator, Json
from cardfold.games.cards import going_left
from cardfold.games.stock import Dealt, OpenHoldings
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.schema import SEATS, View
from cardfold.games.twelve_days_of_christmas.state import State
from cardfold.games.unseen import mixed, require, take, unseen_cards


def imagine(view: Json, dealt: Dealt, chance: Generator, is_usual: bool) -> State:
    """`dealt` is any deal of the game, which tells its deck. A house rule may change who leads."""
    shown, seats = msgspec.convert(view["state"], View), range(len(dealt.hands))
    turns = sum(shown["past_tricks"], shown["trick"])
    require(view["turn"] == len(turns) + 1, "its turn does not go with its tricks")
    require(len(shown["hand_sizes"]) == len(seats), f"not all of it is for {len(seats)} seats")
    named = {shown["leader"], *(turn.seat for turn in turns)}
    require(named <= {*seats}, "its tricks name a seat that is not there")
    if is_usual:
        require_turns_in_order(shown)

    known, stock = {view["seat"]: shown.get("hand", ())}, None
    if "hands" in view["state"]:
        cards = msgspec.convert(view["state"], OpenHoldings)
        known, stock = dict(enumerate(cards["hands"])), cards["stock"]
    seen = sum((*known.values(), *(turn.cards for turn in turns)), stock or ())
    unseen = mixed(unseen_cards(seen, dealt, DECK), chance)
    return State(
        hands=tuple(
            known[seat] if seat in known else tuple(sorted(take(unseen, size)))
            for seat, size in enumerate(shown["hand_sizes"])
        ),
        stock=tuple(take(unseen, shown["stock_size"])) if stock is None else stock,
        leader=shown["leader"],
        trick=shown["trick"],
        past_tricks=tuple(shown["past_tricks"]),
    )


def require_turns_in_order(shown: View) -> None:
    """The kernel plays them again, and works out for itself whose each one is."""
    seats, tricks = len(shown["hand_sizes"]), (*shown["past_tricks"], shown["trick"])
    leader = tricks[0][0].seat if tricks[0] else shown["leader"]
    require(0 <= leader < seats <= SEATS[-1], "its tricks name a seat that is not there")
    for number, trick in enumerate(tricks, 1):
        movers = [turn.seat for turn in trick]
        require(movers == going_left(leader, seats)[: len(trick)], "its turns are out of order")
        require(not trick or trick[0].cards, "a leader has passed")
        if number < len(tricks):
            require(len(trick) == seats, "a past trick lacks a turn")
            leader = min((turn for turn in trick if turn.cards), key=lambda t: t.cards[0]).seat
    require(leader == shown["leader"], "its leader did not win the last trick")
