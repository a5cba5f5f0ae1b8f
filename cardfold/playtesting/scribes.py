"""What a playtest notes of each game. None keeps more as the game goes on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from cardfold.compiled.kernel import Array
from cardfold.engine import Draft, Generator, Move, Table
from cardfold.engine.events import tag_of
from cardfold.engine.game import is_a_draw
from cardfold.engine.values import encode
from cardfold.engine.views import local_view
from cardfold.players.playouts import futures, payoffs_after, worlds
from cardfold.simulation.scribes import Scribe

MOST_MOVES_TOLD = 64  # of one type. Beyond that, only the type is counted
MOMENTS, PLAYOUTS = 12, 32  # at which the lead is looked at, about; and for each look
CLEAR_LEAD = 2.5  # standard errors


class Uses(Struct):
    """Of a move, or a type of move."""

    offered: int = 0
    chosen: int = 0
    # The same at the turns where something else could have been chosen.
    rivalled: int = 0
    preferred: int = 0
    by_chance: float = 0  # how often `random` would have chosen it there
    games: int = 0  # that had such a turn

    def add(self, other: "Uses") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class Usage:
    """For each type of move, its uses under b"", and each move's under its JSON."""

    def __init__(self) -> None:
        self.by_type: dict[str, dict[bytes, Uses]] = {}
        self.too_many: set[str] = set()

    def of(self, kind: str, move: bytes = b"") -> Uses:
        own = self.by_type.setdefault(kind, {})
        if len(own) > MOST_MOVES_TOLD + 1:
            self.give_up(kind)
        return Uses() if move and kind in self.too_many else own.setdefault(move, Uses())

    def give_up(self, kind: str) -> None:
        self.too_many.add(kind)
        for move in list(filter(None, own := self.by_type.get(kind, {}))):
            del own[move]

    def add(self, other: "Usage") -> None:
        for kind in other.too_many:
            self.give_up(kind)
        for kind, moves in other.by_type.items():
            for move, uses in moves.items():
                self.of(kind, move).add(uses)


class Watched(NamedTuple):
    payoffs: list[float] | None  # None if it was cut short
    is_unfinished: bool  # that, or stopped by its own limit
    is_drawn: bool
    moves: int
    choices: int  # legal moves, at all its turns together
    forced: int
    usage: Usage


def _payoffs(table: Table) -> list[float] | None:
    return table.game.payoffs_at(table.result, table.setup.seats) if table.result else None


class Payoffs(Scribe):
    def note(self, draft: Draft) -> float | None:
        """That of the seat whose turn it is to be measured."""
        setup, payoffs = draft.table.setup, _payoffs(draft.table)
        return payoffs[setup.deal % setup.seats] if payoffs else None


class Choices(Scribe):
    def __init__(self, lineup: Sequence[int], names: Sequence[str]) -> None:
        super().__init__(lineup, names)
        self.moves = self.choices = self.forced = 0
        self.usage = Usage()

    def see(self, table: Table, seat: int, move: Move) -> None:
        legal, made = table.legal_moves(seat), (tag_of(type(move)), encode(move))
        self.moves, self.choices = self.moves + 1, self.choices + len(legal)
        self.forced += len(legal) == 1
        for kind, count in Counter(type(one) for one in legal).items():
            tag = tag_of(kind)
            self._count(self.usage.of(tag), count / len(legal), tag == made[0])
            if count > MOST_MOVES_TOLD:
                self.usage.give_up(tag)
            if kind.__struct_fields__ and tag not in self.usage.too_many:
                for one in (encode(one) for one in legal if type(one) is kind):
                    self._count(self.usage.of(tag, one), 1 / len(legal), one == made[1])

    def _count(self, uses: Uses, share: float, is_chosen: bool) -> None:
        uses.offered, uses.chosen = uses.offered + 1, uses.chosen + is_chosen
        if share < 1:
            uses.rivalled, uses.preferred = uses.rivalled + 1, uses.preferred + is_chosen
            uses.by_chance, uses.games = uses.by_chance + share, 1

    def note(self, draft: Draft) -> Watched:
        table = draft.table
        is_unfinished, is_drawn = not (result := table.result), False
        if result and not result["winners"]:
            is_unfinished = result["outcome"] == "endless" or _is_at_its_limit(table)
            is_drawn = not is_unfinished and is_a_draw(result["outcome"], table.setup.seats)
        counts = self.moves, self.choices, self.forced
        return Watched(_payoffs(table), is_unfinished, is_drawn, *counts, self.usage)


def _is_at_its_limit(table: Table) -> bool:
    limit, result = table.game.round_limit, table.result or {}
    return bool(limit and result["rounds"] >= getattr(table.setup.options, limit))


class Lead(NamedTuple):
    changes: int
    settled: float | None  # the share of the game after which its only winner led for good


class Leads(Scribe):
    """A seat leads once playouts clearly favour it, and until they clearly favour another."""

    def __init__(self, lineup: Sequence[int], names: Sequence[str]) -> None:
        super().__init__(lineup, names)
        self.moments: list[tuple[int, Table]] = []
        self.moves, self.stride = 0, 1

    def see(self, table: Table, seat: int, move: Move) -> None:
        if not self.moves % self.stride:
            self.moments.append((self.moves, table))
        if len(self.moments) > 4 * MOMENTS // 3:
            self.moments, self.stride = self.moments[::2], 2 * self.stride
        self.moves += 1

    def note(self, draft: Draft) -> Lead | None:
        if not (payoffs := _payoffs(draft.table)):
            return None
        leader, changes, since = None, 0, 0
        outlooks = [(moves, _outlook(table)) for moves, table in self.moments]
        for moves, outlook in [*outlooks, (self.moves, np.array([payoffs]))]:
            if (ahead := _leader(outlook, leader)) != leader:
                leader, changes, since = ahead, changes + (leader is not None), moves
        has_one_winner = payoffs.count(max(payoffs)) == 1
        return Lead(changes, since / max(1, self.moves) if has_one_winner else None)


def _outlook(table: Table) -> Array:
    """Payoffs by playout and seat: as a spectator would guess, or else with the cards open."""
    game, chance = table.game, Generator(table.setup.seed, table.setup.deal, "lead", table.seq)
    tables: Iterable[Table] = futures(table, chance)
    if game.can_imagine:
        tables = worlds(game, local_view(table, None), chance)
    return np.array([payoffs_after(one, chance.word()) for one in islice(tables, PLAYOUTS)])


def _leader(payoffs: Array, before: int | None) -> int | None:
    best, second = np.argsort(-payoffs.mean(axis=0), kind="stable")[:2].tolist()
    gaps = payoffs[:, best] - payoffs[:, second if before is None else before]
    return best if gaps.mean() > CLEAR_LEAD * gaps.std() / sqrt(len(gaps)) + 1e-9 else before
