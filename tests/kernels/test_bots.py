"""The kernels of the two games with choices agree with the plain rules, and their bots are fair."""

import random
from functools import partial

import numpy as np
import pytest

from cardfold.engine import MoveEvent
from cardfold.engine.draft import Draft
from cardfold.players import bot_move
from tests.helpers import at_once, bots_of, loaded, play_out, replay_of
from tests.kernels.helpers import (
    CHRISTMAS,
    DAYS,
    assert_same_games,
    batch_of,
    each_game,
    kernel_of,
    share_of_wins,
    simulate,
    turns_of,
    with_hidden_cards_changed,
)

each_bot = pytest.mark.parametrize("bot", ["greedy", "search", "expert"])


@each_game
@pytest.mark.parametrize(
    "seats", [3, *(pytest.param(n, marks=pytest.mark.slow) for n in (4, 5)), 6]
)
@pytest.mark.parametrize("laid_out", [False, True])
def test_a_simulated_game_is_the_live_game(game, seats, laid_out):
    chance = random.Random(f"{game} {seats} {laid_out}")
    for _ in range(10):
        lineups = [chance.choices(["random", "greedy"], k=seats) for _ in range(2)]
        assert_same_games(chance, game, lineups, laid_out)
    lineups = [["search", *chance.choices(["random", "greedy"], k=seats - 1)] for _ in range(2)]
    assert_same_games(chance, game, [chance.sample(bots, seats) for bots in lineups], laid_out)


@each_game
def test_searches_at_one_table_do_not_disturb_each_other(game):
    assert_same_games(random.Random(1), game, [["search"] * 3], laid_out=False)


@each_game
def test_batches_can_run_on_several_threads(game):
    lineups = [["random", "greedy", "greedy", "random"]] * 2_000
    tasks = [partial(simulate, loaded(game, 4, seed), lineups) for seed in "abc"]
    assert at_once(tasks) == [task() for task in tasks]


@each_game
def test_moves_are_counted_exactly(game):
    body = loaded(game, ["random"] * 5)
    events = replay_of(body, bots_of(body)).events()
    moves = sum(isinstance(event, MoveEvent) for event in events)
    assert kernel_of(game).play(batch_of(body, [["random"] * 5]))["moves"].tolist() == [moves]


@each_game
def test_an_unknown_bot_is_not_played_as_another(game):
    deals, table = batch_of(loaded(game, 3), [["random"] * 3]), next(turns_of(game, 3))
    with pytest.raises(ValueError, match="no bot number 9"):
        kernel_of(game).play(deals._replace(bots=deals.bots + 9))
    with pytest.raises(ValueError, match="no bot cunning"):
        bot_move(table, 0, "cunning")


@each_game
@each_bot
def test_a_move_does_not_depend_on_hidden_cards(game, bot):
    chance = random.Random(1)
    for table in turns_of(game, 4):
        seat = chance.choice(table.to_move)
        changed = with_hidden_cards_changed(table, seat, chance)
        assert changed.state.hands != table.state.hands
        assert bot_move(changed, seat, bot) == bot_move(table, seat, bot)


@each_bot
def test_a_move_does_not_depend_on_who_moved_first(bot):
    chance = random.Random(1)
    for table in turns_of(DAYS, 5):
        seat, *sooner = chance.sample(table.to_move, chance.randint(2, 5))
        draft = Draft(table)
        for other in sooner:
            draft.move(other, chance.choice(table.legal_moves(other)))
        assert bot_move(draft.table, seat, bot) == bot_move(table, seat, bot)


@each_bot
def test_a_bot_that_can_go_out_does(bot):
    layout = {"hands": [[1, 2, 3], [12, 12, 9, 5], [11, 7, 4, 4]], "stock": []}
    result = play_out(loaded(CHRISTMAS, [bot, "random", "random"], layout=layout)).result
    assert (result["winners"], result["rounds"]) == ([0], 1)


