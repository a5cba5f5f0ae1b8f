"""The one handler that changes games, for every game and every caller, bots included."""

from collections.abc import Callable

from cardfold.engine.draft import Draft
from cardfold.engine.errors import Problem
from cardfold.engine.events import GameCreated
from cardfold.games import GAMES
from service.clock import now
from service.games.indexes import sharing
from service.games.log import GameLog, StoredGame
from service.games.own_rules import require_playable
from service.store.receipts import NO_RECEIPT, Receipt, Repeated
from service.store.shares import NO_LIMIT, Share
from service.store.streams import StreamMoved


def create(
    log: GameLog, game_id: str, created: GameCreated, receipt: Receipt, share: Share = NO_LIMIT
) -> StoredGame:
    """Raises Repeated if the receipt's key is taken."""
    draft = Draft.create(GAMES[created.game], created, now())
    require_playable(draft.table)
    writes = [] if draft.table.finished else sharing(game_id, share)
    append = log.append(game_id, b"", draft.events, draft.table, receipt, writes)
    return call_bots(log, StoredGame(game_id, draft.table, append))


def act(
    log: GameLog,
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
        if after := _try(log, game, decide, receipt):
            already_called = game.table.turn == after.table.turn and game.table.bots_to_move
            return after if already_called or as_worker else call_bots(log, after)
        game = log.load(game.id, receipt.key)
    log.database.receipts.confirm(receipt.key, game.receipt)
    return game


def _try(
    log: GameLog, game: StoredGame, decide: Callable[[Draft], object], receipt: Receipt
) -> StoredGame | None:
    """None if the game may have moved on. An append shows that, but a refusal cannot."""
    try:
        decide(draft := Draft(game.table, now()))
    except Problem:
        if game.is_recalled:
            return None
        raise
    if not draft.events:
        return game
    require_playable(draft.table)
    try:
        append = log.append(game.id, game.append, draft.events, draft.table, receipt)
    except (StreamMoved, Repeated):
        return None
    return StoredGame(game.id, draft.table, append, game.next_game)


def call_bots(log: GameLog, game: StoredGame) -> StoredGame:
    if game.table.bots_to_move:
        log.database.jobs.play_turns(game.id, urgent=not game.table.in_background)
    return game
