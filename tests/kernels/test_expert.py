"""`expert` and the evaluator. test_bots.py has what holds for every bot."""

import random
from collections import Counter
from itertools import chain

import numba
import numpy as np
import pytest

import cardfold
from cardfold.compiled import network
from cardfold.compiled.chance import stir
from cardfold.compiled.hands import one, unpack
from cardfold.compiled.records import blank
from cardfold.engine import replace
from cardfold.engine.draft import Draft
from cardfold.engine.values import as_json
from cardfold.engine.views import local_view
from cardfold.games import GAMES
from cardfold.games.twelve_days_of_christmas.kernel.conversion import match_seen
from cardfold.games.twelve_days_of_christmas.kernel.expert import agent
from cardfold.games.twelve_days_of_christmas.kernel.inference import (
    Beliefs,
    form,
    guess_again,
    start_from,
)
from cardfold.games.twelve_days_of_christmas.kernel.match import WHOLE_DECK, observe
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.search import Scratch, imagine
from cardfold.players import bot_move
from cardfold.sources import PACKAGE
from tests.helpers import loaded, move_once, play_out, replay_of, run_bots
from tests.kernels.helpers import (
    CHRISTMAS,
    DAYS,
    any_layout,
    any_options,
    assert_same_games,
    each_game,
    evaluator_of,
    kernel_of,
    share_of_wins,
    turns_of,
    with_hidden_cards_changed,
)
from tests.simulation.helpers import start, work

WEIGHTS = sorted(PACKAGE.glob("games/*/kernel/weights/*"))


def test_the_weights_are_under_a_megabyte():
    assert len(WEIGHTS) == 7
    assert sum(path.stat().st_size for path in WEIGHTS) < 1_000_000


@pytest.mark.parametrize("path", WEIGHTS, ids=lambda path: f"{path.parts[-4]} {path.stem}")
def test_integers_give_what_the_network_does_in_floating_point(path):
    rng, work, saved = np.random.default_rng(1), blank(network.Workspace), np.load(path)
    context, items = (
        rng.integers(9, size=shape) * (rng.random(shape) < 0.3) for shape in (128, (5, 128))
    )
    work.inputs.context, work.inputs.items[:5], work.inputs.count = context, items, 5

    def layer(name, inputs):
        weights = saved[f"{name}.weight"]
        return (inputs[..., : weights.shape[1]] @ weights.T + saved.get(f"{name}.bias", 0)) / 256

    context = layer("context", context / 8).clip(0)
    first = (layer("first", items / 8) + layer("context_to_item", context)).clip(0)
    summary = layer("context_to_summary", context) + layer("pool_to_summary", first.mean(axis=0))
    second = (layer("second", first) + layer("summary_to_item", summary.clip(0))).clip(0)
    expected = layer("score", layer("third", second).clip(0))
    scores = network.scores_of(network.load(path), work)
    assert [*map(float, scores)] == pytest.approx(expected[:, 0], abs=0.05, rel=0.02)
    outputs = [_output(network.load(path), work, *place) for place in np.ndindex(expected.shape)]
    assert np.divide(outputs, 256) == pytest.approx(expected.ravel(), abs=0.05, rel=0.02)


@numba.njit
def _output(weights, work, item, number):
    return network.output(weights, work, item, number)


@each_game
@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_it_plays_the_same_live_and_in_a_simulation(game, seats):
    chance = random.Random(f"{game} {seats}")
    for laid_out in (False, True, True):
        others = chance.choices(["expert", "random"], k=seats - 1)
        assert_same_games(chance, game, [chance.sample(["expert", *others], seats)], laid_out)


def test_its_bids_cannot_be_foretold():
    table = list(turns_of(DAYS, 4))[15]
    seeds = (replace(table, setup=replace(table.setup, seed=str(seed))) for seed in range(40))
    bids = [[bot_move(other, seat, "expert").card for seat in range(4)] for other in seeds]
    assert any(len(set(own)) > 1 for own in zip(*bids, strict=True))


@pytest.mark.parametrize(("game", "games", "least"), [(DAYS, 1_000, 0.6), (CHRISTMAS, 100, 0.38)])
@pytest.mark.slow
def test_it_beats_greedy(game, games, least):
    assert share_of_wins(game, "expert", "greedy", 4, games) > least


