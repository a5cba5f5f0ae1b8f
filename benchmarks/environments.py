"""steps of the learning environments on one core, beside pgx's and PettingZoo's Leduc hold'em"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from benchmarks.measure import in_turns, show_ratio
from cardfold import envs
from cardfold.compiled.kernel import Array

GAMES = ("twelve_days", "twelve_days_of_christmas")
TABLES, STEPS = 4096, 96
CYCLES = 4_000

rng = np.random.default_rng(1)


def any_legal(masks: Array) -> Array:
    actions: Array = (masks * rng.integers(1, 256, masks.shape, np.uint8)).argmax(axis=1)
    return actions


def steps_per_second(step: Callable[[Array], Array], masks: Array) -> float:
    """`step` goes from actions to masks. Choosing the actions is not timed."""
    seconds = 0.0
    for _ in range(STEPS):
        actions, began = any_legal(masks), time.process_time()
        masks = step(actions)
        seconds += time.process_time() - began
    return TABLES * STEPS / seconds


def batch(game: str) -> float:
    tables = envs.Batch(game, 4, TABLES, "bench")
    return steps_per_second(lambda actions: tables.step(actions).masks, tables.reset().masks)


class Pgx:
    """Compiled ahead, and dealing anew where a game ends, as a batch does."""

    def __init__(self) -> None:
        import jax
        import pgx
        from pgx.experimental import auto_reset

        env = pgx.make("leduc_holdem")
        self.keys = jax.random.split(jax.random.PRNGKey(1), TABLES)
        self.state = jax.jit(jax.vmap(env.init))(self.keys)
        self.advance = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
        self.wait = jax.block_until_ready
        self.rate()

    def step(self, actions: Array) -> Array:
        self.state = self.wait(self.advance(self.state, actions, self.keys))
        return np.asarray(self.state.legal_action_mask)

    def rate(self) -> float:
        return steps_per_second(self.step, np.asarray(self.state.legal_action_mask))


def cycles_per_second(env: Any) -> float:
    """Moves, by PettingZoo's usual loop, with the resets and the agents' last steps."""
    moves, lots, began = 0, rng.integers(2**30, size=2 * CYCLES).tolist(), time.process_time()
    while moves < CYCLES:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal[lots[moves] % len(legal)])
                moves += 1
    return moves / (time.process_time() - began)


@contextmanager
def one_core() -> Iterator[None]:
    """JAX would take them all."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run() -> None:
    from pettingzoo.classic import leduc_holdem_v4

    with one_core():
        *ours, theirs = in_turns(5, *(partial(batch, game) for game in GAMES), Pgx().rate)
        for game, figure in zip(GAMES, ours, strict=True):
            show_ratio(f"Batch of {game} beside pgx", figure, theirs, "steps/s")
        aec = [*(envs.pettingzoo(game, 4, seed="bench") for game in GAMES), leduc_holdem_v4.env()]
        *ours, theirs = in_turns(3, *(partial(cycles_per_second, env) for env in aec))
        for game, figure in zip(GAMES, ours, strict=True):
            show_ratio(f"{game} beside PettingZoo's", figure, theirs, "moves/s")
