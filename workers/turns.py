"""The moves that workers make in live games: the bots', and those of humans out of time."""

import time

from service import commands
from service.store import Store
from service.table.draft import Draft
from workers.bots import bot_move, next_bot_move

# A long run of moves is stored in parts, so that other games get their turn. The play is the same.
MOST_MOVES = 200
MOST_SECONDS = 0.05

warming_up: set[str] = set()  # the games whose kernels this worker is still waiting for


def play_turns(store: Store, game_id: str) -> None:
    """Does whatever the log says is due, so a late or repeated job does no harm."""
    game = store.log.load(game_id)
    bots = {seat.bot for seat in game.table.seats}
    if game.table.setup.game in warming_up and bots - {None, "random"}:
        store.jobs.play_turns(game_id, urgent=False)  # other games need not wait for the kernel
        time.sleep(MOST_SECONDS)
    else:
        commands.act(store, game, _play_what_is_due, as_worker=True)


def _play_what_is_due(draft: Draft) -> None:
    _time_out(draft)
    stop_at = time.monotonic() + MOST_SECONDS
    for _ in range(MOST_MOVES):
        if time.monotonic() > stop_at or not (turn := next_bot_move(draft.table)):
            return
        draft.move(*turn)


def _time_out(draft: Draft) -> None:
    table = draft.table
    if table.deadline is None or draft.now is None or draft.now < table.deadline:
        return
    for seat in table.to_move:
        if not table.seats[seat].bot:
            draft.move(seat, bot_move(draft.table, seat, "random"), timed_out=True)
