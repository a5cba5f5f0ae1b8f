"""Proximal policy optimisation, with a critic that sees all the cards."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from training.optimiser import Optimiser
from training.selfplay import SelfPlay, Turn, advantage, pick, returns, sharpened

CLIP = 0.2
MINIBATCH = 1024
KEPT = 0.35  # the share of moves that the policy learns from, at most
SLIGHTEST = 0.03  # in standard deviations: no gain counts for less, in choosing those
WARM_UP = 0.005  # of the rounds


class Schedule(NamedTuple):
    rounds: int
    rate: float
    trace: float  # λ
    entropy: tuple[float, float]  # its weight at the start, and at the end
    softness: float  # in points. It is gone after two thirds
    judged: float  # the share of positions that the critic learns from, as neighbours are alike


def improve(
    play: SelfPlay, schedule: Schedule, report: Callable[[float, Sequence[Turn]], None]
) -> None:
    actor, judge = Optimiser(play.policy), Optimiser(play.critic)
    for progress, turns in play.rollouts(sharpened(1), schedule.rounds):
        report(progress, turns)
        targets = returns(turns, schedule.trace, schedule.softness * max(0, 1 - 1.5 * progress))
        rate = schedule.rate * min(0.2 + progress / WARM_UP, 1, 1.5 * (1 - progress))
        entropy = schedule.entropy[0] * (schedule.entropy[1] / schedule.entropy[0]) ** progress
        for loss in _policy_losses(play, turns[:-1], targets, entropy):
            actor.descend(loss, rate)
        for loss in _critic_losses(play, turns[:-1], targets, schedule.judged):
            judge.descend(loss, rate)


def _policy_losses(
    play: SelfPlay, turns: Sequence[Turn], targets: Sequence[Tensor], entropy: float
) -> Iterator[Tensor]:
    """Most moves would hardly change the policy. So each is drawn by how much, and weighed back."""
    seen = np.concatenate([turn.observations for turn in turns])
    chooses = torch.cat([turn.chooses for turn in turns])
    chosen = torch.cat([turn.chosen for turn in turns])
    before = torch.cat([pick(turn.scores.log_softmax(1), turn.chosen) for turn in turns])
    gains = torch.cat([*map(advantage, turns, targets)])
    gains /= gains[chooses].std()
    sizes = chooses * (gains.abs() * (1 - before.exp()) + SLIGHTEST)
    odds = (KEPT * sizes / sizes[chooses].mean()).clamp(max=1)
    weights = odds[chooses].mean() / odds
    for rows in _minibatches(odds):
        logs = play.policy(play.tables.of_moves(seen[rows.numpy()])).log_softmax(1)
        ratio, gain = (pick(logs, chosen[rows]) - before[rows]).exp(), gains[rows]
        clipped = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
        yield (weights[rows] * (entropy * (logs.exp() * logs).sum(1) - clipped)).mean()


def _critic_losses(
    play: SelfPlay, turns: Sequence[Turn], targets: Sequence[Tensor], share: float
) -> Iterator[Tensor]:
    states, shares = np.concatenate([turn.states for turn in turns]), torch.cat([*targets])
    for rows in _minibatches(share * torch.cat([turn.fresh for turn in turns])):
        scores = play.judge(states[rows.numpy()], rows.numpy() % len(turns[0].states))
        yield -(shares[rows] * scores.log_softmax(1)).sum(1).mean()


def _minibatches(odds: Tensor) -> Sequence[Tensor]:
    rows = (torch.rand(len(odds)) < odds).nonzero()[:, 0]
    return [*rows[torch.randperm(len(rows))].tensor_split(max(1, len(rows) // MINIBATCH))]
