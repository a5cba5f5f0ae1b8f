"""The one handler that changes games, for every game and every caller, bots included."""

from collections.abc import Callable

from cardfold.engine.draft import Draft
from cardfold.engine.events import GameCreated
from cardfold.games import GAMES
from service.clock import now
from service.store import Store
from service.store.log import NO_RECEIPT, Receipt, Repeated, StoredGame, StreamMoved
from service.store.shares import NO_LIMIT, Share


def create(
    store: Store, game_id: str, created: GameCreated, receipt: Receipt, share: Share = NO_LIMIT
) -> StoredGame:
    """Raises Repeated if the receipt's key is taken."""
    draft = Draft.create(GAMES[created.game], created, now())
    append = store.log.append(game_id, b"", draft.events, draft.table, receipt, share=share)
    return call_bots(store, StoredGame(game_id, draft.table, append))


def act(
    store: Store,
    game: StoredGame,
    decide: Callable[[Draft], object],
    receipt: Receipt = NO_RECEIPT,
    as_worker: bool = False,
) -> StoredGame:
    """Decide, append if the stream has not moved, else decide again.

    If the request turns out to have been made before, the game comes back with that receipt.
    A worker calls the next bots itself, as they may have to wait.
    """
    while not game.receipt:
        draft = Draft(game.table, now())
        decide(draft)
        if not draft.events:
            return game
        try:
            append = store.log.append(game.id, game.append, draft.events, draft.table, receipt)
        except (StreamMoved, Repeated):
            game = store.log.load(game.id, receipt.key)
            continue
        after = StoredGame(game.id, draft.table, append, game.next_game)
        already_called = game.table.turn == draft.table.turn and game.table.bots_to_move
        return after if already_called or as_worker else call_bots(store, after)
    store.confirm(receipt.key, game.receipt)
    return game


def call_bots(store: Store, game: StoredGame) -> StoredGame:
    if game.table.bots_to_move:
        store.jobs.play_turns(game.id, urgent=not game.table.in_background)
    return game
