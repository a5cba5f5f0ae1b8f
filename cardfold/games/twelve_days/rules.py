"""12 Days. rules.md has the rules and our rulings in full."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from cardfold.engine import (
    Figure,
    Game,
    GameFinished,
    Generator,
    IllegalMove,
    Json,
    Setup,
    invalid,
    limits,
)
from cardfold.engine.events import tag_of
from cardfold.games.cards import Hands, require_held
from cardfold.games.stock import check_layout, deal_hands_and_stock, undealt
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.events import (
    AnyEvent,
    BidLaid,
    Dealt,
    Drew,
    Exchanged,
    Gave,
    Reshuffled,
    Revealed,
)
from cardfold.games.twelve_days.imagining import imagine
from cardfold.games.twelve_days.schema import (
    DAYS,
    Bid,
    Give,
    Layout,
    Options,
    Result,
    Secrets,
    View,
)
from cardfold.games.twelve_days.state import State, evolve
from cardfold.games.twelve_days.styles import greedy
from cardfold.games.unseen import any_deal

HAND_SIZE = 12


class TwelveDays(Game[State, Give | Bid, AnyEvent]):
    id = "twelve_days"
    name = "12 Days"
    summary = (
        "Each day, give a card to your left, then bid one for the day's gift. Equal bids cancel, "
        "and the lowest one left wins. After twelve days you score your gifts, plus each value of "
        "which nobody holds more cards than you."
    )
    seats = range(3, limits.SEATS + 1)
    options, layout, result = Options, Layout, Result
    figures = (
        Figure("score", itemgetter("scores"), per_seat=True),
        Figure("gift_points", lambda result: list(map(sum, result["gifts"])), per_seat=True),
        Figure("majority_points", lambda r: list(map(sum, r["majorities"])), per_seat=True),
    )
    bots = ("random", "greedy", "search", "expert")
    kernel = f"{__package__}.kernel"

    def check(self, setup: Setup[Options, Layout]) -> None:
        if setup.layout is None:
            return
        check_layout(setup.layout, setup.seats, DECK)
        if (stock := len(undealt(setup.layout, DECK))) < setup.seats:
            message = (
                f"The stock needs a card for each of the {setup.seats} seats, but has {stock}."
            )
            raise invalid({"layout.stock": [message]})

    def deal(self, setup: Setup[Options, Layout]) -> Dealt:
        return Dealt(*deal_hands_and_stock(setup, DECK, HAND_SIZE), DAYS)

    def to_move(self, state: State) -> list[int]:
        is_laying = state.phase in ("give", "bid")
        return [seat for seat, card in enumerate(state.laid) if card is None] if is_laying else []

    def legal_moves(self, state: State, seat: int) -> list[Give | Bid]:
        move: Callable[[int], Give | Bid] = Give if state.phase == "give" else Bid
        return [*map(move, dict.fromkeys(state.hands[seat]))]

    def decide(self, state: State, seat: int, move: Give | Bid) -> Gave | BidLaid:
        if (action := tag_of(type(move))) != state.phase:
            raise IllegalMove(f"It is time to {state.phase} a card, not to {action} one.")
        require_held(state.hands[seat], [move.card])
        return Gave(seat, move.card) if isinstance(move, Give) else BidLaid(seat, move.card)

    def follow_up(
        self, setup: Setup[Options, Layout], state: State
    ) -> AnyEvent | GameFinished | None:
        if state.phase == "score":
            return GameFinished(self.score(state))
        if None in state.laid:
            return None
        laid = tuple(card for card in state.laid if card is not None)
        if state.phase == "give":
            return Exchanged(state.day, laid)
        if state.phase == "bid":
            return self._reveal(setup.options, state, laid)
        if len(state.stock) < setup.seats:
            # Putting the new stock under the old one is the same as waiting until that runs out.
            chance = setup.chance("reshuffle", state.reshuffles)
            return Reshuffled(tuple(chance.shuffled(state.discards)))
        return Drew(state.day, state.stock[: setup.seats])

    def winning_bid(self, standing: Sequence[int]) -> int:
        """Among those that no other cancels."""
        return min(standing)

    def _reveal(self, options: Options, state: State, bids: tuple[int, ...]) -> Revealed:
        standing = [card for card in bids if bids.count(card) == 1]
        carries = options.unwon_gift == "carry_over" and state.day < state.days
        return Revealed(
            day=state.day,
            bids=bids,
            cancelled=tuple(sorted(set(bids) - set(standing))),
            winner=bids.index(self.winning_bid(standing)) if standing else None,
            gifts=state.on_offer,
            carried_over=carries and not standing,
        )

    def score(self, state: State) -> Result:
        values = sorted({card for hand in state.hands for card in hand} - {0})
        most = {value: max(hand.count(value) for hand in state.hands) for value in values}
        majorities = [[v for v in values if hand.count(v) == most[v]] for hand in state.hands]
        return result_of(state.gifts, majorities, state.days)

    evolve = staticmethod(evolve)

    def show(self, state: State, seat: int | None) -> View:
        view: View = {
            "day": state.day,
            "phase": state.phase,
            "on_offer": state.on_offer,
            "gifts": state.gifts,
            "auctions": state.auctions,
            "discards": state.discards,
            "reshuffles": state.reshuffles,
            "hand_sizes": [*map(len, state.hands)],
            "stock_size": len(state.stock),
        }
        if seat is not None:
            view["hand"] = state.hands[seat]
            view["laid"] = state.laid[seat]
            view["gave"] = [given[seat] for given in state.exchanges]
            view["got"] = [given[seat - 1] for given in state.exchanges]
        return view

    def choose(self, bot: str, view: Json, chance: Generator) -> Give | Bid | Json:
        return greedy(view) if bot == "greedy" else super().choose(bot, view, chance)

    def imagine(self, setup: Setup[Options, Layout], view: Json) -> State:
        return imagine(view, any_deal(self, setup), setup.chance("imagine"))

    def show_secrets(self, state: State) -> Secrets:
        return {
            "hands": state.hands,
            "stock": state.stock,
            "laid_by_seat": state.laid,
            "exchanges": state.exchanges,
        }


def result_of(gifts: Hands, majorities: Sequence[Sequence[int]], days: int) -> Result:
    scores = [sum(won) + sum(held) for won, held in zip(gifts, majorities, strict=True)]
    return {
        "outcome": "won",
        "winners": [seat for seat, score in enumerate(scores) if score == max(scores)],
        "rounds": days,
        "scores": scores,
        "gifts": gifts,
        "majorities": majorities,
    }
