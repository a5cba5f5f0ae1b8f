"""Who is calling, and whether they may."""

import hmac
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from cardfold.engine.errors import Problem
from cardfold.engine.events import Seat
from service.api.call import Call


class Caller(NamedTuple):
    seat: int | None = None
    is_owner: bool = False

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


def identify(call: Call, owner_hash: str | None, seats: Sequence[Seat] = ()) -> Caller:
    call.check_size()
    return holder_of(call.token_hash(), owner_hash, seats)


def holder_of(token_hash: str | None, owner_hash: str | None, seats: Sequence[Seat]) -> Caller:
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
    given = call.header("X-API-Key") or call.token() or ""
    if not hmac.compare_digest(wanted.encode(), given.encode("latin-1", "replace")):
        raise Problem("unauthorized", f"This server needs its {name} for that, as `X-API-Key`.")
