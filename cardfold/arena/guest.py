"""A user's bot in its seat: asking it for moves, and what follows when it fails."""

import json
import resource
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from threading import Event
from time import monotonic
from typing import NamedTuple

from cardfold.arena.channel import Broken, Stopped
from cardfold.arena.own_bot import EXEC, Choose, is_own
from cardfold.arena.user_bots import (
    EXIT_SECONDS,
    Bot,
    CannotStart,
    Function,
    Program,
    Raised,
    Script,
)
from cardfold.bots import bot_move
from cardfold.engine import Game, IllegalMove, Json, Move
from cardfold.engine.chance import first_word
from cardfold.engine.draft import Draft
from cardfold.engine.errors import Unusable
from cardfold.engine.events import HUMAN, RANDOM
from cardfold.engine.limits import NAME_LENGTH
from cardfold.engine.replay import Autopilot
from cardfold.engine.table import Table
from cardfold.engine.views import Viewer, local_view, show_view
from cardfold.input.base import read
from cardfold.input.moves import load_move

FAULTY_GAMES = 5  # in a row, which retire a bot
BREAKDOWNS = 2  # in a game, after which it is not started again until the next


class Policy(NamedTuple):
    move_seconds: float | None = None
    on_fault: str = "stop"  # or `random`, which makes that move


class Fault(NamedTuple):
    deal: int
    told: str


class Guest:
    def __init__(
        self, name: str, policy: Policy, stop: Event, function: Choose | None = None
    ) -> None:
        kind = Program if name.startswith(EXEC) else Script
        self.bot: Bot = (
            Function(function) if function else kind(name, policy.move_seconds, stop, self._warn)
        )
        self.name, self.policy, self.retired = name, policy, False
        self._faulty_games = 0
        self.faults: list[Fault] = []
        self.begin_game()

    def begin_game(self) -> None:
        self.faults, self.moves, self.seconds = [], 0, 0.0
        self._breakdowns = 0
        self._view: Json = {}

    def end_game(self) -> None:
        self._faulty_games = self._faulty_games + 1 if self.faults else 0
        if self._faulty_games >= FAULTY_GAMES:
            self.retire()

    def retire(self) -> None:
        self.retired = True
        self.bot.close()

    def move(self, table: Table, seat: int) -> Move:
        if self.retired or self._breakdowns >= BREAKDOWNS:
            return bot_move(table, seat, RANDOM)
        self._turn = table, seat
        try:
            return self._ask(table, seat)
        except Broken as why:
            self.bot.close()
            self._breakdowns += 1
            self.retired = isinstance(why, CannotStart)
            self._fault(why)
        except Raised as why:
            self._fault(why)
        finally:
            if self.bot.seconds is not None:
                self.moves += 1
                self.seconds += self.bot.seconds
        return bot_move(table, seat, RANDOM)

    def _ask(self, table: Table, seat: int) -> Move:
        game, setup, view = table.game, table.setup, self._view
        if not view:
            view.update(show_view("local", table, Viewer(seat)))
        # Only these change in a game without clocks or stand-ins.
        view["seq"], view["turn"], view["to_move"] = table.seq, table.turn, table.to_move
        view["state"] = game.show(table.state, seat)
        view["legal_moves"] = legal = game.legal_moves(table.state, seat)
        try:
            line = self.bot.ask(view, first_word(setup.seed, setup.deal, f"bot {seat}", table.turn))
        except (Broken, Raised, Stopped):
            raise
        except Exception as error:
            error.add_note(self._told("was to move."))
            raise
        try:
            sent, move = _read(game, line)
            if "turn" in sent or move not in legal:
                Draft(table).sent_move(seat, sent)  # says why not
        except (TypeError, ValueError, RecursionError) as why:
            raise Raised(f"returned an illegal move, {self.bot.spell(line)[:200]}. {why}") from None
        return move

    def _fault(self, why: Exception) -> None:
        table, seat = self._turn
        told = self._told(str(why))
        if self.policy.on_fault == RANDOM:
            return self.faults.append(Fault(table.setup.deal, told))
        if not isinstance(why, CannotStart):
            told += f"\nIts view: {json.dumps(local_view(table, seat))}"
        raise (IllegalMove if isinstance(self.bot, Function) else Unusable)(told) from None

    def _warn(self, what: str) -> None:
        print(self._told(what), file=sys.stderr, flush=True)

    def _told(self, what: str) -> str:
        table, seat = self._turn
        where = f"In deal {table.setup.deal} of seed {table.setup.seed!r}, at seat {seat}"
        return f"{where}, {self.name} {what}"


@lru_cache(maxsize=1024)
def _read(game: Game, line: bytes) -> tuple[Json, Move]:
    sent = read(partial(load_move, game), json.loads(line))
    return sent, game.move_from(sent)


def as_seated(players: Iterable[Json]) -> list[Json]:
    """A user's bot sits as it would over HTTP, as a human, which keeps the record valid."""
    return [
        {"kind": HUMAN, "name": player["kind"][-NAME_LENGTH:]} if is_own(player["kind"]) else player
        for player in players
    ]


@contextmanager
def guests_among(
    players: Sequence[Json], policy: Policy, stop: Event
) -> Iterator[dict[int, Guest]]:
    """By their place in the list. One that is in it twice must not see both hands, so is two."""
    guests = {
        number: Guest(player["kind"], policy, stop, player.get("function"))
        for number, player in enumerate(players)
        if is_own(player["kind"])
    }
    _allow_pipes_for(len(guests))
    try:
        yield guests
    finally:
        deadline = monotonic() + EXIT_SECONDS
        with ExitStack() as closing:
            for bot in (guest.bot for guest in guests.values()):
                bot.hang_up()
                closing.callback(_close_by, bot, deadline)


def _close_by(bot: Bot, deadline: float) -> None:
    bot.close(max(0, deadline - monotonic()))


@contextmanager
def autopilot(players: Sequence[Json]) -> Iterator[Autopilot]:
    """For one game: moves for each seat that a bot has, in seat order."""

    def next_move(table: Table) -> tuple[int, Move] | None:
        seat = next((s for s in table.to_move if s in guests or table.seats[s].bot), None)
        return None if seat is None else (seat, move_of(table, seat, guests))

    with guests_among(players, Policy(), Event()) as guests:
        yield next_move


def move_of(table: Table, seat: int, guests: Mapping[int, Guest]) -> Move:
    """Of the guest in that seat, or else of its built-in bot."""
    if seat in guests:
        return guests[seat].move(table, seat)
    return bot_move(table, seat, table.seats[seat].bot or RANDOM)


def _allow_pipes_for(bots: int) -> None:
    """A large league needs more open files than a shell allows by default."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < (needed := 64 + 4 * bots):
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, most))
