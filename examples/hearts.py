"""Hearts, for four. Each heart that you take costs 1 point, and the queen of spades 13.

Pass three cards: to the left, in later hands to the right, then across, then none. The 2 of clubs
leads. Follow suit if you can. Keep points out of the first trick, and lead no heart until one has
been played, unless you have no choice. Take all 26 points, and the others get them instead.
The lowest score wins.
"""

from collections.abc import Sequence
from itertools import combinations
from operator import itemgetter
from typing import Annotated

from cardfold import cards, engine
from cardfold.cards import FRENCH, Dealt, Exchanged, Pass, Passed, Play, Played, Public, TrickWon
from cardfold.engine import Figure, GameFinished, IllegalMove, Setup, replace, with_seat

POINTS = dict.fromkeys(cards.of_suit(FRENCH.cards, "H"), 1) | {"QS": 13}
PLACES = (0, 1, 3, 2)  # to the left, that the cards are passed, by the hand's number
NOTHING = ((),) * 4


class Options(engine.Value):
    hands: Annotated[int, engine.about("How many hands are played.", ge=1, le=100)] = 1


class Led(engine.Event):
    leader: Annotated[int, engine.public("The seat that holds the 2 of clubs.")]


class State(engine.Value):
    hands: cards.Hands = NOTHING
    passing: cards.Hands = NOTHING
    gave: cards.Remembered = NOTHING
    trick: cards.Trick = ()
    tricks: cards.Tricks = ()
    hand_number: Public[int] = 0
    leader: Public[int | None] = None  # until the cards have been passed
    hearts_broken: Public[bool] = False
    points: Public[tuple[int, ...]] = (0,) * 4  # in this hand
    earlier_points: Public[tuple[int, ...]] = (0,) * 4


class Result(engine.Result):
    points: Sequence[int]


AnyEvent = Dealt | Passed | Exchanged | Led | Played | TrickWon


class Hearts(cards.CardGame[State, Pass | Play, AnyEvent]):
    id, name = "hearts", "Hearts"
    summary = "Follow suit, and take neither hearts nor the queen of spades. Few points win."
    seats, options, result = range(4, 5), Options, Result
    figures = (Figure("points", itemgetter("points"), per_seat=True, lower_is_better=True),)

    def deal(self, setup: Setup[Options]) -> Dealt:
        return self.dealt(setup, 13)

    def to_move(self, state: State) -> list[int]:
        if state.leader is None:
            return [seat for seat in range(4) if not state.passing[seat]]
        return [(state.leader + len(state.trick)) % 4]

    def legal_moves(self, state: State, seat: int) -> list[Pass] | list[Play]:
        if state.leader is None:
            return list(map(Pass, combinations(state.hands[seat], 3)))
        return list(map(Play, playable(state, state.hands[seat])))

    def decide(self, state: State, seat: int, move: Pass | Play) -> Passed | Played:
        if state.leader is None:
            if not isinstance(move, Pass) or len(move.cards) != 3:
                raise IllegalMove("Pass three cards.")
            cards.require_held(state.hands[seat], move.cards)
            return Passed(seat, FRENCH.sorted(move.cards))
        allowed = playable(state, state.hands[seat])
        if not isinstance(move, Play) or move.card not in allowed:
            raise IllegalMove(f"Play one of {' '.join(allowed)}.")
        return Played(seat, move.card)

    def follow_up(self, setup: Setup[Options], state: State) -> AnyEvent | GameFinished | None:
        if len(state.trick) == 4:
            return TrickWon(FRENCH.winner(state.trick))
        if state.leader is None and all(state.passing):
            return Exchanged(cards.passed_on(state.passing, PLACES[state.hand_number % 4]))
        if state.leader is None and (any(state.gave) or not PLACES[state.hand_number % 4]):
            return Led(next(seat for seat in range(4) if "2C" in state.hands[seat]))
        if len(state.tricks) < 13:
            return None
        if state.hand_number < setup.options.hands:
            return self.dealt(setup, 13, step=state.hand_number)
        points = totals(state)
        winners = [seat for seat in range(4) if points[seat] == min(points)]
        ending = {"outcome": "won", "winners": winners, "rounds": state.hand_number}
        return GameFinished(ending | {"points": points})

    def evolve(self, state: State, event: AnyEvent) -> State:
        match event:
            case Played(seat, card):
                hands = cards.take(state.hands, seat, [card])
                trick, broken = (*state.trick, cards.Laid(seat, card)), state.hearts_broken
                return replace(state, hands=hands, trick=trick, hearts_broken=broken or "H" in card)
            case TrickWon(winner):
                taken = state.points[winner] + sum(POINTS.get(laid.card, 0) for laid in state.trick)
                points, tricks = (
                    with_seat(state.points, winner, taken),
                    (*state.tricks, state.trick),
                )
                return replace(state, trick=(), tricks=tricks, leader=winner, points=points)
            case Passed(seat, three):
                passing = with_seat(state.passing, seat, three)
                return replace(state, hands=cards.take(state.hands, seat, three), passing=passing)
            case Exchanged(got):
                hands = tuple(FRENCH.sorted(state.hands[seat] + got[seat]) for seat in range(4))
                return replace(state, hands=hands, passing=NOTHING, gave=state.passing)
            case Led(leader):
                return replace(state, leader=leader)
            case Dealt(hands):
                return State(hands, hand_number=state.hand_number + 1, earlier_points=totals(state))

    def ruled_out(self, state: State, seat: int) -> list[str]:
        lacking = cards.of_suit(FRENCH.cards, cards.void_suits((*state.tricks, state.trick), seat))
        got = cards.passed_on(state.gave, PLACES[state.hand_number % 4])
        elsewhere = [card for other in range(4) if other != seat for card in got[other]]
        return lacking + elsewhere + ["2C"] * (state.leader not in (None, seat))


def playable(state: State, hand: cards.Cards) -> Sequence[str]:
    if not state.trick:
        if not state.tricks:
            return ["2C"]
        return hand if state.hearts_broken else cards.of_suit(hand, "CDS") or hand
    allowed = cards.following(hand, state.trick)
    return allowed if state.tricks else [card for card in allowed if card not in POINTS] or allowed


def totals(state: State) -> tuple[int, ...]:
    points = [26 - taken for taken in state.points] if 26 in state.points else state.points
    return tuple(map(sum, zip(state.earlier_points, points, strict=True)))


GAME = Hearts()
