"""Who is calling, and whether they may."""

import hmac
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from cardfold.engine import Problem, invalid
from cardfold.engine.events import Seat
from cardfold.engine.table import Table
from service.api.call import Call
from service.api.tokens import PLAYER_KEY, hash_token
from service.keys import ID


class Caller(NamedTuple):
    seat: int | None = None
    is_owner: bool = False
    player: str | None = None  # if the caller has come with a player's key

    def require_seat(self, named: int | UnsetType = UNSET) -> int:
        """The caller's seat, which must be the one that is named, if any is."""
        if self.seat is None:
            raise self._refusal("a seat's token")
        if named not in (UNSET, self.seat):
            raise Problem("forbidden", f"This token is for seat {self.seat}, not seat {named}.")
        return self.seat

    def require_owner(self) -> None:
        if not self.is_owner:
            raise self._refusal("the owner's token")

    def _refusal(self, needed: str) -> Problem:
        if self == Caller():
            return Problem("unauthorized", f"This needs {needed}, as `Authorization: Bearer …`.")
        return Problem("forbidden", f"This token may not do that. It needs {needed}.")


class Registered(NamedTuple):
    id: str
    name: str


def player_of(call: Call, token: str | None) -> Registered | None:
    """None for what is no player's key. Any request with one shows that its player is there."""
    if not (found := PLAYER_KEY.fullmatch(token or "")):
        return None
    try:
        player = call.store.players.load(found[1]).state
    except Problem as problem:
        if problem.code != "not_found":
            raise
    else:
        if hmac.compare_digest(player.key_hash, hash_token(found[0])):
            call.store.presence.note(presence_of(call, found[1]))
            return Registered(found[1], player.name)
    raise Problem("unauthorized", "This key has been replaced, or its player is not known here.")


def presence_of(call: Call, player_id: str) -> str:
    """For all the player's contests, unless the request names one."""
    named = call.header("Cardfold-Contest")
    if named and not ID.fullmatch(named):
        raise invalid({"Cardfold-Contest": ["Must be a contest's id."]})
    return player_id + (named or "")


def require_player(call: Call) -> Registered:
    call.check_size()
    if not (player := player_of(call, call.token)):
        cause = "This token is no player's key." if call.token else "This needs a player's key."
        detail = f"{cause} POST /v1/players gives one, to send as `Authorization: Bearer …`."
        raise Problem("unauthorized", detail)
    return player


def identify(call: Call, owner_hash: str | None, seats: Sequence[Seat] = ()) -> Caller:
    call.check_size()
    if player := player_of(call, call.token):
        return Caller(player=player.id)
    return _holder_of(call.token_hash, owner_hash, seats)


def caller_at(table: Table, token_hash: str | None, player: Registered | None) -> Caller:
    """`player` is the one whose key the token is."""
    if player:
        seat = players.index(player.id) if player.id in (players := table.players) else None
        return Caller(seat, table.created.owner == player.id, player.id)
    return _holder_of(token_hash, table.created.owner_hash, table.seats)


def _holder_of(token_hash: str | None, owner_hash: str | None, seats: Sequence[Seat]) -> Caller:
    if token_hash is None:
        return Caller()
    if token_hash == owner_hash:
        return Caller(is_owner=True)
    for number, seat in enumerate(seats):
        if token_hash == seat.token_hash:
            return Caller(number)
    detail = (
        "This token is not known here. Send one as `Authorization: Bearer …`, or none to watch."
    )
    raise Problem("unauthorized", detail)


def require_api_key(call: Call) -> None:
    call.check_size()
    if call.settings.api_key:
        _require_key(call, call.settings.api_key, "API key")


def require_operator_key(call: Call) -> None:
    if not call.settings.operator_key:
        detail = "That needs the operator's key, and this server has no CARDFOLD_OPERATOR_KEY."
        raise Problem("forbidden", detail)
    _require_key(call, call.settings.operator_key, "operator's key")


def _require_key(call: Call, wanted: str, name: str) -> None:
    given = call.header("X-API-Key") or call.token or ""
    if not hmac.compare_digest(wanted.encode(), given.encode("latin-1", "replace")):
        raise Problem("unauthorized", f"This server needs its {name} for that, as `X-API-Key`.")
