"""What each caller is shown. Everything here lists what is shown; the rest stays secret."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from schemas.games import GAMES
from schemas.limits import FORMAT, RULES_VERSION
from service.games import RULES
from service.games.cards import pick
from service.games.rules import Event, Json, Move
from service.table.state import Seat, Table, begin


class Viewer(NamedTuple):
    seat: int | None = None
    open_cards: bool = False


def viewer_of(table: Table, seat: int | None) -> Viewer:
    return Viewer(seat, open_cards=table.finished)


@lru_cache(maxsize=64)
def timestamp(milliseconds: int) -> str:
    moment = datetime.fromtimestamp(milliseconds // 1000, UTC)
    return f"{moment:%Y-%m-%dT%H:%M:%S}.{milliseconds % 1000:03}Z"


def show_position(table: Table, viewer: Viewer) -> Json:
    seat = None if table.status == "waiting" else viewer.seat
    state = table.rules.show_state(table.state, seat)
    if viewer.open_cards or table.finished:
        state |= table.rules.show_secrets(table.state)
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
    return {
        "id": game_id,
        **_show_facts(table, viewer.open_cards or table.finished),
        **show_position(table, viewer),
        "seat": viewer.seat,
        "legal_moves": table.legal_moves(viewer.seat),
        "deadline": None if deadline is None else timestamp(deadline),
        "autoplay": [seat.autoplay for seat in table.seats],
        "stand_in_moves": table.stand_in_moves,
        "next_game": next_game,
    }


def _show_player(seat: Seat) -> Json:
    return {"kind": seat.kind, "name": seat.name}


def _show_facts(table: Table, open_cards: bool) -> Json:
    setup = table.setup
    return {
        "game": setup.game,
        "players": [_show_player(seat) for seat in table.seats],
        "options": setup.options,
        "seed": setup.seed if open_cards else None,
        "deal": setup.deal,
        "layout": setup.layout if open_cards else None,
        "commitment": table.commitment,
        "move_seconds": table.move_seconds,
        "listed": table.listed,
        "allow_autoplay": table.allow_autoplay,
        "opening_moves": table.opening_moves,
    }


def show_event(game: str, seq: int, event: Event, viewer: Viewer) -> Json:
    shown = {"seq": seq, "type": event["type"]} | _show_fields(game, event, viewer)
    if "timed_out" in event:
        shown["timed_out"] = True
    if "at" in event:
        shown["at"] = timestamp(event["at"])
    return shown


def _show_fields(game: str, event: Event, viewer: Viewer) -> Json:
    match event["type"]:
        case "game_created":
            return pick(event, "rules") | _show_facts(begin(event), viewer.open_cards)
        case "seat_taken":
            return {"seat": event["seat"], "player": _show_player(Seat(**event["player"]))}
        case "seat_left":
            return pick(event, "seat")
        case "autoplay_set":
            return pick(event, "seat", "bot")
        case "game_finished":
            return pick(event, "result")
    shown = RULES[game].show_event(event, viewer.seat)
    facts = {name: value for name, value in event.items() if name != "by_hand"}
    return shown | facts if viewer.open_cards else shown


def moves_in(game: str, events: Iterable[Event]) -> Iterable[Move]:
    rules = RULES[game]
    return ({"seat": e["seat"]} | rules.move_of(e) for e in events if e["type"] in rules.MOVES)


def show_record(table: Table, events: Iterable[Event]) -> Json:
    facts = _show_facts(table, open_cards=True)
    game = table.setup.game
    return {
        "format": FORMAT,
        "rules": RULES_VERSION,
        **pick(facts, "game", "players", "seed", "deal", "options", "layout"),
        "moves": list(moves_in(game, events)) if GAMES[game].choices else None,
        "result": table.result,
    }
