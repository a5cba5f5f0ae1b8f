"""Creating a game, looking at it, moving in it, and deleting it."""

import hashlib
import secrets
from functools import partial

from flask import Response
from msgspec import UNSET, to_builtins

from cardfold.engine import Json, as_json, replace
from cardfold.engine.draft import game_created
from cardfold.engine.errors import Problem
from cardfold.engine.events import HUMAN, GameCreated, Seat
from cardfold.engine.transcript import view_in_words
from cardfold.games import GAMES
from cardfold.input.base import read
from cardfold.input.fields import AnyOf
from cardfold.input.moves import load_move
from schemas.queries import ViewQuery
from schemas.replies import CreatedGame, View
from schemas.requests import GameRequest, NewGame, as_first_released
from service.api import guards, pacing
from service.api.call import Call
from service.api.callers import Registered, identify, require_api_key, require_player
from service.api.game_call import GameCall, view_of
from service.api.routing import Route, no_content, reply
from service.api.tokens import TOKEN, Idempotency, hash_token
from service.games import commands
from service.store.damage import Damaged
from service.store.receipts import Repeated

TEXT = "text/plain"


def secret_seed(layout: Json | None = None) -> Json:
    """With a commitment, unless the creator knows the cards anyway."""
    seed = secrets.token_hex(16)
    return {
        "seed": seed,
        "commitment": None if layout else hashlib.sha256(seed.encode()).hexdigest(),
    }


@Route(
    "POST /v1/games",
    CreatedGame,
    201,
    bodies=(GameRequest,),
    needs="key, optional player",
    refusals=(404, 409),
)
def create_game(call: Call) -> Response:
    """Create a game. With `moves`, it starts from the position after them."""
    require_api_key(call)
    player = _creator(call)
    spec, _ = GameRequest.read(call.json()), call.query()
    guards.limit_length(call, spec)
    idempotency = call.idempotency(f"games {player.id}" if player else "games")
    receipt = idempotency.receipt(as_first_released(to_builtins(spec)))
    try:
        call.store.receipts.refuse_repeat(receipt)
        created = _first_event(call, spec, idempotency, player)
        guards.admit(call)
        guards.limit_games(call, player)
        share = guards.bot_share(call)
        game = commands.create(call.store.log, idempotency.derived_id(), created, receipt, share)
    except Repeated as earlier:
        idempotency.repeats(earlier.receipt)
        game = call.store.log.load(idempotency.derived_id())
    shown = view_of(call.store, game) | {
        "owner_token": idempotency.token("owner"),
        "tokens": _tokens(spec, idempotency),
    }
    return reply(shown, 201, f"/v1/games/{game.id}")


def _creator(call: Call) -> Registered | None:
    """A client may send some game's token, or the server's key, with all that it asks."""
    token, settings = call.token, call.settings
    is_other = (
        not token or TOKEN.fullmatch(token) or token in (settings.api_key, settings.operator_key)
    )
    return None if is_other else require_player(call)


def _tokens(spec: NewGame, idempotency: Idempotency) -> list[str | None]:
    kinds = enumerate(spec.kinds)
    return [idempotency.token(str(seat)) if kind == HUMAN else None for seat, kind in kinds]


def _first_event(
    call: Call, spec: NewGame, idempotency: Idempotency, owner: Registered | None
) -> GameCreated:
    facts = secret_seed(spec.layout) if spec.seed is None else {"seed": spec.seed}
    if spec.moves:  # try them now, as a game with open seats makes them only when it starts
        pacing.legal_record(call, replace(spec, seed=facts["seed"]))
    seats = [
        Seat(player.kind, player.name, token and hash_token(token))
        for player, token in zip(spec.players, _tokens(spec, idempotency), strict=True)
    ]
    if owner and HUMAN in spec.kinds:
        first = seats[number := spec.kinds.index(HUMAN)]
        seats[number] = replace(
            first, name=owner.name if first.name is None else first.name, player=owner.id
        )
    return game_created(
        GAMES[spec.game],
        spec,
        seats,
        move_seconds=spec.move_seconds,
        listed=spec.listed,
        allow_autoplay=spec.allow_autoplay,
        opening=spec.moves or (),
        owner_hash=hash_token(idempotency.token("owner")),
        owner=owner and owner.id,
        **facts,
    )


@Route("GET /v1/games/<id>", View, needs="optional token", other_media=TEXT)
def get_game(call: Call[ViewQuery], game_id: str) -> Response:
    """The caller's view: a seat's with its token, else a spectator's."""
    game = GameCall(call, game_id)
    game.wait(call.query())
    return _in_the_form_asked(call, game)


def _in_the_form_asked(call: Call, game: GameCall) -> Response:
    is_named = TEXT in (call.header("Accept") or "")  # which is quick to see
    if not is_named or call.request.accept_mimetypes.best_match(["application/json", TEXT]) != TEXT:
        return reply(game.view())
    lines = view_in_words(game.table.game, as_json(game.view()))
    return Response("".join(f"{line}\n" for line in lines), mimetype=TEXT)


@Route("POST /v1/games/<id>/moves", View, bodies=(AnyOf("Move"),), needs="token", refusals=(409,))
def make_move(call: Call[ViewQuery], game_id: str) -> Response:
    """Make a move. The reply comes once it is stored for good."""
    recalled = call.store.log.recall(game_id)  # which saves the trip that loads it
    try:
        game = GameCall(call, game_id, recalled=recalled)
        game.caller.require_seat()
        move, query = read(partial(load_move, game.table.game), call.json()), call.query()
        seat = game.caller.require_seat(move.get("seat", UNSET))
    except Problem:
        if recalled:
            call.store.log.load(game_id)  # raises if it has been deleted, which outranks the rest
        raise
    game.act(move, lambda draft, caller: draft.sent_move(caller.require_seat(seat), move))
    game.wait(query)
    return _in_the_form_asked(call, game)


@Route("DELETE /v1/games/<id>", status=204, needs="token")
def delete_game(call: Call, game_id: str) -> Response:
    """Remove a game whole. Only its owner may."""
    try:
        game = GameCall(call, game_id)
    except Damaged:
        if not (holders := call.store.log.salvage(game_id)):
            raise
        identify(call, *holders).require_owner()
        call.query()
        call.store.log.delete_remains(game_id)
    else:
        game.refuse_in_a_contest("deletion")
        game.caller.require_owner()
        call.query()
        call.store.log.delete(game.stored)
    return no_content()
