"""Getting people to a table: the lobby, joining, leaving, starting, autoplay and rematches."""

from contextlib import suppress

from flask import Blueprint, Response
from msgspec.structs import asdict, replace

from schemas.players import HUMAN
from schemas.problems import Problem
from schemas.queries import LobbyQuery
from schemas.replies import Joined, Lobby, View
from schemas.requests import AutoplayRequest, EmptyRequest, JoinRequest, StartRequest
from service import commands
from service.api import guards
from service.api.call import Call
from service.api.games import GAME, secret_seed
from service.api.history import require_seat
from service.api.routing import Route, reply
from service.api.tokens import hash_token
from service.api.visit import Visit, view_of
from service.games.rules import Json
from service.store import keys
from service.store.log import Receipt, Repeated
from service.table.draft import Draft, game_created
from service.table.state import Seat

seats = Blueprint("seats", __name__)


@Route(seats, "GET", "/v1/games", Lobby, query=LobbyQuery)
def list_games(call: Call) -> Response:
    """The lobby: listed games with an open seat, newest first."""
    ids, following = call.store.indexes.lobby(**call.query())
    found = []
    for game_id in ids:
        with suppress(Problem):  # deleted meanwhile, damaged, or of a newer format
            found.append(call.store.log.load(game_id))
    shown = [view_of(call.store, game) for game in found if game.table.open_seats]
    return reply({"games": shown, "next": following})


@Route(seats, "POST", f"{GAME}/seats", Joined, 201, JoinRequest, refusals=(401, 409))
def join_game(call: Call, game_id: str) -> Response:
    """Take the first open seat. Play starts when none is left."""
    visit = Visit(call, game_id)
    body, _ = call.body(JoinRequest), call.query()

    def token_hash() -> str:
        return hash_token(visit.idempotency.token("seat"))

    visit.act(body, lambda draft: draft.join(Seat(HUMAN, body["name"], token_hash())))
    seat = _seat_taken_with(token_hash(), visit)
    return reply({"id": game_id, "seat": seat, "token": visit.idempotency.token("seat")}, 201)


def _seat_taken_with(token_hash: str, visit: Visit) -> int:
    """The log knows it even if the request is repeated after the seat was left."""
    hashes = [seat.token_hash for seat in visit.table.seats]
    if token_hash in hashes:
        return hashes.index(token_hash)
    events = visit.log.events(visit.game.id, visit.table.seq)
    joins = (event for event in events if event["type"] == "seat_taken")
    return int(next(e["seat"] for e in joins if e["player"].get("token_hash") == token_hash))


@Route(seats, "POST", f"{GAME}/leave", View, needs="token", refusals=(409, 429))
def leave_game(call: Call, game_id: str) -> Response:
    """Give up the caller's seat before the deal. Its token is then void."""
    visit = Visit(call, game_id, voids_token=True)
    if not visit.game.receipt:
        visit.caller.require_seat()
    body, _ = call.body(EmptyRequest), call.query()

    def decide(draft: Draft) -> None:
        draft.leave(visit.caller.require_seat())
        guards.limit_rate(call)  # joining and leaving could make a log grow without end

    visit.act(body, decide)
    return reply(view_of(call.store, visit.game))


@Route(seats, "POST", f"{GAME}/start", View, body=StartRequest, needs="token", refusals=(409,))
def start_game(call: Call, game_id: str) -> Response:
    """Fill the open seats with a bot. Only the owner may."""
    visit = Visit(call, game_id)
    visit.caller.require_owner()
    body, _ = call.body(StartRequest), call.query()
    visit.act(body, lambda draft: draft.start(body["bot"]))
    return reply(visit.view())


@Route(
    seats,
    "POST",
    f"{GAME}/autoplay",
    View,
    body=AutoplayRequest,
    needs="token",
    refusals=(409, 429),
)
def set_autoplay(call: Call, game_id: str) -> Response:
    """Let a bot play the caller's seat until they send null, or from the owner, an absentee's."""
    visit = Visit(call, game_id)
    if not visit.caller.is_owner:
        visit.caller.require_seat()
    if not visit.table.allow_autoplay:
        raise Problem("forbidden", "This game was created without autoplay.")
    body, _ = call.body(AutoplayRequest), call.query()
    seat = _absentee(visit, body) if visit.caller.is_owner else visit.caller.require_seat(body)

    def decide(draft: Draft) -> None:
        if visit.caller.is_owner:
            excused = max(0, call.store.uptime.resumed_at() - draft.table.turn_began_at)
            draft.stand_in(seat, body["bot"], excused + int(1000 * call.settings.absent_seconds))
        else:
            draft.autoplay(seat, body["bot"])
        guards.limit_rate(call)  # or it could make a log grow without end

    visit.act(body, decide)
    return reply(visit.view())


def _absentee(visit: Visit, body: Json) -> int:
    if "seat" not in body:
        raise Problem("forbidden", "The owner's token has no seat. Name the absent one as `seat`.")
    require_seat(body["seat"], visit.table.setup.seats)
    if body["bot"] is None:
        raise Problem("forbidden", "Only its own token takes a seat back. The owner names a `bot`.")
    return int(body["seat"])


@Route(seats, "POST", f"{GAME}/rematch", Joined, needs="token", refusals=(409, 429))
def rematch(call: Call, game_id: str) -> Response:
    """Play again with the same players and options. All who ask get the same game."""
    visit = Visit(call, game_id)
    seat = visit.caller.require_seat()
    body = call.body(EmptyRequest) | call.query()
    visit.idempotency.receipt(body)  # only checks the key: this is safe to repeat with any
    if not visit.table.finished:
        raise Problem("not_finished", "A rematch can be had once this game is over.")
    next_game = visit.game.next_game or _create_rematch(call, visit)
    if not call.store.log.exists(next_game):
        raise Problem("not_found", "This game's rematch has been deleted.")
    call.store.confirm(keys.game(game_id, "next"), next_game.encode())
    token = (call.header("Authorization") or "").split()[-1]
    return reply({"id": next_game, "seat": seat, "token": token})


def _create_rematch(call: Call, visit: Visit) -> str:
    guards.admit(call)
    table, new_id = visit.table, visit.idempotency.new_id()
    body = asdict(table.setup) | {"deal": 0, "layout": None, "move_seconds": table.move_seconds}
    body["allow_autoplay"] = table.allow_autoplay
    others = [n for n, seat in enumerate(table.seats) if seat.token_hash and n != visit.caller.seat]
    grace = {"awaited": others, "grace_ms": int(1000 * call.settings.absent_seconds)}
    facts = secret_seed() | (grace if table.move_seconds and others else {})
    players = [replace(seat, autoplay=None) for seat in table.seats]
    created = game_created(body, players, owner_hash=table.owner_hash, **facts)
    link = Receipt(keys.game(visit.game.id, "next"), new_id.encode())
    try:
        return commands.create(call.store, new_id, created, link, guards.bot_share(call)).id
    except Repeated as first:
        return first.receipt.decode()
