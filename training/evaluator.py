"""The second stage: the appraiser learns from the critic what each move is worth."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from training.model import ABSENT, Learner, Model, load, save
from training.ppo import advantage, pick, rollouts, sharpened
from training.recipes import RECIPES
from training.selfplay import SelfPlay, Turn, returns

ROUNDS = 50
RATE = 2e-3
EXPLORATION = 0.15  # the share of moves that are made at random, so that bad ones are seen too
EMPHASIS = 4  # on the differences between moves, which are small beside those between positions


def train(game: str, folder: Path) -> None:
    recipe = RECIPES[game]
    play = SelfPlay(game, recipe.self_play, "evaluator", recipe.sealed)
    policy = load(Model(*play.of_moves.widths), folder / "policy.npz")
    critic = load(Model(*play.of_seats.widths), folder / "critic.npz")
    as_expert = sharpened(recipe.sharpness)

    def exploring(scores: Tensor) -> Tensor:
        evenly = (scores > ABSENT).float()
        return as_expert(scores).lerp(evenly / evenly.sum(1, keepdim=True), EXPLORATION)

    student = Learner(_like_the_policy(load(Model(*play.of_moves.widths), folder / "policy.npz")))
    for progress, turns in rollouts(play, policy, critic, exploring, ROUNDS):
        for turn, target in zip(turns, returns(turns, trace=0.5, softness=0), strict=False):
            loss = _appraiser_loss(student.model, turn, target, as_expert(turn.scores))
            student.descend(loss, RATE * (1 - progress))
    save(student.model, folder / "appraiser.npz", *play.of_moves.used)


def _like_the_policy(model: Model) -> Model:
    """It starts by ranking moves as the policy does, with chances near an even share."""
    with torch.no_grad():
        model.score.weight /= 20
        model.score.bias.fill_(-1)
    return model


def _appraiser_loss(appraiser: Model, turn: Turn, target: Tensor, expert: Tensor) -> Tensor:
    """Fit the seat's chance and what its move added apart: hidden cards blur only the first."""
    chances = appraiser(turn.moves).sigmoid()
    before = (chances * expert).sum(1)
    added = pick(chances, turn.chosen) - before
    level = mse_loss(before, pick(turn.values, turn.seats))
    return level + EMPHASIS * mse_loss(added, advantage(turn, target))
