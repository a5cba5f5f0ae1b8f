"""A caller at a stored game: what the routes under /v1/games/{id} share."""

from collections.abc import Callable

from service import commands
from service.api.call import Call
from service.api.callers import identify
from service.api.tokens import Idempotency
from service.games.rules import Json
from service.store import keys
from service.store.log import StoredGame
from service.table.draft import Draft
from service.table.state import Table
from service.table.views import Viewer, show_view, viewer_of


def view_of(game: StoredGame, seat: int | None = None) -> Json:
    return show_view(game.id, game.table, viewer_of(game.table, seat), game.next_game)


class Visit:
    def __init__(self, call: Call, game_id: str) -> None:
        self.call, self.log = call, call.store.log
        key = call.header("Idempotency-Key") if call.request.method == "POST" else None
        # A seat has one token, so that gives the key's scope before the game is loaded.
        scope = "" if key is None else f"{call.request.path.rstrip('/')} {call.token_hash()}"
        self.idempotency = Idempotency(key, scope, game_id[0])
        self.game = self.log.load(game_id, self.idempotency.receipt_key)
        self.caller = identify(call, self.table.owner_hash, self.table.seats)

    @property
    def table(self) -> Table:
        return self.game.table

    @property
    def viewer(self) -> Viewer:
        return viewer_of(self.table, self.caller.seat)

    def view(self) -> Json:
        return view_of(self.game, self.caller.seat)

    def act(self, body: Json, decide: Callable[[Draft], object]) -> None:
        self.game = commands.act(self.call.store, self.game, decide, self.idempotency.receipt(body))
        if self.game.receipt:
            self.idempotency.repeats(self.game.receipt)

    def wait(self, wait: float, after: int | None) -> None:
        def ready(game: StoredGame) -> bool:
            table = game.table
            wanted = self.caller.seat in table.to_move if after is None else table.seq > after
            return wanted or table.finished

        if wait and not ready(self.game):
            game_id, notifier = self.game.id, self.call.store.notifier
            channel = keys.game(game_id, "events")
            self.game = notifier.wait(channel, lambda: self.log.load(game_id), ready, wait)
