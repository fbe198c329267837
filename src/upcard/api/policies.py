"""Policies over the Gymnasium environment."""

from typing import Any

from upcard.api.simulation import checked_seed
from upcard.env.batch import Batch
from upcard.env.observations import observer_of
from upcard.env.policies import Policy, policy_of, read_policy
from upcard.games.presets import GameLike, load_game
from upcard.learn.policy_value import policy_ev
from upcard.loading.library import StrategyLike, load_strategy
from upcard.settings import whole
from upcard.simulation.estimates import Estimate
from upcard.strategy.chart import Chart


def score_policy(
    policy: Policy,
    game: GameLike = "standard",
    *,
    rounds: int | str = 1_000_000,
    seed: int = 1,
    env: str | None = None,
    **options: Any,
) -> Estimate:
    """The simulated EV of a `policy` over `rounds` of a `game`, dealt from `seed`.

    It is called with batches, as `policy(observations, masks)`, and returns actions. `options` are the environment's.
    `env` names whose observations it expects: by default `upcard/Blackjack-v0`, or `-v1` if the game needs it.
    """
    return policy_ev(policy, Batch(4096, game, env=env, **options), whole("rounds", rounds), checked_seed(seed))


def policy_chart(policy: Policy, game: GameLike = "standard", *, env: str | None = None) -> Chart:
    """What a `policy` over the default observation does in each square of a `game`. `env` is as in `score_policy`."""
    return read_policy(policy, observer_of(load_game(game), env))


def chart_policy(strategy: StrategyLike, game: GameLike = "standard", *, env: str | None = None) -> Policy:
    """The policy that plays the chart of a `strategy` in a `game`, for one observation or for a batch.

    `env` is as in `score_policy`.
    """
    rules = load_game(game)
    return policy_of(load_strategy(strategy, rules).chart, observer_of(rules, env))
