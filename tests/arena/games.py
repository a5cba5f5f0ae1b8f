"""Small games whose right answers are known, as the files that a user would write."""

BASE = """
from typing import Literal, TypedDict
from cardfold.engine import *

class Say(Move):
    word: Literal["yes", "no"]
class Dealt(Event):
    cards: tuple[int, ...]
class Said(MoveEvent):
    word: Literal["yes", "no"]
    def move(self): return Say(self.word)
class State(Value):
    cards: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
class View(TypedDict):
    card: int | None
    words: list[str]

class Small(Game[State, Say, Dealt | Said]):
    id, name, seats = "small", "Small", range(2, 3)
    def deal(self, setup): return Dealt(tuple(setup.chance("deal").shuffled(range(3))))
    def to_move(self, state): return [len(state.words) % 2]
    def legal_moves(self, state, seat): return [Say("yes"), Say("no")]
    def decide(self, state, seat, move): return Said(seat, move.word)
    def evolve(self, state, event):
        if isinstance(event, Dealt): return State(event.cards)
        return State(state.cards, (*state.words, event.word))
    def show(self, state, seat) -> View:
        card = None if seat is None else state.cards[seat]
        return {"card": card, "words": state.words[-3:]}
    def follow_up(self, setup, state):
        if (ending := self.end(state.cards, state.words)) is not None:
            outcome = "won" if ending["winners"] else "draw"
            return GameFinished({"outcome": outcome, "rounds": 1} | ending)
"""
# Yes bets or calls, and no checks or folds.
KUHN = f"""{BASE}
class Chips(Result):
    chips: list[int]
class Kuhn(Small):
    result, payoff_range = Chips, (-2, 2)
    figures = (Figure("chips", lambda result: result["chips"], per_seat=True),)
    def payoffs(self, result): return result["chips"]
    def end(self, cards, words):
        if len(words) < 2 or words == ("no", "yes"): return None
        folded = words[-2:] == ("yes", "no")
        winner = len(words) % 2 if folded else int(cards[1] > cards[0])
        stake = 1 + (words[-1] == "yes")
        return dict(winners=[winner], chips=[stake if s == winner else -stake for s in (0, 1)])
GAME = Kuhn()
"""
EQUILIBRIUM = """
BETS = {"": (0, 0, 0), "no": (1 / 3, 0, 1), "yes": (0, 1 / 3, 1), "no yes": (0, 1 / 3, 1)}
def choose(view, rng):
    chance = BETS[" ".join(view["state"]["words"])][view["state"]["card"]]
    return view["legal_moves"][rng.random() >= chance]
"""
# Whoever says no loses, and anything else is a draw.
DRAWS = f"""{BASE}
class Draws(Small):
    def end(self, cards, words):
        if len(words) == 2:
            return dict(winners=[words.index("yes")] if len(set(words)) == 2 else [])
GAME = Draws()
"""
# All win if all say yes.
TOGETHER = f"""{BASE}
class Together(Small):
    outcomes = dict(won="Won.", lost="Lost.")
    def end(self, cards, words):
        if len(words) == 2:
            return dict(winners=[], outcome="lost") if "no" in words else dict(winners=[0, 1])
GAME = Together()
"""
PAID_TOGETHER = TOGETHER + "Together.payoffs = lambda self, r: [bool(r['winners'])] * 2"
# A no costs points, and the fewest win.
GOLF = f"""{BASE}
class Scores(Result):
    scores: list[int]
class Golf(Small):
    result = Scores
    figures = (Figure("score", lambda r: r["scores"], per_seat=True, lower_is_better=True),)
    def end(self, cards, words):
        if len(words) == 2:
            scores = [10 * card + (word == "no") for card, word in zip(cards, words)]
            return dict(winners=[scores.index(min(scores))], scores=scores)
GAME = Golf()
"""


def lasting(moves):
    return f"""{BASE}
class Long(Small):
    def evolve(self, state, event):
        return State((0, 0, state.cards[2] + 1 if state.cards else 0))
    def end(self, cards, words): return dict(winners=[0]) if cards[2] == {moves} else None
GAME = Long()
"""
