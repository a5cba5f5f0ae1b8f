"""Getting people to a table: the lobby, joining, leaving, starting, autoplay and rematches."""

from contextlib import suppress

from flask import Response
from msgspec import UNSET

from cardfold.engine import invalid, replace
from cardfold.engine.draft import Draft
from cardfold.engine.errors import Problem
from cardfold.engine.events import HUMAN, Seat, SeatTaken
from cardfold.input.players import lacking
from schemas.queries import LobbyQuery
from schemas.replies import Joined, Lobby, View
from schemas.requests import AutoplayRequest, EmptyRequest, JoinRequest, StartRequest
from service import keys
from service.api import guards
from service.api.call import Call
from service.api.callers import Caller
from service.api.game_call import GameCall, rematch_of, view_of
from service.api.games import secret_seed
from service.api.history import require_seat
from service.api.routing import Route, reply
from service.api.tokens import hash_token
from service.games import commands
from service.store import listing
from service.store.receipts import Receipt, Repeated


@Route("GET /v1/games", Lobby)
def list_games(call: Call[LobbyQuery]) -> Response:
    """The lobby: listed games with an open seat, newest first."""
    query = call.query()
    ids, following = listing.page(call.store.shards, "lobby", query.after, query.limit)
    found = []
    for game_id in ids:
        with suppress(Problem):  # deleted meanwhile, damaged, or of a newer format
            found.append(call.store.log.load(game_id))
    shown = [view_of(call.store, game) for game in found if game.table.open_seats]
    return reply({"games": shown, "next": following})


@Route("POST /v1/games/<id>/seats", Joined, 201, (JoinRequest,), "optional token", (409,))
def join_game(call: Call, game_id: str) -> Response:
    """Take the first open seat. Play starts when none is left."""
    game = GameCall(call, game_id)
    body = call.body(JoinRequest)

    def token_hash() -> str:
        return hash_token(game.idempotency.token("seat"))

    def decide(draft: Draft, _: Caller) -> None:
        player_id, name = game.player or (None, None)
        draft.join(
            Seat(HUMAN, name if body.name is None else body.name, token_hash(), player=player_id)
        )
        guards.limit_games(call, game.player)

    game.act(body, decide)
    seat = _seat_taken_with(token_hash(), game)
    return reply({"id": game_id, "seat": seat, "token": game.idempotency.token("seat")}, 201)


def _seat_taken_with(token_hash: str, game: GameCall) -> int:
    """The log knows it even if the request is repeated after the seat was left."""
    hashes = [seat.token_hash for seat in game.table.seats]
    if token_hash in hashes:
        return hashes.index(token_hash)
    joins = (event for event in game.events(game.table.seq) if isinstance(event, SeatTaken))
    return next(taken.seat for taken in joins if taken.player.token_hash == token_hash)


@Route("POST /v1/games/<id>/leave", View, needs="token", refusals=(409, 429))
def leave_game(call: Call, game_id: str) -> Response:
    """Give up the caller's seat before the deal. Its token is then void."""
    game = GameCall(call, game_id, voids_token=True)
    if not game.stored.receipt:
        game.caller.require_seat()
    body = call.body(EmptyRequest)

    def decide(draft: Draft, caller: Caller) -> None:
        draft.leave(caller.require_seat())
        guards.limit_rate(call)  # joining and leaving could make a log grow without end

    game.act(body, decide)
    return reply(view_of(call.store, game.stored))


@Route("POST /v1/games/<id>/start", View, bodies=(StartRequest,), needs="token", refusals=(409,))
def start_game(call: Call, game_id: str) -> Response:
    """Fill the open seats with a bot. Only the owner may."""
    game = GameCall(call, game_id)
    game.caller.require_owner()
    body = call.body(StartRequest)
    _require_bot(game, body.bot)
    game.act(body, lambda draft, _: draft.start(body.bot))
    return reply(game.view())


