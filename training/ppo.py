"""Proximal policy optimisation, with a critic that sees all the cards."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from training.model import Learner, Model
from training.selfplay import Behaviour, SelfPlay, Turn, by_seat, returns

HORIZON = 24  # turns that are played between updates, each of which is then a minibatch
CLIP = 0.2


class Schedule(NamedTuple):
    """The pairs go from the first value to the second as training goes on."""

    rounds: int
    rate: float
    trace: float  # λ
    entropy: tuple[float, float]
    softness: float  # in points. It is gone after two thirds


def rollouts(
    play: SelfPlay, policy: Model, critic: Model, behaviour: Behaviour, rounds: int
) -> Iterator[tuple[float, list[Turn]]]:
    """How far training has come, from 0 to 1, and the next turns."""
    turns = [play.turn(policy, critic, behaviour)]
    for number in range(rounds):
        turns = [turns[-1], *(play.turn(policy, critic, behaviour) for _ in range(HORIZON))]
        yield number / rounds, turns


def improve(
    play: SelfPlay,
    policy: Model,
    critic: Model,
    schedule: Schedule,
    report: Callable[[float, Sequence[Turn]], None],
) -> None:
    actor, judge = Learner(policy), Learner(critic)
    for progress, turns in rollouts(play, policy, critic, sharpened(1), schedule.rounds):
        report(progress, turns)
        targets = returns(turns, schedule.trace, schedule.softness * max(0, 1 - 1.5 * progress))
        gains = torch.stack([advantage(*pair) for pair in zip(turns, targets, strict=False)])
        gains /= gains.std()
        rate = schedule.rate * min(1, 1.5 * (1 - progress))
        entropy = schedule.entropy[0] * (schedule.entropy[1] / schedule.entropy[0]) ** progress
        for number in torch.randperm(HORIZON).tolist():
            actor.descend(_policy_loss(policy, turns[number], gains[number], entropy), rate)
            judge.descend(critic_loss(critic, turns[number], targets[number]), rate)


def sharpened(sharpness: float) -> Behaviour:
    return lambda scores: (sharpness * scores).softmax(1)


def pick(rows: Tensor, places: Tensor) -> Tensor:
    return rows.gather(1, places[:, None])[:, 0]


def advantage(turn: Turn, target: Tensor) -> Tensor:
    return pick(target - turn.values, turn.seats)


def critic_loss(critic: Model, turn: Turn, target: Tensor) -> Tensor:
    logs = by_seat(critic(turn.open_cards)).log_softmax(1)
    return -(target[turn.fresh] * logs).sum(1).mean()


def _policy_loss(policy: Model, turn: Turn, gain: Tensor, entropy: float) -> Tensor:
    logs = policy(turn.moves).log_softmax(1)
    ratio = (pick(logs, turn.chosen) - pick(turn.scores.log_softmax(1), turn.chosen)).exp()
    clipped = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
    loss: Tensor = entropy * (logs.softmax(1) * logs).sum(1).mean() - clipped.mean()
    return loss
