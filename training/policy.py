"""The first stage: a policy and a critic from nothing, by self-play."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from training import mimic
from training.model import Model, load, save
from training.ppo import improve
from training.recipes import RECIPES
from training.selfplay import SelfPlay, Turn
from training.tables import LEARNER, NOBODY, Tables

REPORTS = 20


class Progress:
    """Prints the learner's share of the wins against each kind of rival, now and then."""

    def __init__(self, game: str, tables: Tables) -> None:
        self.game, self.tables, self.reports = game, tables, 0
        self.wins, self.games = np.zeros((2, len(tables.players)))

    def __call__(self, progress: float, turns: Sequence[Turn]) -> None:
        for turn in turns[1:]:
            self.wins += (turn.rewards.numpy() * self.tables.learns).sum(axis=1)
            self.games += turn.done.numpy()
        if progress * REPORTS >= self.reports + 1:
            done = f"{progress:4.0%}, {time.process_time():4.0f} s, {self.tables.games:9,} games"
            rivals = sorted(set(self.tables.players.flat) - {LEARNER, NOBODY})
            print(f"{self.game} {done}: wins {', '.join(map(self._share, rivals))}", flush=True)
            self.wins[:], self.games[:], self.reports = 0, 0, int(progress * REPORTS)

    def _share(self, rival: str) -> str:
        met = (self.tables.players == rival).any(axis=1)
        return f"{self.wins[met].sum() / max(self.games[met].sum(), 1):.1%} against {rival}"


def train(game: str, folder: Path) -> None:
    recipe = RECIPES[game]
    tables = Tables(game, recipe.self_play + recipe.sparring, "policy")
    policy, critic = Model(*tables.of_moves.widths), Model(*tables.of_seats.widths)
    rival = mimic.train() if tables.mimics.any() else None
    play = SelfPlay(tables, recipe.sealed, policy, critic, rival)
    improve(play, recipe.schedule, Progress(game, tables))
    save(policy, folder / "policy.npz", *tables.of_moves.used)
    save(critic, folder / "critic.npz", *tables.of_seats.used)


def trained(game: str, folder: Path, tables: Tables) -> SelfPlay:
    """What this stage has left, at other tables."""
    policy = load(Model(*tables.of_moves.widths), folder / "policy.npz")
    critic = load(Model(*tables.of_seats.widths), folder / "critic.npz")
    return SelfPlay(tables, RECIPES[game].sealed, policy, critic)
