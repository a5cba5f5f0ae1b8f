"""What each caller is shown. Everything here lists what is shown; the rest stays secret."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import to_builtins

from cardfold.engine.events import (
    ENVELOPE,
    AutoplaySet,
    Event,
    GameCreated,
    GameFinished,
    MoveEvent,
    Seat,
    SeatLeft,
    SeatTaken,
    tag_of,
)
from cardfold.engine.limits import FORMAT
from cardfold.engine.shapes import fields_of
from cardfold.engine.table import Table
from cardfold.engine.values import Json, as_json


class Viewer(NamedTuple):
    seat: int | None = None
    open_cards: bool = False


def viewer_of(table: Table, seat: int | None) -> Viewer:
    return Viewer(seat, open_cards=table.finished)


def timestamp(milliseconds: int) -> str:
    return f"{_whole_seconds(milliseconds // 1000)}.{milliseconds % 1000:03}Z"


@lru_cache(maxsize=64)
def _whole_seconds(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S}"


def show_position(table: Table, viewer: Viewer) -> Json:
    state = table.game.show(table.state, None if table.status == "waiting" else viewer.seat)
    if viewer.open_cards or table.finished:
        state = {**state, **table.game.show_secrets(table.state)}
    return {
        "status": table.status,
        "seq": table.seq,
        "turn": table.turn,
        "to_move": table.to_move,
        "state": state,
        "result": table.result,
    }


def show_view(game_id: str, table: Table, viewer: Viewer, next_game: str | None = None) -> Json:
    deadline = table.deadline
    view: Json = {
        "id": game_id,
        **_show_facts(table.created, table.seats, viewer.open_cards or table.finished),
        **show_position(table, viewer),
        "seat": viewer.seat,
        "legal_moves": table.legal_moves(viewer.seat),
        "deadline": None if deadline is None else timestamp(deadline),
        "autoplay": [seat.autoplay for seat in table.seats],
        "stand_in_moves": table.stand_in_moves,
        "next_game": next_game,
        "contest": table.created.contest,
    }
    if any(players := table.players):
        view["player_ids"] = players
    return view | {"banks": table.banks, "forfeits": table.forfeits} if view["contest"] else view


def local_view(table: Table, seat: int | None) -> Json:
    """What the API would show this seat, as a client would read it."""
    view: Json = as_json(show_view("local", table, Viewer(seat)))
    return view


def _show_player(seat: Seat) -> Json:
    return {"kind": seat.kind, "name": seat.name}


def _show_facts(created: GameCreated, seats: tuple[Seat, ...], open_cards: bool) -> Json:
    opening_moves = [0] * len(seats)
    for move in created.opening:
        opening_moves[move["seat"]] += 1
    return {
        "game": created.game,
        "players": [_show_player(seat) for seat in seats],
        "options": created.options,
        "seed": created.seed if open_cards else None,
        "deal": created.deal,
        "layout": created.layout if open_cards else None,
        "commitment": created.commitment,
        "move_seconds": created.move_seconds,
        "listed": created.listed,
        "allow_autoplay": created.allow_autoplay,
        "opening_moves": opening_moves,
    }


def show_event(seq: int, event: Event, viewer: Viewer) -> Json:
    shown = {"seq": seq, "type": tag_of(type(event)), **_show_fields(event, viewer)}
    if isinstance(event, MoveEvent) and event.timed_out:
        shown["timed_out"] = True
    if event.at is not None:
        shown["at"] = timestamp(event.at)
    return shown


def _show_fields(event: Event, viewer: Viewer) -> Json:
    match event:
        case MoveEvent():
            return _show_play(event, viewer, is_mover=event.seat == viewer.seat)
        case GameCreated():
            return {"rules": event.rules} | _show_facts(event, event.players, viewer.open_cards)
        case SeatTaken(seat, player):
            return {"seat": seat, "player": _show_player(player)}
        case SeatLeft(seat):
            return {"seat": seat}
        case AutoplaySet(seat, bot):
            return {"seat": seat, "bot": bot}
        case GameFinished(result):
            return {"result": result}
    return _show_play(event, viewer, is_mover=False)


def _show_play(event: Event, viewer: Viewer, is_mover: bool) -> Json:
    shown = dict(event.glimpse(viewer.seat))
    for name in _fields_seen(type(event), is_mover):
        shown[name] = getattr(event, name)
    if viewer.open_cards:
        shown |= to_builtins(event)
        for name in ENVELOPE:
            shown.pop(name, None)
    return shown


@cache
def _fields_seen(kind: type[Event], is_mover: bool) -> tuple[str, ...]:
    audiences = ("all", "mover") if is_mover else ("all",)
    return tuple(
        n for n, shape in fields_of(kind).items() if shape.said.get("seen_by") in audiences
    )


def moves_in(events: Iterable[Event]) -> list[Json]:
    made = as_json([(event.seat, event.move()) for event in events if isinstance(event, MoveEvent)])
    return [{"seat": seat, **move} for seat, move in made]


def show_record(table: Table, events: Iterable[Event]) -> Json:
    facts = _show_facts(table.created, table.seats, open_cards=True)
    return {
        "format": FORMAT,
        "rules": table.created.rules,
        **{name: facts[name] for name in ("game", "players", "seed", "deal", "options", "layout")},
        "moves": moves_in(events) if table.game.choices else None,
        "result": table.result,
    }
