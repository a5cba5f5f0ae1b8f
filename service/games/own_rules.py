"""An operator's own rules can raise, hang, leave a seat without a move, or never end.

Each of these costs only that game, which keeps its events, and gets `rules_failed`.
"""

import atexit
import logging
import signal
import traceback
from collections.abc import Iterable
from types import FrameType

from cardfold.engine import Game, limits
from cardfold.engine.errors import Problem, Unusable
from cardfold.engine.table import Table
from cardfold.games import BUILT_IN, GAMES

TICK_SECONDS = 0.25
RULE_SECONDS, BOT_SECONDS = 1, 10  # for one call
TURNS_IN_A_ROUND = 20
log = logging.getLogger(__name__)


def require_playable(table: Table) -> None:
    """Before it is stored."""
    if (game := table.game) in BUILT_IN:
        return
    rounds = getattr(table.setup.options, game.round_limit) if game.round_limit else 0
    if not table.finished and table.turn > (most := limits.MOVES + TURNS_IN_A_ROUND * rounds):
        raise Unusable(f"{game.name} has not ended after {most:,} turns.")
    for seat in table.to_move:
        if not table.legal_moves(seat):
            raise Unusable(f"{game.name} is stuck: seat {seat} is to move, but has no legal move.")


def failure(error: BaseException, game: Game | None = None) -> Problem | None:
    """What to tell the players, if such rules are at fault. An error's text may name a card."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if game in BUILT_IN:
        return None
    if isinstance(error, Unusable):
        cause = str(error)
    elif rule := _outermost_rule(frames):
        name, raised = rule.f_locals["self"].name, type(error).__name__
        cause = f"`{rule.f_code.co_name}` of {name} raised {raised}."
    elif game:
        cause = f"What {game.name} gave led to {type(error).__name__}."
    else:
        return None
    log.error("The rules of a game failed", exc_info=error)
    return Problem("rules_failed", f"{cause} The game keeps its events, and the log says more.")


class Watchdog:
    """Interrupts a rule that the main thread stays in. It counts ticks, as a process can stall."""

    def __init__(self) -> None:
        self._rule: FrameType | None = None
        self._ticks = 0

    def start(self) -> None:
        if len(GAMES) > len(BUILT_IN):
            signal.signal(signal.SIGALRM, self._tick)
            signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
            atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)

    def _tick(self, _: int, frame: FrameType | None) -> None:
        rule = _outermost_rule(reversed([one for one, _ in traceback.walk_stack(frame)]))
        self._rule, self._ticks = rule, self._ticks + 1 if rule is self._rule else 0
        if rule:
            name, game = rule.f_code.co_name, rule.f_locals["self"]
            seconds = BOT_SECONDS if name == "choose" else RULE_SECONDS
            if self._ticks * TICK_SECONDS >= seconds:
                raise Unusable(f"`{name}` of {game.name} did not return within {seconds} s.")


def _outermost_rule(frames: Iterable[FrameType]) -> FrameType | None:
    for frame in frames:
        game = frame.f_locals.get("self") if frame.f_code.co_varnames[:1] == ("self",) else None
        if isinstance(game, Game) and game not in BUILT_IN:
            return frame
    return None
