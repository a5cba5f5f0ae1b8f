"""A game as a PettingZoo environment, in which the human seats take turns."""

from typing import SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardfold.compiled.kernel import Array
from cardfold.envs.batch import Players
from cardfold.envs.single import RENDER_MODES, Single


class AECEnvironment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: str, players: Players, **more: object) -> None:
        super().__init__()
        self._single = single = Single(game=game, players=players, **more)
        tables, self.render_mode = single.tables, single.render_mode
        name = f"{tables.spec.game}_v{tables.version}"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.moves, self.version, self.fields = tables.moves, tables.version, tables.layout
        self._agents = {seat: f"player_{seat}" for seat in tables.humans}
        self._seats = {agent: seat for seat, agent in self._agents.items()}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: single.actions[seat] for agent, seat in self._seats.items()}
        self.observation_spaces = {agent: self._masked_space() for agent in self._seats}

    def _masked_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self._single.tables.actions,), np.int8)
        return spaces.Dict({"observation": self._single.observation_space(), "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(
        self, seed: int | str | None = None, options: dict[str, object] | None = None
    ) -> None:
        self._single.reset(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"deal": self._single.deal} for agent in self.agents}
        self.agent_selection = self._agents[self._single.seat]

    def observe(self, agent: str) -> dict[str, Array]:
        observation, mask = self._single.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: SupportsIndex) -> None:
        if not self._single.is_playing and getattr(self, "agents", None):
            self._was_dead_step(action)
        elif (rewards := self._single.step(action)) is None:
            self.agent_selection = self._agents[self._single.seat]
        else:
            self.rewards = {agent: float(rewards[seat]) for agent, seat in self._seats.items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def render(self) -> str | None:
        return self._single.render(self._seats[self.agent_selection])

    def close(self) -> None:
        """There is nothing to let go of."""
