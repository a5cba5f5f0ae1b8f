"""A user's own bot: `choose(view, rng) -> move`. Only the command line can name one."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from random import Random

from cardfold.engine import Json, Move
from cardfold.engine.draft import Draft
from cardfold.engine.errors import Unusable
from cardfold.engine.table import Table
from cardfold.engine.views import local_view
from cardfold.input.base import read
from cardfold.input.moves import load_move
from cardfold.user_code import import_source, own_traceback


def is_own(kind: str) -> bool:
    return ":" in kind or kind.endswith(".py")


@cache
def load(name: str) -> Callable[[Json, Random], object]:
    """From `file.py:function`, `module:function`, or `file.py`, which means its `choose`."""
    source, _, function = (f"{name}:choose" if name.endswith(".py") else name).rpartition(":")
    if source.endswith(".py") and not Path(source).is_file():
        raise Unusable(f"Cannot import the bot {name}: there is no file {source}.")
    try:
        choose = getattr(import_source(source), function, None)
    except (Exception, SystemExit) as error:
        raise Unusable(f"Cannot import the bot {name}.\n{own_traceback(error)}") from None
    if not callable(choose):
        raise Unusable(f"Cannot import the bot {name}: {source} has no function {function}.")
    return choose  # type: ignore[no-any-return]


def own_move(table: Table, seat: int, name: str) -> Move:
    choose, rng = load(name), Random(table.setup.chance(f"bot {seat}", table.turn).word())
    try:
        with redirect_stdout(sys.stderr):  # what it prints must not end up in --json
            answer = choose(local_view(table, seat), rng)
    except (Exception, SystemExit) as error:
        raise _failure(table, seat, name, f"raised an error.\n{own_traceback(error)}") from None
    try:
        sent = read(partial(load_move, table.game), json.loads(json.dumps(answer, default=_plain)))
        move: Move = table.game.move_from(sent)
        if "turn" in sent or move not in table.legal_moves(seat):
            Draft(table).sent_move(seat, sent)  # says why not
    except (TypeError, ValueError) as why:
        raise _failure(table, seat, name, f"returned an illegal move, {answer!r}. {why}") from None
    return move


def _plain(value: object) -> object:
    """numpy's numbers and arrays are as good as Python's."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _failure(table: Table, seat: int, name: str, what: str) -> Unusable:
    where = f"In deal {table.setup.deal} of seed {table.setup.seed!r}, at seat {seat}"
    return Unusable(f"{where}, {name} {what}\nIts view: {json.dumps(local_view(table, seat))}")
