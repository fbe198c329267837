"""DQN that never takes, explores or bootstraps from an illegal action. The observation says which are legal."""

from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.dqn.policies import DQNPolicy, QNetwork

from upcard.env import kernels as seen


def legal_actions(observations: Any, actions: int) -> torch.Tensor:
    asked = observations[:, seen.QUESTION]
    plays, insures = asked == seen.ASK_PLAY, asked == seen.ASK_INSURANCE
    legal = [
        plays | (asked == seen.ASK_NOTHING),
        observations[:, seen.CAN_HIT] > 0,
        observations[:, seen.CAN_DOUBLE] > 0,
        plays & (observations[:, seen.PAIR] > 0),
        observations[:, seen.CAN_SURRENDER] > 0,
        insures,
        insures | (asked == seen.ASK_EARLY_SURRENDER),
    ]
    return torch.stack(legal + [asked == seen.ASK_BET] * (actions - len(legal)), 1)


class MaskedQNetwork(QNetwork):
    def forward(self, obs: Any) -> torch.Tensor:
        values = super().forward(obs)
        return values.masked_fill(~legal_actions(obs, values.shape[1]), -1e6)


class MaskedPolicy(DQNPolicy):
    def make_q_net(self) -> QNetwork:
        return MaskedQNetwork(**self._update_features_extractor(self.net_args, features_extractor=None)).to(self.device)


class MaskedDQN(DQN):
    def _sample_action(self, learning_starts: int, action_noise: Any = None, n_envs: int = 1) -> tuple[Any, Any]:
        observations = torch.as_tensor(self._last_obs)
        with torch.no_grad():
            values = self.q_net(observations)
        at_random = (torch.rand(values.shape) + legal_actions(observations, values.shape[1])).argmax(1)
        actions = torch.where(torch.rand(n_envs) < self.exploration_rate, at_random, values.argmax(1)).numpy()
        return actions, actions

    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        """By squared error. The usual Huber loss learns something nearer the median, and rewards here are skewed."""
        assert self.replay_buffer
        self._update_learning_rate(self.policy.optimizer)
        losses = []
        for _ in range(gradient_steps):
            batch = self.replay_buffer.sample(batch_size)
            with torch.no_grad():
                onward = self.q_net_target(batch.next_observations).max(1, keepdim=True).values
            values = self.q_net(batch.observations).gather(1, batch.actions.long())
            loss: Any = torch.nn.functional.mse_loss(values, batch.rewards + (1 - batch.dones) * self.gamma * onward)
            self.policy.optimizer.zero_grad()
            loss.backward()
            self.policy.optimizer.step()
            losses.append(loss.item())
        self.logger.record("train/loss", np.mean(losses))