def test_war_has_no_expert(api):
    refusal = api.post("/v1/games", {"game": "war", "players": ["human", "expert"]})
    assert "War has no bot" in refusal.refused(422, "invalid_request")["detail"]


def test_it_plays_in_the_service(api, store):
    seated = api.create(players=["human", "expert", "greedy"])
    run_bots(store, seated)
    assert seated.view(0)["to_move"] == [0]
    _, path = start(api, game=DAYS, players=["expert", "greedy", "random"], games=10)
    work(store, 10)
    assert api.get(path).ok["status"] == "finished"


def tables_of(body):
    draft = Draft(replay_of(body).table)
    draft.deal_if_seated()
    while not draft.table.finished:
        yield draft.table
        move_once(draft)


@each_game
@pytest.mark.parametrize("seats", [3, 6])
def test_the_evaluator_gives_chances_whatever_the_layout(game, seats):
    chance, judge = random.Random(f"{game} {seats}"), evaluator_of(game)
    for _ in range(2):
        facts = {"options": any_options(chance, game, seats)}
        body = loaded(game, ["random"] * seats, layout=any_layout(chance, game, seats), **facts)
        for table in list(tables_of(body))[::5]:
            view = local_view(table, table.to_move[-1])
            of_moves, of_seats = judge.appraise(view), judge.chances(table)
            assert (len(of_moves), len(of_seats)) == (len(view["legal_moves"]), seats)
            assert all(0 <= share <= 1 for share in of_moves + of_seats)
            assert sum(of_seats) == pytest.approx(1)
            assert (of_moves, of_seats) == (judge.appraise(view), judge.chances(table))


@each_game
def test_only_the_open_chances_depend_on_hidden_cards(game):
    judge, table = evaluator_of(game), list(turns_of(game, 4))[12]
    changed = with_hidden_cards_changed(table, seat := table.to_move[0], random.Random(1))
    assert judge.appraise(local_view(changed, seat)) == judge.appraise(local_view(table, seat))
    assert judge.chances(changed) != judge.chances(table)
    reordered = replace(table, state=replace(table.state, stock=table.state.stock[::-1]))
    assert judge.chances(reordered) == judge.chances(table)


def test_the_evaluator_sees_a_won_game_and_a_blunder():
    layout = {"hands": [[3, 4, 5], [12, 12, 1], [11, 7, 2]], "stock": []}
    table, judge = next(tables_of(loaded(CHRISTMAS, 3, layout=layout))), evaluator_of(CHRISTMAS)
    view = local_view(table, 0)
    appraised = zip(view["legal_moves"], judge.appraise(view), strict=True)
    by_cards = {tuple(move["cards"]): chance for move, chance in appraised}
    assert judge.chances(table) == [1, 0, 0]
    assert by_cards[3, 4, 5] == 1 > by_cards[(4,)] + 0.3


@each_game
def test_the_evaluator_foretells_better_than_an_even_share(game):
    judge, errors = evaluator_of(game), []
    for deal in range(12):
        body = loaded(game, ["greedy"] * 4, deal=deal)
        late, winners = list(tables_of(body))[-8], play_out(body).result["winners"]
        shares = np.array([(seat in winners) / len(winners) for seat in range(4)])
        seat = late.to_move[0]
        own = max(judge.appraise(local_view(late, seat)))
        errors.append([np.mean((judge.chances(late) - shares) ** 2), (own - shares[seat]) ** 2])
    assert (np.mean(errors, axis=0) < 0.75 * 0.25).all()


@each_game
def test_it_plays_the_same_in_a_playout_from_any_move(game):
    body = loaded(game, lineup := ["expert", "expert", "random"])
    bots, result = [GAMES[game].bots.index(bot) for bot in lineup], play_out(body).result
    for table in list(tables_of(body))[::10]:
        assert as_json(kernel_of(game).play_out(table, bots)) == result


def observed(view):
    observe(match_seen(view)[0], view["seat"], seen := blank(Observation))
    return seen


