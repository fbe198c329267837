"""Many tables as Stable-Baselines3 wants them: its own interface, and a reset in the same step."""

from typing import Any

from gymnasium.spaces import Discrete
from stable_baselines3.common.vec_env import VecEnv

from upcard.env.batch import Array, Batch, stream_from


class Tables(VecEnv):
    render_mode = None

    def __init__(self, size: int, **options: Any) -> None:
        self.batch = Batch(size, **options)
        self.next_seed = 0
        self.rounds = 0
        super().__init__(size, self.batch.observation_space, Discrete(self.batch.actions))

    def reset(self) -> Any:
        self.batch.rebuild(stream_from(self.next_seed))
        return self.batch.begin()

    def step_async(self, actions: Any) -> None:
        self.actions = self.batch.checked(actions)

    def step_wait(self) -> Any:
        _, rewards, ended = self.batch.step(self.actions)
        self.rounds += int(ended.sum())
        # Rounds are never cut short, so nothing needs their last observation.
        return self.batch.begin(ended), rewards, ended, [{}] * self.num_envs

    def action_masks(self) -> Array:
        return self.batch.masks

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """`action_masks` already answers with one entry for each table."""
        return getattr(self, method_name)(*args, **kwargs)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        """There is nothing to release."""