# Seeds must give the same games in every release. A bot that plays otherwise needs a new name.
PINNED_GAMES = [
    (DAYS, "search greedy random search", {}, [[45, 42, 37, 46], [49, 41, 23, 67]]),
    (
        DAYS,
        "greedy search greedy random greedy greedy",
        {"unwon_gift": "discard"},
        [[25, 44, 11, 35, 38, 37]],
    ),
    (CHRISTMAS, "search greedy random search", {}, [[3, 0, 6, 3], [1, 0, 1, 1]]),
    (
        CHRISTMAS,
        "search search greedy",
        {"hand_size": 20, "draw_after_trick": False},
        [[3, 0, 5], [0, 2, 4]],
    ),
]
PINNED_TOTALS = [
    (DAYS, [78419, 148268, 107350]),
    (DAYS, [60002, 113574, 87337, 84290]),
    (DAYS, [56375, 91549, 72197, 70226, 69036]),
    (DAYS, [51852, 79252, 64613, 63969, 63201, 60991]),
    (CHRISTMAS, [11954, 3177, 3078]),
    (CHRISTMAS, [11653, 4083, 4211, 4060]),
    (CHRISTMAS, [11053, 4773, 4729, 4794, 4871]),
    (CHRISTMAS, [10670, 5403, 5424, 5271, 5348, 5421]),
]
PINNED_EXPERT = [
    (DAYS, "expert expert greedy expert", {}, 300, [13497, 13113, 11666, 13473]),
    (
        DAYS,
        "expert random expert expert expert expert",
        {"unwon_gift": "discard"},
        100,
        [3010, 1622, 3633, 3152, 3157, 3457],
    ),
    (CHRISTMAS, "expert expert greedy expert", {}, 12, [46, 53, 54, 33]),
    (
        CHRISTMAS,
        "expert random expert",
        {"hand_size": 20, "draw_after_trick": False},
        8,
        [20, 68, 21],
    ),
]


def points(row):
    return row.get("score") or row["cards_left"]


@pytest.mark.parametrize(("game", "lineup", "options", "expected"), PINNED_GAMES)
def test_search_plays_as_it_always_has(game, lineup, options, expected):
    lineup = lineup.split()
    rows = simulate(loaded(game, lineup, "pinned", options=options), [lineup] * len(expected))
    assert [points(row) for row in rows] == expected


@pytest.mark.parametrize(("game", "expected"), PINNED_TOTALS)
def test_greedy_plays_as_it_always_has(game, expected):
    lineup = ["random"] + ["greedy"] * (len(expected) - 1)
    rows = simulate(loaded(game, lineup, "pinned"), [lineup] * 2_000)
    assert np.sum([points(row) for row in rows], axis=0).tolist() == expected


@pytest.mark.parametrize(("game", "lineup", "options", "games", "expected"), PINNED_EXPERT)
def test_expert_plays_as_it_always_has(game, lineup, options, games, expected):
    rows = simulate(
        loaded(game, lineup.split(), "pinned", options=options), [lineup.split()] * games
    )
    assert np.sum([points(row) for row in rows], axis=0).tolist() == expected


@pytest.mark.parametrize(
    ("game", "seats", "options", "least"),
    [
        (DAYS, 3, {}, 0.92),
        (DAYS, 4, {}, 0.92),
        (DAYS, 5, {"unwon_gift": "discard"}, 0.8),
        (DAYS, 6, {}, 0.75),
        (CHRISTMAS, 3, {"hand_size": 26}, 0.8),
        (CHRISTMAS, 4, {}, 0.8),
        (CHRISTMAS, 5, {"hand_size": 4, "draw_after_trick": False}, 0.35),
        (CHRISTMAS, 6, {}, 0.65),
    ],
)
def test_greedy_beats_random(game, seats, options, least):
    assert share_of_wins(game, "greedy", "random", seats, 3_000, **options) > least


@pytest.mark.slow
@pytest.mark.parametrize(("game", "games"), [(DAYS, 24), (CHRISTMAS, 60)])
def test_search_wins_more_than_its_share_against_greedy(game, games):
    assert share_of_wins(game, "search", "greedy", 4, games) > 0.3
