"""One table as a Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np

from upcard.env.batch import Array, Batch, one_of, stream_from
from upcard.errors import InputError, unknown

RENDER_MODES = ["ansi", "human", "rgb_array"]


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


class BlackjackEnv(gymnasium.Env[Any, Any]):
    """One episode is one round. See docs/environments.md for the spaces and options."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 (Gymnasium's declaration)

    def __init__(self, *, render_mode: str | None = None, strict: bool = False, **options: Any) -> None:
        self._batch = Batch(1, **options)
        self._strict = strict
        self._action = np.zeros(1, np.int64)
        self._has_shoe = self._playing = False
        self.rules = self._batch.rules
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = self._batch.observation_space
        self.action_space = gymnasium.spaces.Discrete(self._batch.actions)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        start = self._batch.start_of(options)
        super().reset(seed=seed)
        if seed is not None or not self._has_shoe:
            self._batch.rebuild(stream_from(self.np_random))
        self._has_shoe = self._playing = True
        return one_of(self._batch.begin(start=start), 0), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("The round is over, or has not begun: call reset() first.")
        action = operator.index(action)
        if not 0 <= action < self._batch.actions or (self._strict and not self._batch.masks[0, action]):
            raise InputError(
                f"action {action} is not legal here; choose from {np.flatnonzero(self._batch.masks[0]).tolist()}"
            )
        self._action[0] = action
        observations, rewards, ended = self._batch.step(self._action)
        self._playing = not ended[0]
        return one_of(observations, 0), rewards.item(), not self._playing, False, self._info()

    def action_masks(self) -> Array:
        """1 for each legal action."""
        return np.array(self._batch.masks[0])

    def render(self) -> Any:
        return self._batch.render(0, self.render_mode)

    def _info(self) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return {"action_mask": self.action_masks()}
