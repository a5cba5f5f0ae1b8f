"""The neural network of `expert`, in integers, so that every machine gets the same numbers.

It scores each of a set of items, such as moves or seats, in a context. All items go through the
same layers, and half-way they are pooled, so that each is judged beside the others.
training/model.py is the same network in floating point.
"""

from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np

from cardfold.compiled import lanes
from cardfold.compiled.chance import Words, below
from cardfold.compiled.halving import MAX_MOVES
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.records import blank

FEATURES = 128  # at most, of the context and of an item
WIDTH = 64
BITS = 8  # after the binary point, in weights, activations and scores
ONE = 1 << BITS
CERTAIN = 1 << 16
ON = 8  # a feature that stands for 1.0

Features = Annotated[Array, np.int8, FEATURES]
Activations = Annotated[Array, np.int32, WIDTH]


class Layer:
    weights: Annotated[Array, np.int16, (FEATURES, WIDTH)]  # a row for each input
    bias: Annotated[Array, np.int16, WIDTH]


class Network:
    context: Layer
    first: Layer
    context_to_item: Layer
    context_to_summary: Layer
    pool_to_summary: Layer
    summary_to_item: Layer
    second: Layer
    third: Layer
    score: Layer


class Inputs:
    context: Features
    count: int
    items: Annotated[Array, np.int8, (MAX_MOVES, FEATURES)]


class Workspace:
    inputs: Inputs
    moves: Annotated[Array, np.int64, MAX_MOVES]  # what each item stands for
    scores: Annotated[Array, np.int64, MAX_MOVES]
    zeros: Activations
    context: Activations
    pool: Activations
    summary: Activations
    shared: Activations  # what the context adds to each item
    second: Activations
    items: Annotated[Array, np.int32, (MAX_MOVES, WIDTH)]  # after the first layer, then the last


@cache
def load(path: Path) -> Network:
    network = blank(Network)
    with np.load(path) as saved:
        for name in Network.__annotations__:
            layer, weights = getattr(network, name), saved[f"{name}.weight"].T
            inputs, outputs = weights.shape
            layer.weights[:inputs, :outputs] = weights
            layer.bias[:outputs] = saved.get(f"{name}.bias", 0)
    return network


@compiled
def evaluate(network: Network, work: Workspace) -> None:
    """From `work.inputs` to `work.scores`."""
    inputs, zeros, summary = work.inputs, work.zeros, work.summary
    _add(network.context, inputs.context, ONE // ON, zeros, work.context)
    _activate(work.context)
    _add(network.context_to_item, work.context, 1, zeros, work.shared)
    work.pool[:] = 0
    for item in range(inputs.count):
        first = work.items[item]
        _add(network.first, inputs.items[item], ONE // ON, work.shared, first)
        _activate(first)
        for unit in range(WIDTH):
            work.pool[unit] += first[unit]
    for unit in range(WIDTH):
        work.pool[unit] //= max(inputs.count, 1)
    _add(network.context_to_summary, work.context, 1, zeros, summary)
    _add(network.pool_to_summary, work.pool, 1, summary, summary)
    _activate(summary)
    _add(network.summary_to_item, summary, 1, zeros, work.shared)
    for item in range(inputs.count):
        _add(network.second, work.items[item], 1, work.shared, work.second)
        _activate(work.second)
        _add(network.third, work.second, 1, zeros, work.items[item])
        _activate(work.items[item])
        work.scores[item] = output(network, work, item, 0)


@inner
def output(network: Network, work: Workspace, item: int, number: int) -> int:
    """After `evaluate`. An item's score is its first output, and most networks have no other."""
    total = network.score.bias[number] * ONE
    for unit in range(WIDTH):
        total += work.items[item, unit] * network.score.weights[unit, number]
    return int(total >> BITS)


@inner
def _add(layer: Layer, inputs: Array, scale: int, onto: Array, sums: Array) -> None:
    """Most inputs are zero, and cost nothing."""
    total = lanes.load(onto, 0, WIDTH) + lanes.widen(lanes.load(layer.bias, 0, WIDTH)) * ONE
    for first in range(0, len(inputs), WIDTH):
        rows = lanes.load(inputs, first, WIDTH) != 0
        while rows:
            row = lanes.lowest_bit(rows)
            rows ^= 1 << row
            weights = lanes.widen(lanes.load(layer.weights, (first + row) * WIDTH, WIDTH))
            total = total + weights * (inputs[first + row] * scale)
    lanes.store(sums, 0, total)


@inner
def _activate(sums: Array) -> None:
    for unit in range(WIDTH):
        sums[unit] = max(sums[unit] + ONE // 2, 0) >> BITS


@inner
def sample(work: Workspace, sharpness: int, generator: Words) -> tuple[int, Words]:
    """A move by chance, with the odds of `softmax`."""
    lot, generator = below(generator, softmax(work, sharpness))
    item = 0
    while lot >= work.scores[item]:
        lot -= work.scores[item]
        item += 1
    return int(work.moves[item]), generator


@inner
def softmax(work: Workspace, sharpness: int) -> int:
    """Turn `sharpness` per cent of the scores into odds, and return the sum of those."""
    top, total = work.scores[0], 0
    for item in range(work.inputs.count):
        top = max(top, work.scores[item])
    for item in range(work.inputs.count):
        work.scores[item] = decay((top - work.scores[item]) * sharpness // 100)
        total += work.scores[item]
    return total


def scores_of(network: Network, work: Workspace) -> list[Decimal]:
    """In decimals, whose `exp` is the same on every machine."""
    evaluate(network, work)
    return [Decimal(score) / ONE for score in work.scores[: work.inputs.count].tolist()]


def chances_of(network: Network, work: Workspace) -> list[float]:
    """Of each item by itself."""
    return [float(1 / (1 + (-score).exp())) for score in scores_of(network, work)]


@inner
def decay(gap: int) -> int:
    """About CERTAIN × exp(−gap / ONE): that is (1 − x / 256) squared eight times over."""
    power = max(0, (ONE << 8) - gap) << 16 - BITS
    for _ in range(8):
        power = power * power >> 24
    return power >> 8


@inner
def put(features: Array, place: int, number: int) -> int:
    """Write a feature. This and the next three return the place after what they wrote."""
    features[place] = max(-127, min(127, number))
    return place + 1


@inner
def flag(features: Array, place: int, holds: bool) -> int:
    features[place] = ON * holds
    return place + 1


@inner
def one_hot(features: Array, place: int, number: int, length: int) -> int:
    for step in range(length):
        features[place + step] = ON * (number == step)
    return place + length


@inner
def steps(features: Array, place: int, number: int, length: int) -> int:
    """Whether the number is at least 1, at least 2, and so on."""
    for step in range(length):
        features[place + step] = ON * (number > step)
    return place + length