@Route(
    "POST /v1/games/<id>/autoplay",
    View,
    bodies=(AutoplayRequest,),
    needs="token",
    refusals=(409, 429),
)
def set_autoplay(call: Call, game_id: str) -> Response:
    """Let a bot play the caller's seat until they send null, or from the owner, an absentee's."""
    game = GameCall(call, game_id)
    game.refuse_in_a_contest("autoplay")
    if not game.caller.is_owner:
        game.caller.require_seat()
    if not game.table.created.allow_autoplay:
        raise Problem("forbidden", "This game was created without autoplay.")
    body = call.body(AutoplayRequest)
    _require_bot(game, body.bot)
    # A player's key can be the owner's token and a seat's at once.
    as_owner = game.caller.is_owner and (
        game.caller.seat is None or body.seat not in (UNSET, game.caller.seat)
    )
    seat = _absentee(game, body) if as_owner else game.caller.require_seat(body.seat)

    def decide(draft: Draft, caller: Caller) -> None:
        if as_owner:
            absent_ms = int(1000 * call.settings.absent_seconds)
            draft.require_absent(seat, absent_ms, call.store.uptime.resumed_at(game_id))
        else:
            caller.require_seat(seat)
        draft.autoplay(seat, body.bot, body.pause_ms or 0)
        guards.limit_rate(call)  # or it could make a log grow without end

    game.act(body, decide)
    return reply(game.view())


def _require_bot(game: GameCall, bot: str | None) -> None:
    if why := lacking(game.table.game, bot):
        raise invalid({"bot": [why]})


def _absentee(game: GameCall, body: AutoplayRequest) -> int:
    if body.seat is UNSET:
        raise Problem("forbidden", "The owner's token has no seat. Name the absent one as `seat`.")
    require_seat(body.seat, game.table.setup.seats)
    if body.bot is None:
        raise Problem("forbidden", "Only its own token takes a seat back. The owner names a `bot`.")
    return body.seat


@Route("POST /v1/games/<id>/rematch", Joined, needs="token", refusals=(409, 429))
def rematch(call: Call, game_id: str) -> Response:
    """Play again with the same players and options. All who ask get the same game."""
    game = GameCall(call, game_id)
    game.refuse_in_a_contest("rematch")
    seat = game.caller.require_seat()
    receipt = game.idempotency.receipt(call.body(EmptyRequest))
    if not game.table.finished:
        raise Problem("not_finished", "A rematch can be had once this game is over.")
    next_game = rematch_of(call.store, game.stored)
    if game.stored.receipt and game.stored.receipt.decode() != next_game:
        raise Problem("not_found", "That rematch has been deleted. A new key asks for another.")
    next_game = next_game or _create_rematch(call, game)
    call.store.receipts.confirm(keys.game(game_id, "next"), next_game.encode())
    if receipt.key:
        call.store.receipts.keep(receipt._replace(value=next_game.encode()))
    return reply({"id": next_game, "seat": seat, "token": call.token})


def _create_rematch(call: Call, game: GameCall) -> str:
    guards.admit(call)
    if deleted := game.stored.next_game:
        call.store.log.unlink(game.stored.id, deleted)
    table, new_id = game.table, game.idempotency.derived_id()
    first = replace(
        table.created, deal=0, layout=None, listed=False, opening=(), awaited=(), grace_ms=0
    )
    others = [n for n, seat in enumerate(table.seats) if seat.token_hash and n != game.caller.seat]
    grace = {"awaited": tuple(others), "grace_ms": int(1000 * call.settings.absent_seconds)}
    facts = secret_seed() | (grace if first.move_seconds and others else {})
    players = [replace(seat, autoplay=None, pause_ms=0) for seat in table.seats]
    created = replace(first, players=tuple(players), **facts)
    link = Receipt(keys.game(game.stored.id, "next"), new_id.encode())
    try:
        return commands.create(call.store.log, new_id, created, link, guards.bot_share(call)).id
    except Repeated as first:
        return first.receipt.decode()
