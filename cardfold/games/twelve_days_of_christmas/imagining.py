"""A state of 12 Days of Christmas that fits a view. A layout may have left unseen cards out."""

import msgspec

from cardfold.engine import Generator, Json
from cardfold.games.stock import Dealt, OpenHoldings
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.schema import View
from cardfold.games.twelve_days_of_christmas.state import State
from cardfold.games.unseen import mixed, require, take, unseen_cards


def imagine(view: Json, dealt: Dealt, chance: Generator) -> State:
    """`dealt` is any deal of the game, which tells its deck."""
    shown, seats = msgspec.convert(view["state"], View), range(len(dealt.hands))
    turns = sum(shown["past_tricks"], shown["trick"])
    require(view["turn"] == len(turns) + 1, "its turn does not go with its tricks")
    named = {shown["leader"], *(turn.seat for turn in turns)}
    require(named <= {*seats}, "its tricks name a seat that is not there")
    require(len(shown["hand_sizes"]) == len(seats), f"not all of it is for {len(seats)} seats")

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
