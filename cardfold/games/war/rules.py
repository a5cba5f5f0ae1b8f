"""War, as played in Greece. rules.md has the rules and our rulings in full."""

from collections.abc import Mapping
from itertools import compress
from operator import itemgetter
from typing import ClassVar

from cardfold.engine import Figure, Game, GameFinished, Setup, invalid
from cardfold.engine.chance import swaps_a_pair
from cardfold.games.cards import deal_round, require_a_hand_each
from cardfold.games.war.deck import MOST_CARDS, RANK, VALUE, whole_deck
from cardfold.games.war.events import AnyEvent, Dealt, Flipped, RoundWon, Stalemate, WarDeclared
from cardfold.games.war.schema import SEATS, Flip, Layout, Options, Result, Secrets, View
from cardfold.games.war.state import State, evolve

WarSetup = Setup[Options, Layout]
FLIP = (Flip(),)
SEAT_NUMBERS = range(SEATS[-1])


class War(Game[State, Flip, AnyEvent]):
    id = "war"
    name = "War"
    summary = (
        "Everyone flips a card, and the highest takes them all. Seats that tie go to war, even "
        "against a higher card: they lay cards face down and flip again. Take every card to win."
    )
    seats = SEATS
    options, layout, result = Options, Layout, Result
    outcomes: ClassVar[Mapping[str, str]] = dict(
        Game.outcomes,
        endless="Endless, as round {rounds} proves.",
        round_limit="Stopped at the limit of {rounds} rounds.",
    )
    figures = (
        Figure("wars", itemgetter("wars")),
        Figure("cycle_length", lambda result: result.get("cycle_length", 0), only_when="endless"),
        Figure("wars_won", itemgetter("wars_won"), per_seat=True, summarised=False),
        Figure("cards_left", itemgetter("cards_left"), per_seat=True, summarised=False),
    )
    choices = False
    round_limit = "max_rounds"
    bots = ("random", "greedy", "search")  # all alike, as there is nothing to choose
    kernel = f"{__package__}.kernel"

    def check(self, setup: WarSetup) -> None:
        if setup.layout is None:
            return
        require_a_hand_each(setup.layout.hands, setup.seats)
        if (cards := sum(map(len, setup.layout.hands))) > MOST_CARDS:
            raise invalid({"layout": [f"Has {cards} cards, but at most {MOST_CARDS} can play."]})

    def deal(self, setup: WarSetup) -> Dealt:
        if setup.layout is None:
            deck = setup.chance("deal").shuffled(whole_deck(setup.options.jokers))
            return Dealt(*deal_round(deck, setup.seats, len(deck) // setup.seats))
        hands = setup.layout.hands
        if setup.layout.shuffle:
            hands = tuple(tuple(setup.chance("deal", n).shuffled(h)) for n, h in enumerate(hands))
        return Dealt(hands, ())

    def to_move(self, state: State) -> list[int]:
        return list(compress(SEAT_NUMBERS, state.owed))

    def legal_moves(self, state: State, seat: int) -> tuple[Flip, ...]:
        return FLIP

    def decide(self, state: State, seat: int, move: Flip) -> Flipped:
        """A flip lays all that a seat owes."""
        laid = state.stacks[seat][: state.owed[seat]]
        if seat in state.contenders:
            return Flipped(seat, laid[:-1], laid[-1])
        return Flipped(seat, laid, None)

    def follow_up(self, setup: WarSetup, state: State) -> AnyEvent | GameFinished | None:
        if not any(state.pot):
            result = _result(setup.options, state) if state.rounds else None
            return GameFinished(result) if result else None
        if any(state.owed):
            return None
        ranks = [RANK[state.pot[seat][-1]] for seat in state.contenders]
        tied = _tied(state, ranks, setup.options) if len(set(ranks)) < len(ranks) else ()
        if ranks and not tied:
            return _round_won(setup, state, winner=state.contenders[ranks.index(max(ranks))])
        if any(state.stacks[seat] for seat in tied):
            return _war_declared(setup.options, state, tied)
        return Stalemate(state.rounds + 1)

    evolve = staticmethod(evolve)

    def show(self, state: State, seat: int | None) -> View:
        return {
            "rounds": state.rounds,
            "stack_sizes": [len(stack) for stack in state.stacks],
            "laid": state.faces,
            "contenders": state.contenders,
            "owed": state.owed,
            "at_war": state.at_war,
            "wars": state.wars,
            "wars_won": state.wars_won,
            "set_aside_size": len(state.set_aside),
            "last_round": state.last_round,
        }

    def show_secrets(self, state: State) -> Secrets:
        return {"hands": state.stacks, "pot": state.pot, "set_aside": state.set_aside}


def _tied(state: State, ranks: list[int], options: Options) -> tuple[int, ...]:
    lowest = 0 if options.ties == "any" else max(ranks)
    shown = zip(state.contenders, ranks, strict=True)
    return tuple(seat for seat, rank in shown if ranks.count(rank) > 1 and rank >= lowest)


def _war_declared(options: Options, state: State, tied: tuple[int, ...]) -> WarDeclared:
    owed, short = [0] * len(state.stacks), []
    for seat in tied:
        due = cards_due(options, RANK[state.pot[seat][-1]])
        owed[seat] = min(due, len(state.stacks[seat]))
        if owed[seat] < due and options.when_short == "lose":
            short.append(seat)
    return WarDeclared(tied, tuple(owed), tuple(short))


def cards_due(options: Options, rank: int) -> int:
    """In a war, with the one that is turned up."""
    return VALUE[rank] if options.face_down == "by_rank" else options.face_down + 1


def _round_won(setup: WarSetup, state: State, winner: int) -> RoundWon:
    pickup, number = setup.options.pickup, state.rounds + 1
    first = winner if pickup == "winner_first" else winner + 1 if pickup == "winner_last" else 0
    pot = sum(state.pot[first:] + state.pot[:first], ())
    if pickup == "shuffled" and len(pot) == 2:  # as in most rounds
        pot = pot[::-1] if swaps_a_pair(setup.seed, setup.deal, "pickup", number) else pot
    elif pickup == "shuffled":
        pot = tuple(setup.chance("pickup", number).shuffled(pot))
    return RoundWon(number, winner, pot)


def _result(options: Options, state: State) -> Result | None:
    goal = options.wars_to_win
    if goal and goal in state.wars_won:
        return _ended(state, "won", [state.wars_won.index(goal)])
    if len(state.contenders) <= 1:
        return _ended(state, "won" if state.contenders else "draw", list(state.contenders))
    if options.pickup != "shuffled" and (length := _cycle_length(state, goal)):
        return {**_ended(state, "endless", []), "cycle_length": length}
    if state.rounds >= options.max_rounds:
        return _ended(state, "round_limit", [])
    return None


def _cycle_length(state: State, goal: int | None) -> int | None:
    saved = state.saved
    if saved is None or (goal and saved.wars_won != state.wars_won):
        return None
    for then, now in zip(saved.stacks, state.stacks, strict=True):
        if len(then) != len(now) or any(RANK[a] != RANK[b] for a, b in zip(then, now, strict=True)):
            return None
    return state.rounds - saved.after_round


def _ended(state: State, outcome: str, winners: list[int]) -> Result:
    return {
        "outcome": outcome,
        "winners": winners,
        "rounds": state.rounds,
        "wars": state.wars,
        "wars_won": state.wars_won,
        "cards_left": [len(stack) for stack in state.stacks],
    }
