"""Many games in one request, for a client that plays or lists them all."""

from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from flask import Response

from cardfold.engine import Json
from cardfold.engine.errors import Problem
from schemas.problems import report_of
from schemas.queries import WaitQuery
from schemas.replies import ViewResults
from schemas.requests import ViewsRequest, WatchedGame
from service import keys
from service.api.call import Call
from service.api.callers import caller_at, player_of
from service.api.game_call import ends_wait, view_of
from service.api.routing import Route, reply
from service.api.tokens import hash_token
from service.games import own_rules


class Looked(NamedTuple):
    result: Json
    ends_wait: bool


@Route("POST /v1/views", ViewResults, bodies=(ViewsRequest,))
def get_views(call: Call[WaitQuery]) -> Response:
    """The views of several games, each with its own token. One game's problem spoils no other."""
    games, wait = call.body(ViewsRequest).games, call.query().wait
    found = [_look(call, game) for game in games]
    if wait and games and not _any_ends_wait(found):
        channels = [keys.game(game.id, "events") for game in games]
        with closing(call.store.notifier.changes(set(channels), wait)) as changes:
            for changed in changes:
                for n in (n for n, channel in enumerate(channels) if channel in changed):
                    found[n] = _look(call, games[n])
                if _any_ends_wait(found):
                    break
    return reply({"results": [looked.result for looked in found]})


def _any_ends_wait(found: Iterable[Looked]) -> bool:
    return any(looked.ends_wait for looked in found)


def _look(call: Call, asked: WatchedGame) -> Looked:
    result, token, after = {"id": asked.id}, asked.token, asked.after
    try:
        game = call.store.log.load(asked.id)
        token = None if token is None else token.strip()
        token_hash = None if token is None else hash_token(token)
        seat = caller_at(game.table, token_hash, player_of(call, token)).seat
        game.require_sound()
        view = view_of(call.store, game, seat) if game.table.seq > (after or 0) else None
    except Exception as error:
        if not (problem := error if isinstance(error, Problem) else own_rules.failure(error)):
            raise
        return Looked(result | {"view": None, "problem": report_of(problem)}, True)
    return Looked(result | {"view": view, "problem": None}, ends_wait(game.table, seat, after))
