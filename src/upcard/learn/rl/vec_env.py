"""The Gymnasium vector environment as Stable-Baselines3 wants it: its own interface, and a reset in the same step."""

from typing import Any

from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from upcard.env.vector import BlackjackVectorEnv


class Tables(VecEnv):
    def __init__(self, size: int, **options: Any) -> None:
        self.env = BlackjackVectorEnv(size, autoreset_mode=AutoresetMode.DISABLED, **options)
        self.next_seed = 0
        self.rounds = 0
        super().__init__(size, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Any:
        return self.env.reset(seed=self.next_seed)[0]

    def step_async(self, actions: Any) -> None:
        self.actions = actions

    def step_wait(self) -> Any:
        _, rewards, ended, _, _ = self.env.step(self.actions)
        self.rounds += int(ended.sum())
        # Rounds are never cut short, so nothing needs their last observation.
        return self.env.reset(options={"reset_mask": ended})[0], rewards, ended, [{}] * self.num_envs

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """The vector environment's methods already answer with one entry for each table."""
        return getattr(self.env, method_name)(*args, **kwargs)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.env.close()
