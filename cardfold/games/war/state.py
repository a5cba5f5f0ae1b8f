"""The state of War, as a fold over its events. No rule is known here."""

from functools import cache
from typing import assert_never

from cardfold.engine import Value, replace, with_seat
from cardfold.games.war.deck import Pile, Piles
from cardfold.games.war.events import (
    AnyEvent,
    Dealt,
    Flipped,
    RoundWon,
    Seats,
    Stalemate,
    WarDeclared,
)
from cardfold.games.war.schema import Faces, LastRound


class Saved(Value):
    after_round: int
    stacks: Piles
    wars_won: tuple[int, ...]


class State(Value):
    stacks: Piles = ()
    pot: Piles = ()  # what each seat has laid in this round
    faces: Faces = ()  # the pot as the table sees it: None for a card face down
    set_aside: Pile = ()
    contenders: Seats = ()
    owed: tuple[int, ...] = ()
    at_war: bool = False
    rounds: int = 0
    wars: int = 0
    wars_won: tuple[int, ...] = ()
    last_round: LastRound | None = None
    saved: Saved | None = None  # if play comes back to it, the game is endless


def evolve(state: State, event: AnyEvent) -> State:
    match event:
        case Flipped():
            return _lay(state if state.rounds & state.rounds - 1 else _save(state), event)
        case RoundWon():
            return _take_pot(state, event.winner, event.pot)
        case WarDeclared(tied, owed, short):
            staying = tuple(seat for seat in tied if seat not in short)
            return replace(state, contenders=staying, owed=owed, at_war=True, wars=state.wars + 1)
        case Stalemate():
            state = replace(state, set_aside=sum(state.pot, state.set_aside))
            return _open_round(state, state.stacks, LastRound(None, state.faces))
        case Dealt(stacks, rest):
            return _open_round(State(set_aside=rest, wars_won=(0,) * len(stacks)), stacks, None)
        case _:
            assert_never(event)


def _save(state: State) -> State:
    """At the deal and after rounds 1, 2, 4, …: once the next begins, so that it is tested first."""
    if any(state.pot):
        return state
    return replace(state, saved=Saved(state.rounds, state.stacks, state.wars_won))


def _lay(state: State, flipped: Flipped) -> State:
    seat, down, up = flipped.seat, flipped.down, (flipped.up,) if flipped.up else ()
    stacks, pot, faces, owed = [*state.stacks], [*state.pot], [*state.faces], [*state.owed]
    stacks[seat] = stacks[seat][len(down) + len(up) :]
    pot[seat] += down + up
    faces[seat] += (None,) * len(down) + up
    owed[seat] = 0
    return replace(state, stacks=(*stacks,), pot=(*pot,), faces=(*faces,), owed=(*owed,))


def _take_pot(state: State, winner: int, pot: Pile) -> State:
    if state.at_war:
        state = replace(
            state, wars_won=with_seat(state.wars_won, winner, state.wars_won[winner] + 1)
        )
    stacks = with_seat(state.stacks, winner, state.stacks[winner] + pot)
    return _open_round(state, stacks, LastRound(winner, state.faces))


def _open_round(state: State, stacks: Piles, ended: LastRound | None) -> State:
    contenders, owed, empty = _opening(tuple(map(bool, stacks)))
    return replace(
        state,
        stacks=stacks,
        pot=empty,
        faces=empty,
        contenders=contenders,
        owed=owed,
        at_war=False,
        rounds=state.rounds + (ended is not None),
        last_round=ended,
    )


@cache
def _opening(has_cards: tuple[bool, ...]) -> tuple[Seats, tuple[int, ...], Piles]:
    """Each seat with cards contends, owes one, and has laid nothing."""
    contenders = tuple(seat for seat, is_in in enumerate(has_cards) if is_in)
    return contenders, tuple(map(int, has_cards)), ((),) * len(has_cards)
