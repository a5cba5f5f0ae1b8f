"""A batch plays the games of the plain rules, and shows a seat only what its view does."""

import copy
import pickle
import random
import re
import tracemalloc

import numpy as np
import pytest

from cardfold import IllegalMove, InvalidInput, envs
from cardfold.engine.views import local_view
from cardfold.games import GAMES
from tests.envs.helpers import Plain
from tests.helpers import ROOT
from tests.kernels.helpers import (
    CHRISTMAS,
    DAYS,
    any_layout,
    any_options,
    each_game,
    turns_of,
    with_hidden_cards_changed,
)


def any_actions(step, rng):
    return (step.masks * rng.uniform(1, 2, step.masks.shape)).argmax(axis=1)


def assert_same_games(game, players, steps, size=2, **facts):
    batch, rng = envs.Batch(game, players, size, **facts), np.random.default_rng(1)
    unplayed = (Plain(game, players, deal, **facts) for deal in range(10**6))
    playable = (table for table in unplayed if not table.draft.table.finished)
    tables = [next(unplayed) for _ in range(size)]
    tables = [next(playable) if table.draft.table.finished else table for table in tables]
    step, games = batch.reset(), 0
    for _ in range(steps):
        for row, table in enumerate(tables):
            view = table.view()
            assert (step.deals[row], step.seats[row]) == (table.deal, view["seat"])
            assert [batch.moves[a] for a in step.masks[row].nonzero()[0]] == view["legal_moves"]
            assert step.observations[row].tolist() == envs.observe(view).tolist()
        assert 0 <= step.observations.min() <= step.observations.max() <= 80
        actions = any_actions(step, rng)
        step = batch.step(actions)
        for row, action in enumerate(actions):
            result = tables[row].move(batch.moves[action])
            winners = result["winners"] if result else []
            shares = [(seat in winners) / max(len(winners), 1) for seat in range(len(players))]
            assert (step.done[row], step.rewards[row]) == (bool(result), pytest.approx(shares))
            if result:
                points = result.get("scores") or [-left for left in result["cards_left"]]
                assert step.points[row].tolist() == points
                tables[row], games = next(playable), games + 1
    assert games
    return step


@each_game
@pytest.mark.parametrize("seats", [3, 4, 5, 6])
@pytest.mark.parametrize("laid_out", [False, True])
def test_a_batch_plays_the_games_of_the_plain_rules(game, seats, laid_out):
    chance = random.Random(f"{game} {seats} {laid_out}")
    bots = [bot for bot in GAMES[game].bots if bot != "search"]
    players = ["human", *chance.choices(["human", *bots], k=seats - 1)]
    facts = {"seed": "batch", "options": any_options(chance, game, seats)}
    facts["layout"] = any_layout(chance, game, seats) if laid_out else None
    assert_same_games(game, players, 26 * players.count("human"), **facts)


@each_game
def test_so_it_does_among_humans_alone_and_behind_a_search(game):
    assert_same_games(game, ["human"] * 4, 100, seed=7)
    assert_same_games(game, ["search", "human", "greedy"], 25, size=1, seed=7)


def test_a_deal_that_ends_before_a_human_moves_is_skipped():
    players, facts = ["greedy", "greedy", "human"], {"seed": "s", "options": {"hand_size": 2}}
    first = envs.Batch(CHRISTMAS, players, 12, **facts).reset().deals
    assert 0 < (first != np.arange(12)).sum() < 12
    assert_same_games(CHRISTMAS, players, 10, size=12, **facts)


def test_a_set_up_in_which_all_do_is_refused():
    with pytest.raises(InvalidInput, match="before any human moves"):
        envs.Batch(CHRISTMAS, ["search", "human", "human"], 4096, options={"hand_size": 1})


@each_game
def test_an_observation_does_not_depend_on_hidden_cards(game):
    chance = random.Random(1)
    for table in turns_of(game, 4):
        changed = with_hidden_cards_changed(table, seat := chance.randrange(4), chance)
        seen, seen_too = (envs.observe(local_view(t, seat)) for t in (table, changed))
        assert seen.tolist() == seen_too.tolist()


