"""The second stage: the appraiser learns from the critic what each move is worth."""

from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from training.model import ABSENT, Model, save
from training.optimiser import Optimiser
from training.policy import trained
from training.recipes import RECIPES
from training.selfplay import Turn, advantage, pick, returns, sharpened
from training.tables import Tables

ROUNDS = 50
RATE = 2e-3
EXPLORATION = 0.15  # the share of moves that are made at random, so that bad ones are seen too
EMPHASIS = 4  # on the differences between moves, which are small beside those between positions


def train(game: str, folder: Path) -> None:
    recipe = RECIPES[game]
    tables = Tables(game, recipe.self_play, "evaluator")
    play, as_expert = trained(game, folder, tables), sharpened(recipe.sharpness)

    def exploring(scores: Tensor) -> Tensor:
        evenly = (scores > ABSENT).float()
        return as_expert(scores).lerp(evenly / evenly.sum(1, keepdim=True), EXPLORATION)

    student = Optimiser(_like(play.policy))
    for progress, turns in play.rollouts(exploring, ROUNDS):
        for turn, target in zip(turns, returns(turns, trace=0.5, softness=0), strict=False):
            chances = student.model(tables.of_moves(turn.observations)).sigmoid()
            loss = _loss(chances, turn, target, as_expert(turn.scores))
            student.descend(loss, RATE * (1 - progress))
    save(student.model, folder / "appraiser.npz", *tables.of_moves.used)


def _like(policy: Model) -> Model:
    """It starts by ranking moves as the policy does, with chances near an even share."""
    model = deepcopy(policy)
    with torch.no_grad():
        model.score.weight /= 20
        model.score.bias.fill_(-1)
    return model


def _loss(chances: Tensor, turn: Turn, target: Tensor, expert: Tensor) -> Tensor:
    """Fit the seat's chance and what its move added apart: hidden cards blur only the first."""
    before = (chances * expert).sum(1)
    added = pick(chances, turn.chosen) - before
    level = mse_loss(before, pick(turn.values, turn.seats))
    return level + EMPHASIS * mse_loss(added, advantage(turn, target))
