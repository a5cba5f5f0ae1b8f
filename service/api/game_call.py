"""A call about a stored game: what the routes under /v1/games/{id} share."""

from collections.abc import Callable, Iterator

from cardfold.engine import Event, Json, Problem
from cardfold.engine.draft import Draft
from cardfold.engine.table import Table
from cardfold.engine.views import Viewer, show_view, timestamp, viewer_of
from schemas.queries import ViewQuery
from service.api.call import Call
from service.api.callers import Caller, caller_at, player_of
from service.games import commands
from service.games.log import StoredGame
from service.games.uptime import deadline_after
from service.storage import Store


def view_of(store: Store, game: StoredGame, seat: int | None = None) -> Json:
    view = show_view(game.id, game.table, viewer_of(game.table, seat), rematch_of(store, game))
    if view["deadline"] and (deadline := deadline_after(store.uptime.outages(game.id), game.table)):
        view["deadline"] = timestamp(deadline)
    return view | {"error": game.error} if game.error else view


def rematch_of(store: Store, game: StoredGame) -> str | None:
    """None again once it has been deleted."""
    return game.next_game if game.next_game and store.log.exists(game.next_game) else None


def ends_wait(table: Table, seat: int | None, after: int | None) -> bool:
    return table.finished or (seat in table.to_move if after is None else table.seq > after)


class GameCall:
    def __init__(
        self,
        call: Call,
        game_id: str,
        voids_token: bool = False,
        recalled: StoredGame | None = None,
    ) -> None:
        self.call, self.log = call, call.store.log
        # A seat has one token, so that gives the key's scope before the game is loaded.
        scope = f"{call.request.path.rstrip('/')} {call.token_hash}"
        self.idempotency = call.idempotency(scope, game_id[0])
        self.stored = recalled or self.log.load(game_id, self.idempotency.receipt_key)
        call.check_size()
        self.player = player_of(call, call.token)
        self._seats: object = None  # at which `_caller` was found
        if not (voids_token and self.stored.receipt):  # by an earlier try of this very request
            self._identify(self.table)

    def _identify(self, table: Table) -> Caller:
        """Anew once the seats have changed, since one that was left may be another's by then."""
        if table.seats is not self._seats:
            self._caller = caller_at(table, self.call.token_hash, self.player)
            self._seats = table.seats
        return self._caller

    @property
    def caller(self) -> Caller:
        return self._identify(self.table)

    @property
    def table(self) -> Table:
        return self.stored.table

    @property
    def viewer(self) -> Viewer:
        return viewer_of(self.table, self.caller.seat)

    def events(self, until: int, after: int = 0) -> Iterator[Event]:
        return self.log.events(self.table.game, self.stored.id, until, after)

    def view(self) -> Json:
        return view_of(self.call.store, self.stored, self.caller.seat)

    def act(self, body: object, decide: Callable[[Draft, Caller], object]) -> None:
        def as_caller(draft: Draft) -> None:
            decide(draft, self._identify(draft.table))

        receipt = self.idempotency.receipt(body)
        self.stored = commands.act(self.log, self.stored, as_caller, receipt)
        if self.stored.receipt:
            self.idempotency.repeats(self.stored.receipt)

    def wait(self, query: ViewQuery) -> None:
        def ready(game: StoredGame) -> bool:
            seat = self._identify(game.table).seat
            if not (has_ended := ends_wait(game.table, seat, query.after)):
                game.require_sound()  # or it would be waited for in vain
            return has_ended

        if query.wait and not ready(self.stored):
            self.stored = self.log.wait(self.stored.id, ready, query.wait)
            self.check_key()

    def check_key(self) -> None:
        """After a wait, during which it may have been replaced."""
        player_of(self.call, self.call.token)

    def refuse_in_a_contest(self, what: str) -> None:
        if self.table.created.contest:
            raise Problem("forbidden", f"A contest's game has no {what}.")
