"""What follows when a user's bot fails: the run ends, or `random` stands in."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from threading import Event
from time import monotonic
from typing import NamedTuple

from msgspec import Struct

from cardfold.bots import bot_move
from cardfold.children import allow_open_files
from cardfold.engine import Game, IllegalMove, Move
from cardfold.engine.errors import Unusable
from cardfold.engine.events import HUMAN, RANDOM
from cardfold.engine.limits import NAME_LENGTH
from cardfold.engine.specs import PlayerSpec
from cardfold.engine.table import Table
from cardfold.engine.views import local_view
from cardfold.players.channel import Broken
from cardfold.players.function import BadAnswer, Choose, Function, OwnBot
from cardfold.players.names import is_own
from cardfold.players.process import CannotStart, kind_of

FAULTY_GAMES = 5  # in a row, which retire a bot
BREAKDOWNS = 2  # in a game, after which it is not started again until the next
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


class Supervised:
    """A player around a user's bot, which times it and catches its faults."""

    def __init__(
        self, name: str, game: Game, policy: Policy, stop: Event, function: Choose | None
    ) -> None:
        self.bot: OwnBot = (
            Function(function)
            if function
            else kind_of(name)(name, game, policy.move_seconds, stop, self._warn)
        )
        self.name, self.policy, self.retired = name, policy, False
        self._faulty_games = self._breakdowns = 0  # in a row, and in this game
        self._this_game = BotReport()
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
                self._this_game.moves += 1
                self._this_game.seconds += self.bot.seconds
        return bot_move(table, seat, RANDOM)

    def load(self) -> None:
        try:
            self.bot.load()
        except CannotStart as why:
            self.bot.close()
            raise Unusable(self._told(str(why))) from None

    def end_game(self, deal: int, report: BotReport) -> bool:
        """Add the game to a report, and say whether the bot made all its moves itself."""
        game, self._this_game, self._breakdowns = self._this_game, BotReport(), 0
        self._faulty_games = self._faulty_games + 1 if game.faults else 0
        if self._faulty_games >= FAULTY_GAMES:
            self.retire()
        report.moves += game.moves
        report.seconds += game.seconds
        report.faults += game.faults
        if self.retired and report.retired_in is None:
            report.retired_in = deal
        return not (game.faults or self.retired)

    def retire(self) -> None:
        self.retired = True
        self.bot.close()

    def _fault(self, why: Exception, table: Table, seat: int) -> None:
        told = self._told(str(why))
        if self.policy.on_fault == RANDOM:
            return self._this_game.faults.append((table.setup.deal, told))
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
        deadline = monotonic() + EXIT_SECONDS
        with ExitStack() as closing:
            for bot in (one.bot for one in own.values()):
                bot.hang_up()
                closing.callback(_close_by, bot, deadline)


def _close_by(bot: OwnBot, deadline: float) -> None:
    bot.close(max(0, deadline - monotonic()))


def as_seated(player: PlayerSpec) -> PlayerSpec:
    """A user's bot sits as it would over HTTP, as a human, which keeps the record valid."""
    name = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", player.kind[-NAME_LENGTH:])
    return PlayerSpec(HUMAN, name) if is_own(player.kind) else player
