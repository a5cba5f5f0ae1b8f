"""Players: registering, one's own games and turns, and one's key."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from flask import Response

from cardfold.engine import Json
from cardfold.engine.errors import Problem
from cardfold.engine.views import timestamp
from schemas import limits
from schemas.players import (
    Me,
    MyGames,
    MyGamesQuery,
    NewKey,
    NewPlayer,
    PlayerRequest,
    Turns,
    TurnsQuery,
)
from schemas.requests import EmptyRequest
from service.api import guards
from service.api.call import Call
from service.api.callers import presence_of, require_player
from service.api.game_call import view_of
from service.api.hangups import on_hangup
from service.api.routing import Route, no_content, reply
from service.api.tokens import PLAYER_KEY, hash_token
from service.contests.log import ENDED
from service.games.log import StoredGame
from service.players.player import AnyEvent, KeyReplaced, Player, Registered
from service.storage import Store
from service.store.notifier import deadline_in
from service.store.receipts import Repeated


@Route("POST /v1/players", NewPlayer, 201, (PlayerRequest,), refusals=(409, 429))
def create_player(call: Call) -> Response:
    """Register a player, whose key then stands in for the tokens of all their seats."""
    body, idempotency = call.body(PlayerRequest), call.idempotency("players")
    receipt, players = idempotency.receipt(body), call.store.players
    try:
        call.store.receipts.refuse_repeat(receipt)
        guards.admit(call, "players")
        guards.require_room(players.count(), limits.PLAYERS, "This server has its {} players.")
        key_hash = hash_token(idempotency.player_key(idempotency.derived_id()))
        players.append(idempotency.derived_id(), None, [Registered(body.name, key_hash)], receipt)
    except Repeated as earlier:
        idempotency.repeats(earlier.receipt)
    player_id = idempotency.derived_id()
    return reply(
        {"id": player_id, "name": body.name, "key": idempotency.player_key(player_id)}, 201
    )


@Route("GET /v1/me", Me, needs="token")
def get_me(call: Call) -> Response:
    """The player whose key it is, with their totals for each game, and their contests."""
    player, store, _ = require_player(call), call.store, call.query()
    found = []
    for contest_id in store.contests.of_player(player.id):
        with suppress(Problem):  # deleted meanwhile, or damaged
            found.append((contest_id, store.contests.load(contest_id).state))
    found.sort(key=lambda pair: -(pair[1].founded.at or 0))
    contests = [{"id": i, "name": one.terms.name, "status": one.status} for i, one in found]
    return reply(
        player._asdict() | {"totals": store.by_player.totals(player.id), "contests": contests}
    )


@Route("GET /v1/me/games", MyGames, needs="token")
def list_my_games(call: Call[MyGamesQuery]) -> Response:
    """The games that the player has a seat in, or owns."""
    player, query = require_player(call), call.query()
    ids, following = call.store.by_player.page(player.id, query.status, query.after, query.limit)
    games = [_listed(game, player.id) for game in _loaded(call.store, player.id, ids)]
    return reply({"games": games, "next": following})


def _loaded(store: Store, player: str, ids: Iterable[str]) -> Iterator[StoredGame]:
    for game_id in ids:
        try:
            yield store.log.load(game_id)
        except Problem as problem:  # which must not hide the others
            if problem.code == "not_found":
                store.by_player.forget(player, game_id)


def _listed(game: StoredGame, player: str) -> Json:
    table = game.table
    return {
        "id": game.id,
        "game": table.game.id,
        "status": table.status,
        "seat": table.players.index(player) if player in table.players else None,
        "players": [{"kind": seat.kind, "name": seat.name} for seat in table.seats],
        "to_move": table.to_move,
        "result": table.result,
        "contest": table.created.contest,
        "forfeits": table.forfeits,
        "is_owner": table.created.owner == player,
        "created_at": timestamp(table.created_at),
    }


@Route("GET /v1/me/turns", Turns, needs="token")
def list_my_turns(call: Call[TurnsQuery]) -> Response:
    """The view of each game in which the player owes a move. The end of a contest ends a wait."""
    store, player, query = call.store, require_player(call).id, call.query()
    skipped, until = set(query.skip.split(",")) - {""}, deadline_in(query.wait)
    with store.turns.listening(player) as inbox:
        if (views := _turns(store, player, skipped)) or not query.wait:
            return reply({"views": views})
        with (
            store.presence.waiting(presence_of(call, player)),
            on_hangup(call, partial(inbox.put, ENDED)),
        ):
            while not (views or store.notifier.closed):
                if not (news := inbox.take(until - time.monotonic())):
                    break
                if news - skipped:
                    require_player(call)
                    views = _turns(store, player, skipped)
                if ENDED in news:
                    break
    return reply({"views": views})


def _turns(store: Store, player: str, skipped: Collection[str]) -> list[Json]:
    ids = (game_id for game_id in store.by_player.turns(player) if game_id not in skipped)
    games = (game for game in _loaded(store, player, ids) if player in game.table.players)
    seats = ((game, game.table.players.index(player)) for game in games if not game.error)
    owed = ((game, seat) for game, seat in seats if seat in game.table.to_move)
    return [view_of(store, game, seat) for game, seat in islice(owed, limits.VIEWS)]


@Route("POST /v1/me/key", NewKey, needs="token", refusals=(429,))
def replace_key(call: Call) -> Response:
    """Get a new key. The old one is void at once, but for a repeat of this very request."""
    found = PLAYER_KEY.fullmatch(call.token or "")
    player = found[1] if found else require_player(call).id
    idempotency = call.idempotency(f"key {call.token_hash}", player[0])
    if not (idempotency.receipt_key and call.store.receipts.read(idempotency.receipt_key)):
        require_player(call)
        guards.limit_rate(call, "keys")  # or it could make a log grow without end
    receipt = idempotency.receipt(call.body(EmptyRequest))

    def decide(state: Player) -> list[AnyEvent]:
        if state.key_hash != call.token_hash:
            raise Problem("unauthorized", "This key has just been replaced.")
        return [KeyReplaced(hash_token(idempotency.player_key(player)))]

    if earlier := call.store.players.change(player, decide, receipt).receipt:
        idempotency.repeats(earlier)
    return reply({"key": idempotency.player_key(player)})


@Route("DELETE /v1/me", status=204, needs="token")
def delete_me(call: Call) -> Response:
    """Remove the player and their lists. Their games stay whole."""
    player, _ = require_player(call), call.query()
    call.store.by_player.remove(player.id)  # first, so that a repeat can finish it
    call.store.players.delete(player.id)
    return no_content()
