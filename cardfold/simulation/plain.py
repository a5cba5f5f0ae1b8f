"""Playing deals on the plain rules: without a kernel, for users' bots, and to write games down."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from cardfold.arena.local_game import as_seated, autopilot
from cardfold.engine import Json, Move
from cardfold.engine.replay import Autopilot, Replay
from cardfold.engine.table import Table
from cardfold.engine.views import local_view, show_record
from cardfold.games import GAMES
from cardfold.simulation.summary import seating

_lines = msgspec.json.Encoder().encode_lines


class PlainGame(NamedTuple):
    result: Mapping[str, Any]
    record: bytes
    decisions: bytes


def result_of(request: Json, deal: int) -> Mapping[str, Any]:
    players = _players(request, deal)
    replay = _replay(request, deal, players, autopilot(players))
    deque(replay.events(), maxlen=0)
    assert replay.table.result
    return replay.table.result


def play(request: Json, first_deal: int, games: int, with_decisions: bool) -> list[PlainGame]:
    deals = range(first_deal, first_deal + games)
    return [_write_down(request, deal, with_decisions) for deal in deals]


def _players(request: Json, deal: int) -> list[Json]:
    return [request["players"][n] for n in seating(request, deal)]


def _replay(request: Json, deal: int, players: list[Json], pilot: Autopilot) -> Replay:
    body = request | {"players": as_seated(players), "deal": deal, "moves": []}
    return Replay(GAMES[request["game"]], body, pilot)


def _write_down(request: Json, deal: int, with_decisions: bool) -> PlainGame:
    players = _players(request, deal)
    next_move = autopilot(players)
    decisions: list[Json] = []

    def noting(table: Table) -> tuple[int, Move] | None:
        turn = next_move(table)
        if turn and with_decisions:
            seat, move = turn
            who = {"deal": deal, "seat": seat, "bot": players[seat]["kind"]}
            decisions.append(who | {"view": local_view(table, seat), "move": move})
        return turn

    replay = _replay(request, deal, players, noting)
    events = list(replay.events())
    result = replay.table.result
    assert result
    lines = _lines([decision | {"result": result} for decision in decisions])
    return PlainGame(result, _lines([show_record(replay.table, events)]), lines)