def guessed_hands(view, worlds):
    """Each seat's cards and the stock, as `expert` guesses them: blindly, and then by the play."""
    [match] = match_seen(view)
    unseen = WHOLE_DECK - match["played"] - match["state"]["hands"][view["seat"]]
    hands = np.empty((worlds, 2, len(view["players"]) + 1), np.int64)
    room = blank(Scratch), blank(Beliefs), blank(network.Workspace)
    _guess(agent().reader, observed(view), match["state"], unseen, *room, hands)
    return [[[unpack(hand) for hand in step] for step in world] for world in hands.tolist()]


@numba.njit
def _guess(reader, seen, state, unseen, scratch, beliefs, work, hands):
    world = scratch.world
    form(beliefs, reader, seen, state.seat, work)
    for number in range(len(hands)):
        generator = imagine(state, unseen, scratch, stir(np.arange(4).astype(np.uint64), number))
        start_from(world, unseen, beliefs)
        for step in range(2):
            hands[number, step, :-1] = world.hands[: world.seats]
            hands[number, step, -1] = sum([one(card) for card in world.stock[: world.bottom]])
            generator = guess_again(world, beliefs, 400, generator)


@pytest.mark.slow
def test_it_takes_a_pass_as_a_sign_that_the_rival_could_not_follow():
    layout = {"hands": [[11, 11, 2], [1, 3, 5, 7, 9, 12], [4, 6, 12]]}
    position = cardfold.deal(CHRISTMAS, players=3, seed=1, layout=layout)
    position = position.play(0, {"type": "play", "cards": [11, 11]}).play(1, {"type": "pass"})
    worlds = guessed_hands(position.view(2), 2_000)
    for before, after in worlds:
        assert [*map(len, before)] == [*map(len, after)]
        assert (sorted(chain(*before)), before[2]) == (sorted(chain(*after)), after[2])
    before, after = (
        np.mean([any(hands[1].count(value) > 1 for value in range(12)) for hands in step])
        for step in zip(*worlds, strict=True)
    )
    assert after < before - 0.1


@pytest.mark.slow
def test_its_guesses_are_not_bound_to_the_cards_of_the_first_when_a_layout_leaves_some_out():
    layout = {"hands": [[11, 11, 2], [1, 3, 5], [4, 6, 12]], "stock": [7, 8]}
    worlds = guessed_hands(cardfold.deal(CHRISTMAS, players=3, seed=1, layout=layout).view(0), 200)
    for _, after in worlds:
        assert [*map(len, after)] == [3, 3, 3, 2]
        assert all(held <= value for value, held in Counter(chain(*after)).items())
    assert np.mean([sorted(chain(*one)) == sorted(chain(*other)) for one, other in worlds]) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rival", "seats", "options"),
    [("greedy", 4, {}), ("search", 3, {"draw_after_trick": False}), ("expert", 6, {})],
)
def test_its_guesses_have_more_of_the_true_cards_than_blind_ones(rival, seats, options):
    right = np.zeros(2)
    for deal in range(6):
        tables = list(tables_of(loaded(CHRISTMAS, [rival] * seats, options=options, deal=deal)))
        for table in tables[3 * seats : -1 : 5]:
            view = as_json(local_view(table, *table.to_move) | {"options": table.setup.options})
            rivals = [seat for seat in range(seats) if seat != view["seat"]]
            for world in guessed_hands(view, 20):
                right += [
                    sum((Counter(step[s]) & Counter(table.state.hands[s])).total() for s in rivals)
                    for step in world
                ]
    assert right[1] > 1.05 * right[0]


@pytest.mark.slow
def test_it_tells_greedy_from_search_by_their_play():
    beliefs, chances, lineup = blank(Beliefs), [], ["greedy", "greedy", "search", "greedy"]
    for deal in range(12):
        *_, table, _ = tables_of(loaded(CHRISTMAS, lineup, deal=deal))
        view = as_json(local_view(table, 0) | {"options": table.setup.options})
        _form(beliefs, agent().reader, observed(view), blank(network.Workspace))
        chances.append(beliefs.greedy[1:3] / network.CERTAIN)
    of_greedy, of_search = np.mean(chances, axis=0)
    assert of_greedy > of_search + 0.25


@numba.njit
def _form(beliefs, reader, seen, work):
    form(beliefs, reader, seen, 0, work)