def test_a_row_does_not_give_away_a_sealed_card():
    batches = [envs.Batch(DAYS, 3, seed="sealed") for _ in range(2)]
    legal, _ = (batch.reset().masks[0].nonzero()[0] for batch in batches)
    low, high = batches[0].step(legal[:1]), batches[1].step(legal[-1:])
    assert low.seats == high.seats == 1
    assert low.observations.tolist() == high.observations.tolist()


def fields_after(game, layout, moves, seat):
    table = Plain(game, 3, 0, layout=layout)
    for move in moves:
        table.move(move)
    row = envs.observe(local_view(table.draft.table, seat))
    seen = row.view(envs.Batch(game, 3).fields)[0]
    return {name: seen[name].tolist() for name in seen.dtype.names}


def counts(*cards):
    return [cards.count(value) for value in range(13)]


def history(*entries):
    return [*entries, *[0] * (12 - len(entries))]


def test_what_a_seat_of_twelve_days_remembers():
    layout = {"hands": [[0, 5, 5], [2, 12, 12], [7, 9]], "stock": [3, 4, 6, 8]}
    turns = [("give", [5, 12, 7]), ("bid", [0, 5, 12]), ("give", [3, 2, 9]), ("bid", [5, 4])]
    moves = [{"type": kind, "card": card} for kind, cards in turns for card in cards]
    assert fields_after(DAYS, layout, moves, seat=1) == {
        **{"seats": 3, "carries_over": 1, "day": 2, "phase": 1, "on_offer": 2},
        **{"stock_size": 1, "reshuffles": 0, "laid": 4 + 1},
        "hand_sizes": [3, 2, 3, 0, 0, 0],
        "gift_points": [0, 0, 1, 0, 0, 0],
        "hand": counts(3, 4, 12),
        "discards": counts(0, 5, 12),
        "reshuffled": counts(),
        "gave": counts(12, 2),
        "got": counts(5, 3),
        "left_with": counts(2),
        "bids": [counts(5), counts(12), counts(0), *[counts()] * 3],
        "gave_history": history(2 + 1, 12 + 1),
        "got_history": history(3 + 1, 5 + 1),
        "bid_history": [history(5 + 1), history(12 + 1), history(0 + 1), *[history()] * 3],
    }


def test_what_a_seat_of_christmas_remembers():
    layout = {"hands": [[6, 6, 9], [2, 12], [4, 4, 4, 7, 8, 10]], "stock": [3, 11, 5, 1]}
    plays = [[6, 6], [], [4, 4, 4], [7, 8], []]
    moves = [{"type": "play", "cards": cards} if cards else {"type": "pass"} for cards in plays]
    assert fields_after(CHRISTMAS, layout, moves, seat=1) == {
        **{"seats": 3, "draws": 1, "round": 2, "stock_size": 1},
        **{"leader": 1, "moved": 2, "lowest": 7, "winner": 1},
        "hand_sizes": [3, 2, 2, 0, 0, 0],
        "hand": counts(2, 5, 12),
        "played": [counts(), counts(4, 4, 4, 7, 8), counts(6, 6), *[counts()] * 3],
        "passed_on": [[0, 6, 0], [0, 0, 0], [0, 0, 7], *[[0, 0, 0]] * 3],
        "kind_history": history(3, 2),
        "lead_history": history(7, 6),
        "lowest_history": [history(), history(7, 4), history(0, 6), *[history()] * 3],
        "length_history": [history(), history(2, 3), history(0, 2), *[history()] * 3],
    }


@pytest.mark.parametrize(("game", "section"), [(DAYS, 0), (CHRISTMAS, 1)])
def test_the_layout_is_the_documented_one(game, section):
    text = (ROOT / "docs/environments.md").read_text().split("\n### 12 Days")[1 + section]
    documented = [(int(at), name) for at, name in re.findall(r"^\| (\d+) \| `(\w+)`", text, re.M)]
    batch = envs.Batch(game, 3)
    assert documented == [(batch.fields.fields[name][1], name) for name in batch.fields.names]
    size, actions = batch.reset().observations.shape[1], len(batch.moves)
    assert f"Version {batch.version} has {size} numbers and {actions} actions." in text


