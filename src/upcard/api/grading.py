"""The exact value of anybody's policy."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from upcard.api.result import Result
from upcard.env.agents import Agent, agent_of
from upcard.env.batch import Array
from upcard.env.kernels import FINISHED_HANDS, FIRST_FINISHED, SPLIT_HAND
from upcard.env.observations import Observer
from upcard.env.questions import masks_of
from upcard.env.strategy_policy import StrategyPolicy
from upcard.errors import InputError, require_extra, warn
from upcard.exact.calculator import calculator
from upcard.exact.policies import policy_calculator
from upcard.games.cards import TEN
from upcard.games.presets import GameLike
from upcard.games.rules import Rules
from upcard.reporting.sections import Section, TextTable, describe_rules, percent, points
from upcard.settings import whole

_SIMULATE = "simulate it, with score_policy"


@dataclass(frozen=True)
class PolicyEvaluation(Result):
    """What `evaluate_policy` returns: a policy's exact `ev` under these `rules`, `basic_ev`, and the `regret` between.

    Regret can be a little below zero for a policy that sees more than a chart does, such as which hand was split.
    """

    ev: float
    basic_ev: float
    regret: float
    rules: Rules

    def _sections(self) -> list[Section]:
        rows = [
            ["EV", percent(self.ev)],
            ["Basic strategy", percent(self.basic_ev)],
            ["Regret, points", points(self.regret)],
        ]
        return [
            describe_rules(self.rules),
            TextTable("The policy", [], rows),
            "Exact for the first round of a fresh shoe.",
        ]


def evaluate_policy(
    policy: Any, game: GameLike | None = None, env: str | None = None, *, deterministic: bool = True, **options: Any
) -> PolicyEvaluation:
    """The exact EV of a `policy` in a `game`, which by default is that of its `env`.

    The policy maps a batch of observations and masks to actions, or to a row of probabilities for each; or it is a
    Stable-Baselines3 model, which takes its likeliest action if `deterministic`. `env` names whose observations it
    expects: by default `upcard/Blackjack-v0`, or `-v1` if the game needs it. Gymnasium's `Blackjack-v1` is one too.
    The environment's other `options`, such as a count, leave no exact value.

    >>> def sticks_on_20(observations, masks):
    ...     return observations[:, 0] < 20
    >>> f"{upcard.evaluate_policy(sticks_on_20, env='Blackjack-v1').ev:.6f}"
    '-0.350111'
    """
    if named := [name for name, value in options.items() if value]:
        known = set(named) <= {"count", "composition", "bets", "lasting_shoe"}
        raise InputError(
            f"with {' and '.join(named)} a policy has no exact value: {_SIMULATE}"
            if known
            else f"unknown argument among {', '.join(named)}: give rule keys to upcard.game"
        )
    agent = agent_of(policy, game, env, deterministic)
    ev, rules = exact_value(agent), agent.observer.game.rules
    return PolicyEvaluation(ev, calculator(rules).basic_ev, calculator(rules).basic_ev - ev, rules)


def exact_value(agent: Agent, strict: bool = True) -> float:
    if isinstance(agent.policy, StrategyPolicy) and agent.policy.strategy.uses_count:
        raise InputError(f"{agent.policy.strategy.name} looks at a count, so it has no exact value: {_SIMULATE}")
    asked = _every_observation(agent.observer)
    try:
        chances = agent.chances(asked.observations.copy(), asked.masks.copy(), strict)
    except IndexError as error:
        raise InputError(
            f"the policy reads what this observation lacks ({error}). If that is a count or the shoe, it has no exact "
            f"value: {_SIMULATE} and the environment's options. Or else name its environment with `env`"
        ) from error

    def answers_otherwise(observations: Array) -> bool:
        return bool(abs(chances - agent.chances(observations.copy(), asked.masks.copy(), strict)).max() > 1e-6)

    if answers_otherwise(asked.observations):
        raise RandomPolicyError(
            "the policy answered the same observations in two ways. For its exact value, return a row of "
            f"probabilities in place of a random action; or {_SIMULATE}"
        )
    if agent.observer.version and answers_otherwise(asked.otherwise):
        warn(
            "the policy's play turns on how its earlier split hands ended, which can't change the best play. It is "
            f"valued as if they had all stood on 20, which is not exact for it: to check, {_SIMULATE}"
        )
    return policy_calculator(agent.observer.game.rules).ev(chances[asked.of_situation])


class RandomPolicyError(InputError):
    """The policy draws its own actions, so their probabilities can't be known."""


class _Observations(NamedTuple):
    observations: Array
    otherwise: Array
    """With the finished hands of version 1 shown as all sorts."""
    masks: Array
    of_situation: Array


@lru_cache(maxsize=2)
def _every_observation(observer: Observer) -> _Observations:
    situations = policy_calculator(observer.game.rules).situations
    table = np.column_stack([situations.legal, observer.observe(*situations)])
    distinct, of_situation = np.unique(table, axis=0, return_inverse=True)
    seen, otherwise = distinct[:, 1:].copy(), distinct[:, 1:].copy()
    if observer.version:
        finished = seen[:, SPLIT_HAND, None] > 1 + np.arange(FINISHED_HANDS)
        seen[:, FIRST_FINISHED:] = finished * observer.payout_classes[observer.game.state_of([TEN, TEN])]
        otherwise[:, FIRST_FINISHED:] = finished * np.random.default_rng(0).choice(
            observer.payout_classes, finished.shape
        )
    return _Observations(seen, otherwise, masks_of(distinct[:, 0]), of_situation)


def regret_callback(
    game: GameLike | None = None, env: str | None = None, *, every: int | str = 10_000, deterministic: bool = True
) -> Any:
    """A Stable-Baselines3 callback that logs the model's exact `eval/regret` and `eval/ev`, `every` so many steps.

    It keeps them too, with the steps, in its list `history`. `game`, `env` and `deterministic` are as in
    `evaluate_policy`; by default the game is the one that the model trains on.
    """
    require_extra("rl", "regret_callback", "stable_baselines3")
    from upcard.api.regret_callback import RegretCallback

    def grade(model: Any, trained_on: Rules | None) -> PolicyEvaluation:
        return evaluate_policy(model, trained_on if game is None else game, env, deterministic=deterministic)

    return RegretCallback(grade, whole("every", every))
