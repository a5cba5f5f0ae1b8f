"""Calling a kernel's `expert`, evaluator and environment, so that they are compiled or read in."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from cardfold.compiled.observing import HUMAN
from cardfold.compiled.records import blanks
from cardfold.engine import Game, events
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.specs import GameSpec
from cardfold.engine.values import as_json
from cardfold.engine.views import local_view


def environment_of(parts: Any) -> Any:
    return SimpleNamespace(
        player_for=parts.player_for,
        move=parts.move,
        settle=parts.settle,
        observe_all=parts.observe_all,
        observe=lambda view: parts.observe(view).tobytes(),
        version=parts.VERSION,
        observation=blanks(parts.OBSERVATION, 0).dtype,
        match=blanks(parts.MATCH, 0).dtype,
        moves=parts.MOVES,
    )


def warm_up_learned(game: Game, kernel: Any, parts: Any) -> None:
    seats, request = game.seats[0], GameSpec(game=game.id, players=())
    created = game_created(game, request, [events.Seat(events.HUMAN)] * seats)
    table = Draft.create(game, created).table
    view = local_view(table, 0) | {"options": as_json(table.setup.options)}
    kernel.choose("expert", view, table.setup.chance(""))
    kernel.appraise(view)
    kernel.chances(table)
    draft = Draft(table)
    draft.move(0, table.legal_moves(0)[0])
    kernel.play_out(draft.table, [0] * seats)

    row = np.zeros(1, np.int64)
    matches, masks = blanks(parts.MATCH, 1), np.zeros((1, len(parts.MOVES)), bool)
    parts.player_for(table.setup)(matches, np.full((1, seats), HUMAN, np.uint8), row, 0, 1)
    parts.observe_all(matches, 0, blanks(parts.OBSERVATION, 1), masks, row.copy(), row.copy())
    parts.move(matches, row - 1)
    rewards, points = np.zeros((1, seats), np.float32), np.zeros((1, seats), np.int32)
    parts.settle(matches, np.zeros(1, bool), rewards, points)
