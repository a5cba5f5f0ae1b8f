"""Goofspiel, for two. Each holds the cards 1 to 13, and there are prizes of 1 to 13 points.

The prizes are shown one by one, in a random order. For each, both bid a card in secret. The higher
bid takes the prize, and a tie loses it. The most points win.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import Annotated, NotRequired, TypedDict, assert_never

from cardfold import engine
from cardfold.engine import Figure, GameFinished, IllegalMove, Setup, replace, with_seat

Cards = tuple[int, ...]
CARDS = tuple(range(1, 14))


class Bid(engine.Move):
    card: Annotated[int, engine.about(ge=min(CARDS), le=max(CARDS))]


class Dealt(engine.Event):
    hand: Annotated[Cards, engine.public("What each seat starts with.")]
    prizes: Cards  # secret, as is every field that does not say otherwise


class PrizeShown(engine.Event):
    prize: Annotated[int, engine.public()]


class BidLaid(engine.MoveEvent):
    card: Annotated[int, engine.to_mover()]

    def move(self) -> Bid:
        return Bid(self.card)


class Revealed(engine.Event):
    bids: Annotated[Cards, engine.public()]
    winner: Annotated[int | None, engine.public("Null on a tie.")]


AnyEvent = Dealt | PrizeShown | BidLaid | Revealed


class State(engine.Value):
    hands: tuple[Cards, ...] = ((), ())  # a bid stays in its hand until it is revealed
    prizes: Cards = ()  # those still face down
    prize: int | None = None
    bids: tuple[int | None, ...] = (None, None)
    scores: tuple[int, ...] = (0, 0)


class View(TypedDict):
    prize: int | None
    prizes_left: Sequence[int]
    scores: Sequence[int]
    cards_left: Sequence[Cards]
    bid: NotRequired[int | None]


class Result(engine.Result):
    scores: Sequence[int]


class Goofspiel(engine.Game[State, Bid, AnyEvent]):
    id = "goofspiel"
    name = "Goofspiel"
    summary = "A prize is shown, and both bid a card. The higher bid takes it; a tie loses it."
    seats = range(2, 3)
    result = Result
    figures = (Figure("score", itemgetter("scores"), per_seat=True),)

    def deal(self, setup: Setup) -> Dealt:
        return Dealt(CARDS, tuple(setup.chance("deal").shuffled(CARDS)))

    def to_move(self, state: State) -> list[int]:
        return [seat for seat, bid in enumerate(state.bids) if state.prize and bid is None]

    def legal_moves(self, state: State, seat: int) -> list[Bid]:
        return [Bid(card) for card in state.hands[seat]]

    def decide(self, state: State, seat: int, move: Bid) -> BidLaid:
        if move.card not in state.hands[seat]:
            raise IllegalMove(f"You have bid the {move.card} already.")
        return BidLaid(seat, move.card)

    def follow_up(self, setup: Setup, state: State) -> AnyEvent | GameFinished | None:
        if state.prize is None:
            return PrizeShown(state.prizes[0]) if state.prizes else GameFinished(ending(state))
        first, second = state.bids
        if first is None or second is None:
            return None
        return Revealed((first, second), None if first == second else int(second > first))

    def evolve(self, state: State, event: AnyEvent) -> State:
        match event:
            case Dealt(hand, prizes):
                return State(hands=(hand, hand), prizes=prizes)
            case PrizeShown(prize):
                return replace(state, prize=prize, prizes=state.prizes[1:])
            case BidLaid(seat, card):
                return replace(state, bids=with_seat(state.bids, seat, card))
            case Revealed(bids, winner):
                hands = tuple(map(without, state.hands, bids))
                scores = state.scores
                if winner is not None and state.prize:
                    scores = with_seat(scores, winner, scores[winner] + state.prize)
                return State(hands, state.prizes, scores=scores)
            case _:
                assert_never(event)

    def show(self, state: State, seat: int | None) -> View:
        view: View = {
            "prize": state.prize,
            "prizes_left": sorted(state.prizes),
            "scores": state.scores,
            "cards_left": state.hands,
        }
        return view if seat is None else {**view, "bid": state.bids[seat]}

    def imagine(self, setup: Setup, view: engine.Json) -> State:
        """The order of the prizes is hidden, and so is a bid that the rival has laid."""
        shown, chance = view["state"], setup.chance("imagine")
        hands = tuple(map(tuple, shown["cards_left"]))
        bids = [
            hand[chance.below(len(hand))]
            if shown["prize"] and seat not in view["to_move"]
            else None
            for seat, hand in enumerate(hands)
        ]
        if view["seat"] is not None:
            bids[view["seat"]] = shown["bid"]
        prizes = tuple(chance.shuffled(shown["prizes_left"]))
        return State(hands, prizes, shown["prize"], tuple(bids), tuple(shown["scores"]))


def without(hand: Cards, bid: int) -> Cards:
    return tuple(card for card in hand if card != bid)


def ending(state: State) -> Result:
    winners = [seat for seat, score in enumerate(state.scores) if score > min(state.scores)]
    outcome = "won" if winners else "draw"
    return {"outcome": outcome, "winners": winners, "rounds": len(CARDS), "scores": state.scores}


GAME = Goofspiel()