@each_game
def test_an_illegal_action_names_the_table_and_changes_nothing(game):
    batch, twin = (envs.Batch(game, ["human", "human", "greedy"], 5, "s") for _ in range(2))
    step, rng = batch.reset(), np.random.default_rng(1)
    twin.reset()
    for _ in range(30):
        actions = any_actions(step, rng)
        for illegal in (*(~step.masks[3]).nonzero()[0], -1, len(batch.moves), 2**62):
            with pytest.raises(IllegalMove, match=f"At table 3, .* action {illegal} "):
                batch.step([*actions[:3], illegal, actions[4]])
        step.masks[:] = True  # what it handed out is the caller's
        step = batch.step(actions)
        assert step.observations.tolist() == twin.step(actions).observations.tolist()


@pytest.mark.parametrize("actions", [[0], [0.0, 1.0], [[0], [1, 2]], [True, True], None, "ab"])
def test_actions_are_an_integer_a_table(actions):
    batch = envs.Batch(DAYS, 3, size=2)
    with pytest.raises(InvalidInput, match="reset"):
        batch.step(actions)
    batch.reset()
    with pytest.raises(InvalidInput, match="an integer for each of 2 tables"):
        batch.step(actions)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"game": "war"}, "War has no choices"),
        ({"game": "goofspiel", "players": 2}, "has no kernel"),
        ({"players": ["greedy"] * 3}, "Needs a human"),
        ({"players": ["human", "open", "open"]}, "no open seat"),
        ({"players": 2}, "takes 3 to 6"),
        ({"size": 0}, "size"),
        ({"options": {"jokers": True}}, "options.jokers"),
    ],
)
def test_a_bad_set_up_is_refused(examples, fields, why):
    with pytest.raises(InvalidInput, match=why):
        envs.Batch(**{"game": DAYS, "players": 3} | fields)


def test_only_a_seat_has_an_observation():
    table = next(turns_of(DAYS, 3))
    for view in (local_view(table, None), local_view(table, 0) | {"state": {}}, {}, None):
        with pytest.raises(InvalidInput):
            envs.observe(view)


@pytest.mark.parametrize(
    ("game", "field", "value"),
    [
        (DAYS, "hand_sizes", [12] * 500),
        (DAYS, "gifts", [[]]),
        (DAYS, "auctions", []),
        (CHRISTMAS, "hand_sizes", [12] * 500),
        (CHRISTMAS, "past_tricks", [[{"seat": 0, "cards": [12]}]]),
    ],
)
def test_a_view_that_would_lead_the_kernel_astray_has_no_observation(game, field, value):
    view = local_view(list(turns_of(game, 3))[15], 0)
    with pytest.raises(InvalidInput):
        envs.observe(view | {"state": view["state"] | {field: value}})


@each_game
def test_a_batch_can_start_again_and_be_copied(game):
    batch = envs.Batch(game, ["greedy", "human", "human"], np.int64(3), first_deal=10)
    first = batch.reset()
    assert first.deals.tolist() == [10, 11, 12]
    copies = [copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    after = [each.step(first.masks.argmax(axis=1)).observations for each in (batch, *copies)]
    assert after[0].tolist() == after[1].tolist() == after[2].tolist()
    assert batch.reset().observations.tolist() == first.observations.tolist()
    assert envs.Batch(game, 3).seed != batch.seed


@each_game
def test_memory_does_not_grow(game):
    batch = envs.Batch(game, 4, 64, "s")
    step, held = batch.reset(), []
    tracemalloc.start()
    for _ in range(2):
        for _ in range(1000):
            step = batch.step(step.masks.argmax(axis=1))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] - held[0] < 8_000
