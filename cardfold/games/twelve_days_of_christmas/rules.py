"""12 Days of Christmas. rules.md has the rules and our rulings in full."""

from collections.abc import Iterator
from operator import itemgetter

from cardfold.engine import Figure, Game, GameFinished, Generator, IllegalMove, Json, Setup, invalid
from cardfold.engine.words import spell
from cardfold.games.cards import Cards, going_left, require_held
from cardfold.games.stock import (
    Dealt,
    OpenHoldings,
    check_layout,
    deal_hands_and_stock,
    show_holdings,
)
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.events import AnyEvent, Drew, Passed, Played, RoundWon
from cardfold.games.twelve_days_of_christmas.greedy import greedy
from cardfold.games.twelve_days_of_christmas.imagining import imagine
from cardfold.games.twelve_days_of_christmas.schema import (
    SEATS,
    Layout,
    Options,
    Pass,
    Play,
    Result,
    View,
)
from cardfold.games.twelve_days_of_christmas.state import State, evolve
from cardfold.games.unseen import any_deal


class TwelveDaysOfChristmas(Game[State, Play | Pass, AnyEvent]):
    id = "twelve_days_of_christmas"
    name = "12 Days of Christmas"
    summary = (
        "The leader plays a single card, a set or a run. The others may each play the same kind, "
        "of any length, if its lowest card is no higher than the leader's. The lowest card leads "
        "next, and everyone draws. The first to empty their hand wins."
    )
    seats = SEATS
    options, layout, result = Options, Layout, Result
    figures = (Figure("cards_left", itemgetter("cards_left"), per_seat=True, summarised=False),)
    bots = ("random", "greedy", "search", "expert")
    kernel = f"{__package__}.kernel"

    def check(self, setup: Setup[Options, Layout]) -> None:
        if setup.layout is not None:
            check_layout(setup.layout, setup.seats, DECK)
        elif setup.options.hand_size > (most := len(DECK) // setup.seats):
            message = f"Must be at most {most} with {setup.seats} players."
            raise invalid({"options.hand_size": [message]})

    def deal(self, setup: Setup[Options, Layout]) -> Dealt:
        return Dealt(*deal_hands_and_stock(setup, DECK, setup.options.hand_size))

    def to_move(self, state: State) -> list[int]:
        seats = len(state.hands)
        if state.drawing or len(state.trick) == seats or not all(state.hands):
            return []
        return [(state.leader + len(state.trick)) % seats]

    def legal_moves(self, state: State, seat: int) -> list[Play | Pass]:
        plays = combinations(state.hands[seat])
        if not state.trick:
            return [Play(cards) for cards in plays]
        return [*(Play(cards) for cards in plays if follows(cards, state.trick[0].cards)), Pass()]

    def decide(self, state: State, seat: int, move: Play | Pass) -> Played | Passed:
        if isinstance(move, Pass):
            if not state.trick:
                raise IllegalMove("The leader may not pass: play a single card, a set or a run.")
            return Passed(seat)
        cards = tuple(sorted(move.cards))
        require_held(state.hands[seat], cards)
        if kind_of(cards) is None:
            raise IllegalMove(f"{spell(cards)} is neither a set of equal cards nor a run.")
        if state.trick and not follows(cards, lead := state.trick[0].cards):
            raise IllegalMove(
                f"The lead is {spell(lead)}: play a {kind_of(lead)} with a card of {lead[0]} "
                "or lower, or pass."
            )
        return Played(seat, cards)

    def follow_up(
        self, setup: Setup[Options, Layout], state: State
    ) -> AnyEvent | GameFinished | None:
        if not all(state.hands):
            return GameFinished(_result(state))
        if state.drawing:
            seats = going_left(state.leader, setup.seats)[: len(state.stock)]
            return Drew(tuple(seats), state.stock[: len(seats)])
        if len(state.trick) < setup.seats:
            return None
        best = min((turn for turn in state.trick if turn.cards), key=lambda turn: turn.cards[0])
        draw = setup.options.draw_after_trick and bool(state.stock)
        return RoundWon(len(state.past_tricks) + 1, best.seat, best.cards[0], draw)

    evolve = staticmethod(evolve)

    def show(self, state: State, seat: int | None) -> View:
        return {
            "round": len(state.past_tricks) + 1,
            "leader": state.leader,
            "trick": state.trick,
            "past_tricks": state.past_tricks,
            **show_holdings(state.hands, state.stock, seat),
        }

    def choose(self, bot: str, view: Json, chance: Generator) -> Play | Pass | Json:
        return greedy(view) if bot == "greedy" else super().choose(bot, view, chance)

    def imagine(self, setup: Setup[Options, Layout], view: Json) -> State:
        return imagine(view, any_deal(self, setup), setup.chance("imagine"), bool(self.kernel))

    def show_secrets(self, state: State) -> OpenHoldings:
        return {"hands": state.hands, "stock": state.stock}


def kind_of(cards: Cards) -> str | None:
    if len(cards) == 1:
        return "single card"
    if len(set(cards)) == 1:
        return "set"
    if cards and cards == tuple(range(cards[0], cards[0] + len(cards))):
        return "run"
    return None


def combinations(hand: Cards) -> Iterator[Cards]:
    """Singles, then sets, then runs; each kind by its lowest card, then by its length."""
    values = dict.fromkeys(hand)
    yield from ((value,) for value in values)
    yield from ((value,) * size for value in values for size in range(2, hand.count(value) + 1))
    for low in values:
        high = low + 1
        while high in values:
            yield tuple(range(low, high + 1))
            high += 1


def follows(cards: Cards, lead: Cards) -> bool:
    return cards[0] <= lead[0] and kind_of(cards) == kind_of(lead)


def _result(state: State) -> Result:
    return {
        "outcome": "won",
        "winners": [state.hands.index(())],
        "rounds": len(state.past_tricks) + 1,
        "cards_left": [len(hand) for hand in state.hands],
    }
