"""The environments pass their ecosystems' own tests, and play the games of the plain rules."""

import copy
import pickle
import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from cardfold import IllegalMove, InvalidInput, envs
from cardfold.engine.views import local_view
from tests.envs.helpers import Plain
from tests.helpers import ROOT
from tests.kernels.helpers import CHRISTMAS, DAYS, each_game

SOLO = ["human", "greedy", "greedy"]
each_set_up = pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        (DAYS, 3, {}),
        (DAYS, 6, {"unwon_gift": "discard"}),
        (CHRISTMAS, 4, {}),
        (CHRISTMAS, 3, {"hand_size": 26}),
        (CHRISTMAS, 5, {"hand_size": 2, "draw_after_trick": False}),
    ],
)


@each_set_up
@pytest.mark.filterwarnings("ignore:Observation")  # it warns of every mask but its own games'
def test_pettingzoo_passes_its_tests(game, seats, options):
    api_test(envs.pettingzoo(game, seats, options=options), num_cycles=40)
    players = ["random", *["human"] * (seats - 1)]
    seed_test(lambda: envs.pettingzoo(game, players, options=options), num_cycles=40)


@each_set_up
@pytest.mark.filterwarnings("error")
def test_gymnasium_passes_its_tests(game, seats, options):
    check_env(envs.gymnasium(game, [*["greedy"] * (seats - 1), "human"], options=options))


@each_game
def test_every_agent_observes_its_view_to_the_end(game):
    players, rng = ["human", "human", "greedy", "human"], np.random.default_rng(1)
    env = envs.pettingzoo(game, players)
    for deal, seed in enumerate([42, None]):
        env.reset(seed=seed)
        plain, rewards = Plain(game, players, deal, seed=42), {}
        for agent in env.agent_iter():
            for seat in (0, 1, 3) if not rewards else ():
                seen = env.observe(f"player_{seat}")["observation"]
                assert seen.tolist() == envs.observe(local_view(plain.draft.table, seat)).tolist()
            observation, reward, terminated, _, _ = env.last()
            if terminated:
                rewards[int(agent[-1])] = reward
                env.step(None)
            else:
                env.step(action := rng.choice(observation["action_mask"].nonzero()[0]))
                plain.move(env.moves[action])
        winners = plain.draft.table.result["winners"]
        assert rewards == pytest.approx({s: (s in winners) / len(winners) for s in (0, 1, 3)})


@each_game
def test_the_learner_is_rewarded_with_its_share_of_the_win(game):
    players, total = ["random", "human", "random"], 0
    env = envs.gymnasium(game, players, seed="solo")
    for _ in range(6):
        (_, info), terminated = env.reset(), False
        plain = Plain(game, players, info["deal"], seed="solo")
        while not terminated:
            legal = env.action_masks().nonzero()[0]
            action = max(legal, key=lambda action: len(env.moves[action].get("cards", "")))
            _, reward, terminated, _, info = env.step(action)
            winners = (plain.move(env.moves[action]) or {}).get("winners", [])
            assert (terminated, reward) == (bool(winners), (1 in winners) / max(len(winners), 1))
        total += reward
    assert total


@each_game
def test_an_illegal_move_raises_and_changes_nothing(game):
    solo, aec = envs.gymnasium(game, SOLO), envs.pettingzoo(game, 3)
    solo.reset(seed=1), aec.reset(seed=1)
    for env, mask in ((solo, solo.action_masks()), (aec, aec.last()[0]["action_mask"])):
        with pytest.raises(IllegalMove, match=r"cannot take action.*on_illegal"):
            env.step(mask.argmin())
        env.step(mask.argmax())


