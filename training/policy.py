"""The first stage: a policy and a critic from nothing, by self-play."""

import time
from collections.abc import Sequence
from pathlib import Path

import torch

from training.model import Model, save
from training.ppo import improve
from training.recipes import RECIPES
from training.selfplay import TABLES, SelfPlay, Turn

REPORTS = 20


class Progress:
    """Prints the learner's share of the wins at some of the tables, now and then."""

    def __init__(self, what: str, play: SelfPlay, tables: slice) -> None:
        self.what, self.play, self.tables = what, play, tables
        self.wins, self.games, self.reports = 0.0, 0, 0

    def __call__(self, progress: float, turns: Sequence[Turn]) -> None:
        learns = torch.from_numpy(self.play.learns[self.tables])
        self.wins += sum(float((turn.rewards[self.tables] * learns).sum()) for turn in turns[1:])
        self.games += sum(int(turn.done[self.tables].sum()) for turn in turns[1:])
        if progress * REPORTS >= self.reports + 1 and self.games:
            done = f"{progress:4.0%}, {time.process_time():4.0f} s, {self.play.games:9,} games"
            print(f"{done}: wins {self.wins / self.games:.1%} of {self.what}", flush=True)
            self.wins, self.games, self.reports = 0.0, 0, int(progress * REPORTS)


def train(game: str, folder: Path) -> None:
    recipe = RECIPES[game]
    play = SelfPlay(game, recipe.self_play + recipe.sparring, "policy", recipe.sealed)
    policy, critic = Model(*play.of_moves.widths), Model(*play.of_seats.widths)
    sparring = slice(len(recipe.self_play) * TABLES, None)
    improve(
        play, policy, critic, recipe.schedule, Progress(f"{game} against greedy", play, sparring)
    )
    save(policy, folder / "policy.npz", *play.of_moves.used)
    save(critic, folder / "critic.npz", *play.of_seats.used)
