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
from service.games.schedule import lane_of
from service.store.receipts import NO_RECEIPT, Receipt, Repeated
from service.store.shares import NO_LIMIT, Share
from service.store.streams import StreamMoved

CALL_SECONDS = 0.5  # a job plays for longer than this, so it sees to the turns that follow


def create(
    log: GameLog, game_id: str, created: GameCreated, receipt: Receipt, share: Share = NO_LIMIT
) -> StoredGame:
    """Raises Repeated if the receipt's key is taken."""
    draft = Draft.create(GAMES[created.game], created, now())
    require_playable(draft.table)
    writes = [] if draft.table.finished else sharing(game_id, share)
    append_id = log.append(game_id, b"", draft.events, draft.table, receipt, writes)
    return _call_bots(log, StoredGame(game_id, draft.table, append_id))


def act(
    log: GameLog,
    game: StoredGame,
    decide: Callable[[Draft], object],
    receipt: Receipt = NO_RECEIPT,
) -> StoredGame:
    """Decide, append if the stream has not moved, else decide again.

    If the request turns out to have been made before, the game comes back with that receipt.
    """
    while not game.receipt:
        if after := _try(log, game, decide, receipt):
            return _call_bots(log, after)
        game = log.load(game.id, receipt.key)
    log.database.receipts.confirm(receipt.key, game.receipt)  # only a repeat gets here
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
        append_id = log.append(game.id, game.append_id, draft.events, draft.table, receipt)
    except (StreamMoved, Repeated):
        return None
    return StoredGame(game.id, draft.table, append_id, game.next_game)


def _call_bots(log: GameLog, game: StoredGame) -> StoredGame:
    if game.table.bots_to_move:
        log.database.jobs.call(lane_of(game.table), unless_within=CALL_SECONDS)
    return game
