"""A game as a Gymnasium environment, in which one learner plays against bots."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from cardfold.compiled.kernel import Array
from cardfold.engine import Json, invalid
from cardfold.envs.batch import Players
from cardfold.envs.single import RENDER_MODES, Single


class SoloEnvironment(gymnasium.Env[Array, np.int64]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(self, game: str, players: Players, **more: object) -> None:
        self._single = single = Single(game=game, players=players, **more)
        tables, self.render_mode = single.tables, single.render_mode
        if len(tables.humans) != 1:
            why = f"Needs one human, the learner, among bots, but has {len(tables.humans)}."
            raise invalid({"players": [why]})
        [self.seat] = tables.humans
        self.moves, self.version, self.fields = tables.moves, tables.version, tables.layout
        self.observation_space = single.observation_space()
        self.action_space = single.actions[self.seat]
        more.pop("seed", None)  # a spec makes others like this one, and they play other deals
        self.spec = EnvSpec(
            f"cardfold/{tables.spec.game}-v{tables.version}",
            f"{__name__}:{type(self).__name__}",
            kwargs={"game": game, "players": players, **more},
        )

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Array, Json]:
        super().reset(seed=seed)
        self._single.reset(seed)
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Array, float, bool, bool, Json]:
        rewards = self._single.step(action)
        observation, info = self._observe()
        reward = 0.0 if rewards is None else float(rewards[self.seat])
        return observation, reward, rewards is not None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Where sb3-contrib's MaskablePPO looks for the mask."""
        return self._single.mask.copy()

    def render(self) -> Any:
        return self._single.render(self.seat)

    def _observe(self) -> tuple[Array, Json]:
        observation, mask = self._single.observe(self.seat)
        return observation, {"action_mask": mask, "deal": self._single.deal}
