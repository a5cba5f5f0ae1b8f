"""What follows when a user's bot fails: the run ends, or `random` stands in."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from math import inf
from threading import Event
from typing import NamedTuple

from msgspec import Struct

from cardfold.children import allow_open_files
from cardfold.engine import Game, IllegalMove, Move, Table, Unusable
from cardfold.engine.events import HUMAN, RANDOM
from cardfold.engine.limits import NAME_LENGTH
from cardfold.engine.specs import PlayerSpec, split_effort
from cardfold.engine.views import local_view
from cardfold.players import bot_move
from cardfold.players.channel import Broken
from cardfold.players.function import BadAnswer, Choose, Function
from cardfold.players.names import is_own
from cardfold.players.process import CannotStart, process_class

FAULTY_GAMES = 5  # in a row, which retire a bot
BREAKDOWNS = 2  # in a game, after which it is not started again until the next
FAULTS_TOLD = 3  # of each bot
EXIT_SECONDS = 1


class Policy(NamedTuple):
    move_seconds: float | None = None
    on_fault: str = "stop"  # or `random`, which makes that move
    is_contest: bool = False  # then every bot must load first, and a fault forfeits the game


class BotReport(Struct):
    """How a user's bot did in some games."""

    moves: int = 0
    seconds: float = 0
    faults: list[tuple[int, str]] = []  # each with its deal
    retired_in: int | None = None  # a deal


class FaultLog:
    """The reports of a whole run, by entrant. Faults are told as they come."""

    def __init__(self, entrants: Sequence[PlayerSpec]) -> None:
        self.names = [entrant.kind for entrant in entrants]
        self.faults, self.retired = Counter[int](), set[int]()
        self._moves, self._seconds = [0] * len(entrants), [0.0] * len(entrants)

    def add(self, reports: Mapping[int, BotReport], before_deal: float = inf) -> None:
        for entrant, report in reports.items():
            self._moves[entrant] += report.moves
            self._seconds[entrant] += report.seconds
            if entrant in self.retired:
                continue  # another core had yet to hear of it
            for told in (told for deal, told in report.faults if deal < before_deal):
                self.faults[entrant] += 1
                if self.faults[entrant] <= FAULTS_TOLD:
                    print(told, file=sys.stderr)
            if report.retired_in is not None and report.retired_in < before_deal:
                self.retired.add(entrant)
                told = f"{self.names[entrant]} is retired in deal {report.retired_in}."
                print(told, "From here on, `random` makes its moves.", file=sys.stderr)

    def seconds_a_move(self, entrant: int) -> float | None:
        return self._seconds[entrant] / self._moves[entrant] if self._moves[entrant] else None

    def totals(self) -> Iterator[str]:
        for entrant, faults in sorted(self.faults.items()):
            fate = ", and was retired" * (entrant in self.retired)
            yield f"{self.names[entrant]} had {faults:,} fault{'s' * (faults > 1)}{fate}."


class Supervised:
    """A player around a user's bot, which times it and catches its faults."""

    def __init__(
        self, name: str, game: Game, policy: Policy, stop: Event, function: Choose | None
    ) -> None:
        process = partial(process_class(name), name, game.id, policy.move_seconds, stop, self._warn)
        bot = Function(function) if function else process()
        self.bot, self.name, self.policy, self.report = bot, name, policy, BotReport()
        self.retired = self._has_faulted = False  # the latter in this game
        self._faulty_games = self._breakdowns = 0  # in a row, and in this game
        self._turn: tuple[Table, int] | None = None

    def __call__(self, table: Table, seat: int) -> Move:
        if self.retired or self._breakdowns >= BREAKDOWNS:
            return bot_move(table, seat, RANDOM)
        self._turn = table, seat
        try:
            return self.bot(table, seat)
        except Broken as why:
            self.bot.close()
            self._breakdowns += 1
            self.retired = isinstance(why, CannotStart)
            self._fault(why, table, seat)
        except BadAnswer as why:
            self._fault(why, table, seat)
        except Exception as error:
            error.add_note(self._told("was to move."))
            raise
        finally:
            if self.bot.seconds is not None:
                self.report.moves += 1
                self.report.seconds += self.bot.seconds
        return bot_move(table, seat, RANDOM)

    def load(self) -> None:
        try:
            self.bot.load()
        except CannotStart as why:
            raise Unusable(self._told(str(why))) from None

    def end_game(self, deal: int) -> bool:
        """Whether `random` had to stand in for the bot in it."""
        stood_in = self._has_faulted or self.retired
        self._faulty_games = self._faulty_games + 1 if self._has_faulted else 0
        self._has_faulted, self._breakdowns = False, 0
        if self._faulty_games >= FAULTY_GAMES:
            self.retire()
        if self.retired and self.report.retired_in is None:
            self.report.retired_in = deal
        return stood_in

    def retire(self) -> None:
        self.retired = True
        self.bot.close()

    def _fault(self, why: Exception, table: Table, seat: int) -> None:
        told = self._told(str(why))
        if self.policy.on_fault == RANDOM:
            self._has_faulted = True
            return self.report.faults.append((table.setup.deal, told))
        if not isinstance(why, CannotStart):
            told += f"\nIts view: {json.dumps(local_view(table, seat))}"
        raise (IllegalMove if isinstance(self.bot, Function) else Unusable)(told) from None

    def _warn(self, what: str) -> None:
        print(self._told(what), file=sys.stderr, flush=True)

    def _told(self, what: str) -> str:
        if not self._turn:
            return f"{self.name} {what}"
        setup, seat = self._turn[0].setup, self._turn[1]
        return f"In deal {setup.deal} of seed {setup.seed!r}, at seat {seat}, {self.name} {what}"


@contextmanager
def supervising(
    game: Game,
    players: Sequence[PlayerSpec],
    policy: Policy,
    stop: Event,
    functions: Mapping[int, Choose] = {},
) -> Iterator[dict[int, Supervised]]:
    """The users' bots, by their places. One that is listed twice is two, or it would peek."""
    own = {
        number: Supervised(player.kind, game, policy, stop, functions.get(number))
        for number, player in enumerate(players)
        if is_own(player.kind)
    }
    allow_open_files(64 + 3 * len(own))
    try:
        yield own
    finally:
        with ThreadPoolExecutor(len(own) or 1) as pool:
            list(pool.map(lambda one: one.bot.close(EXIT_SECONDS), own.values()))


def as_seated(player: PlayerSpec) -> PlayerSpec:
    """A user's bot sits as it would over HTTP, as a human, which keeps the record valid."""
    name = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", player.kind[-NAME_LENGTH:])
    if is_own(player.kind):
        return PlayerSpec(HUMAN, name)
    bot, effort = split_effort(player.kind)
    return PlayerSpec(bot, player.name or name) if effort else player
