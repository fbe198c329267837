"""The cross-entropy method for policy search (Mannor, Rubinstein and Gat, 2003).

Play many samples by the policy, keep the elite that won most, and move the policy towards what those did:

    policy(a | s) <- (1 - smoothing) * policy(a | s) + smoothing * the elite's share of a in s

A sample is several rounds. An elite of single rounds would be the lucky doubles and splits, however poor on average.
"""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from upcard.compiling.jit import kernel
from upcard.games.records import Record, Records
from upcard.learn.textbook.episodes import N_ACTIONS, new_steps
from upcard.learn.textbook.softmax import SoftmaxLearner, play_softmax, softmax
from upcard.learn.textbook.tabular import TabularSettings
from upcard.settings import Positive, Share

_LARGEST_GENERATION = 200_000  # rounds, whose steps are all held at once


class CrossEntropySettings(TabularSettings):
    generations: Positive = 30
    """Generations that share the rounds. There are more if one would pass 200,000 rounds."""
    sample_rounds: Positive = Field(default=2, le=10_000)
    """Rounds in a sample, which is scored by their total reward."""
    elite: Annotated[Share, Field(gt=0, lt=1)] = 0.5
    """The share of a generation's samples that the policy is fitted to."""
    smoothing: Annotated[Share, Field(gt=0, lt=1)] = 0.7
    """How far the policy moves to that fit."""


class CrossEntropy(SoftmaxLearner):
    Settings = CrossEntropySettings
    settings: CrossEntropySettings
    step_name = "generation"

    def next_episodes(self) -> int:
        settings = self.settings
        rounds = min(settings.rounds / settings.generations, _LARGEST_GENERATION)
        return max(math.ceil(rounds / settings.sample_rounds), 2) * settings.sample_rounds

    def learn(self, tables: Records, episodes: int) -> float:
        settings = self.settings
        steps, lengths, rewards = new_steps(episodes), np.zeros(episodes, np.int64), np.zeros(episodes)
        policies = np.zeros((len(new_steps()), N_ACTIONS))
        _play(self.game.record, tables, self.preferences, steps, policies, lengths, rewards)

        sample = np.arange(episodes) // settings.sample_rounds
        scores = np.bincount(sample, rewards)
        elite = np.argsort(-scores, kind="stable")[: math.ceil(settings.elite * len(scores))]
        elite_steps = steps[: lengths.sum()][np.isin(sample, elite).repeat(lengths)]

        # An action's share is policy * taken / expected, which stays right where it is legal only some of the time.
        taken, expected = np.zeros_like(self.preferences), np.zeros_like(self.preferences)
        _count(self.preferences, elite_steps, policies[0], taken, expected)
        ratio = np.divide(taken, expected, out=np.ones_like(taken), where=expected > 0)
        self.preferences += np.log(1 - settings.smoothing + settings.smoothing * ratio)
        return float(rewards.sum())


@kernel
def _play(
    game: Record, tables: Records, preferences: Any, steps: Records, policies: Any, lengths: Any, rewards: Any
) -> None:
    played = 0
    for episode in range(len(rewards)):
        lengths[episode], rewards[episode] = play_softmax(game, tables[0], preferences, steps[played:], policies)
        played += lengths[episode]


@kernel
def _count(preferences: Any, steps: Records, policy: Any, taken: Any, expected: Any) -> None:
    for t in range(len(steps)):
        state = np.int64(steps[t].state)
        softmax(preferences, state, np.int64(steps[t].legal), policy)
        taken[state, steps[t].action] += 1
        for action in range(N_ACTIONS):
            expected[state, action] += policy[action]