def test_copies_play_deals_of_their_own():
    def different(observations):
        return len({row.tobytes() for row in observations})

    vector = gymnasium.make_vec(envs.gymnasium(DAYS, SOLO, seed=1).spec, 8)
    assert different(vector.reset()[0]) == different(seeded := vector.reset(seed=1)[0]) == 8
    assert (vector.reset(seed=1)[0] == seeded).all()
    unseeded = envs.gymnasium(DAYS, SOLO)
    assert different(copy.deepcopy(unseeded).reset()[0] for _ in range(8)) == 8
    assert different(envs.gymnasium(DAYS, SOLO, seed="").reset()[0] for _ in range(2)) == 1


@pytest.mark.slow
@each_game
def test_an_unpickled_one_plays_on_and_compiles_nothing(game):
    solo, aec, batch = envs.gymnasium(game, SOLO), envs.pettingzoo(game, 3), envs.Batch(game, SOLO)
    solo.reset(seed=1), aec.reset(seed=1)
    first = (solo.action_masks(), aec.last()[0]["action_mask"], batch.reset().masks)
    pickled = pickle.dumps((solo, aec, batch, [mask.argmax(axis=-1) for mask in first]))
    play = """if True:
        *three, actions = pickle.loads(pickled)
        solo, _, batch = (env.step(action) for env, action in zip(three, actions))
        seen = [solo[0], three[1].last()[0]["observation"], batch.observations, three[0].reset()[0]]
        seen = str([one.tolist() for one in seen])
    """
    program = f"""import pickle, sys, numba.core.event as event
pickled = sys.stdin.buffer.read()
with event.install_recorder("numba:compile") as compilations:
    exec({play!r})
print(len(compilations.buffer), seen)"""
    exec(play, here := {"pickle": pickle, "pickled": pickled})
    there = subprocess.check_output([sys.executable, "-c", program], input=pickled)
    assert there.decode() == f"0 {here['seen']}\n"


def test_it_prints_for_a_human_and_samples_by_either_mask(capsys):
    env = envs.gymnasium(DAYS, SOLO, render_mode="human")
    _, info = env.reset(seed=1)
    *_, info = env.step(env.action_space.sample(info["action_mask"]))
    env.step(env.action_space.sample(env.action_masks()))
    envs.pettingzoo(DAYS, 3, render_mode="human").reset()
    assert capsys.readouterr().out.count("Seat 0, deal 0") == 4


@each_game
def test_by_choice_an_illegal_move_ends_the_game_and_costs_the_mover(game):
    env = envs.pettingzoo(game, 3, on_illegal="end")
    env.reset(seed=1)
    with pytest.raises(InvalidInput, match="An action is an integer"):
        env.step(999)
    env.step(env.last()[0]["action_mask"].argmin())
    assert env.rewards == {"player_0": -1, "player_1": 0, "player_2": 0}
    assert all(env.terminations.values())

    env = envs.gymnasium(game, SOLO, on_illegal="end")
    illegal = env.reset(seed=1)[1]["action_mask"].argmin()
    assert env.step(illegal)[1:3] == (-1, True)
    with pytest.raises(InvalidInput, match="reset"):
        env.step(0)


def test_gymnasium_takes_one_human_and_can_be_vectorised():
    with pytest.raises(InvalidInput, match="Needs one human"):
        envs.gymnasium(DAYS, 3)
    spec = envs.gymnasium(DAYS, ["human", "greedy", "greedy"]).spec
    vector = gymnasium.make_vec(spec, 2)
    _, info = vector.reset(seed=1)
    for _ in range(24):
        _, _, terminated, _, info = vector.step(info["action_mask"].argmax(axis=1))
    assert terminated.all()


def test_a_batch_needs_neither_package():
    program = """if True:
        import sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        from cardfold import envs
        envs.Batch("twelve_days", 3).reset()
        envs.pettingzoo("twelve_days", 3)
    """
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ended.stderr.endswith("This needs pettingzoo: pip install pettingzoo\n")


def test_the_examples_of_the_manual():
    text, names = (ROOT / "docs/environments.md").read_text(), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, names)
    assert names["terminated"]
