"""Where a kernel makes the built-in bots' moves, the others meet the very tables of the rules."""

from random import Random

import pytest

from cardfold import compiled
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import Seat
from cardfold.engine.table import begin
from cardfold.engine.views import local_view
from cardfold.games import GAMES
from cardfold.players import bot_move
from tests.helpers import loaded

SHORT = {"hands": [[1], [2, 2, 3], [12, 12]], "stock": [4, 5, 6, 7]}


@pytest.mark.parametrize(
    ("game", "seats", "more"),
    [
        *(
            (game, seats, {})
            for game in ("twelve_days", "twelve_days_of_christmas")
            for seats in (3, 4, 6)
        ),
        ("twelve_days", 5, {"options": {"unwon_gift": "discard"}}),
        ("twelve_days", 3, {"layout": SHORT}),
        ("twelve_days_of_christmas", 3, {"layout": SHORT}),
        ("twelve_days_of_christmas", 3, {"options": {"hand_size": 26, "draw_after_trick": False}}),
        ("twelve_days_of_christmas", 5, {"options": {"hand_size": 1}}),
    ],
)
def test_it_equals_the_rules(game, seats, more):
    body, game, rng = loaded(game, seats, **more), GAMES[game], Random(1)
    fast = compiled.load(game.kernel).fast_forward(game.set_up(body, 0))
    for deal in range(40):
        kinds = rng.choices(["human", "random", "greedy", "expert"], [8, 8, 8, 1], k=seats)
        created = game_created(game, body, list(map(Seat, kinds)), deal=deal)
        plain = Draft.create(game, created)
        fast.deal(begin(game, created))
        while (table := plain.table).to_move:
            if kinds[seat := table.to_move[0]] == "human":
                assert fast.table.state == table.state
                assert local_view(fast.table, seat) == local_view(table, seat)
                fast.move(seat, move := rng.choice(table.legal_moves(seat)))
            else:
                move = bot_move(table, seat, kinds[seat])
            plain.move(seat, move)
        assert fast.table.result == table.result
