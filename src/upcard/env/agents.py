"""Anybody's policy, asked in one way: for the checked probability of each action."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from upcard.env.batch import Array
from upcard.env.kernels import ASK_PLAY, CAN_HIT, DEALER, FIRST_BET, QUESTION, SOFT, TOTAL
from upcard.env.observations import IDS, Observer, observer_of
from upcard.env.strategy_policy import StrategyPolicy
from upcard.env.sutton_barto import IDS as SUTTON_BARTO_IDS
from upcard.env.sutton_barto import dealer_card, observation_space
from upcard.errors import InputError, quoted, unknown, warn
from upcard.games.actions import DECLINE, DOUBLE, HIT, STAND
from upcard.games.presets import GameLike, load_game
from upcard.games.rules import Rules

Policy = Callable[[Any, Array], Any]
"""From a batch of observations and their masks to an action, or a row of probabilities, for each."""

_Q_TABLE = "For a Q-table, give `lambda seen, masks: [q[tuple(row)].argmax() for row in seen]`"
_ROUNDING = 1e-4  # a network's probabilities are single precision


@dataclass(frozen=True)
class Agent:
    policy: Any
    observer: Observer
    hits_or_stands: bool = False
    """Whether it takes the observations and actions of Gymnasium's Blackjack-v1."""
    deterministic: bool = True

    @property
    def is_model(self) -> bool:
        return hasattr(self.policy, "predict")

    def chances(self, observations: Any, masks: Array, strict: bool = True) -> Array:
        """Unless `strict`, a single illegal action is played as the environments play it."""
        if not self.hits_or_stands:
            return self._checked(observations, masks, strict and not self.is_model)
        chances = np.eye(masks.shape[1])[np.where(masks[:, DECLINE], DECLINE, STAND)]
        asked = (observations[:, QUESTION] == ASK_PLAY) & (observations[:, CAN_HIT] == 1)
        total, column, soft = observations[asked][:, [TOTAL, DEALER, SOFT]].T
        if asked.any():
            seen = np.column_stack([total, dealer_card(column), soft])
            chances[asked, : HIT + 1] = self._checked(seen, masks[asked, : HIT + 1], strict)
        return chances

    def _checked(self, observations: Any, masks: Array, strict: bool) -> Array:
        def refuse(faulty: Any, fault: str) -> None:
            if faulty.any():
                at = faulty.argmax()
                seen = observations["hand"] if isinstance(observations, dict) else observations
                raise InputError(
                    f"the policy returned {answers[at].tolist()} for the observation {seen[at].tolist()}, "
                    f"with the mask {masks[at].tolist()}: {fault}"
                )

        answers = self._answers(observations, masks)
        if answers.ndim == 1:
            refuse(
                ~np.isin(answers, range(masks.shape[1])), f"an action is a whole number from 0 to {masks.shape[1] - 1}"
            )
            chances = np.eye(masks.shape[1])[answers.astype(int)]
        else:
            chances = answers.astype(float)
            refuse(~(chances >= 0).all(1), "probabilities can't be NaN or negative")
            refuse(abs(chances.sum(1) - 1) > _ROUNDING, "probabilities must add up to 1")
        illegal = chances * (masks == 0)
        if illegal.any():
            if strict or (answers.ndim == 2 and not self.is_model):
                refuse(illegal.sum(1) > 1e-9, "it gives weight to an illegal action")
            chances = chances - illegal + _played_instead(illegal, masks)
        return np.asarray(chances / chances.sum(1, keepdims=True))

    def _answers(self, observations: Any, masks: Array) -> Array:
        ask = self._ask_model if self.is_model else getattr(self.policy, "probabilities", self.policy)
        try:
            given = ask(observations, masks)
        except (TypeError, ValueError) as error:
            error.add_note("A policy is called as policy(observations, masks): arrays with a row for each decision.")
            error.add_note(_Q_TABLE)
            raise
        try:
            answers = np.asarray(given)
        except ValueError:  # rows of several lengths
            answers = np.array(None)
        if answers.shape not in (masks.shape[:1], masks.shape) or answers.dtype.kind not in "biuf":
            first = (observations["hand"] if isinstance(observations, dict) else observations)[0].tolist()
            raise InputError(
                f"a policy must return one action from 0 to {masks.shape[1] - 1}, or {masks.shape[1]} probabilities, "
                f"for each of its {len(masks)} observations. For those from {first} on, it returned "
                + (
                    f"an array of shape {answers.shape}"
                    if answers.ndim and answers.dtype.kind in "biuf"
                    else quoted(given)
                )
            )
        return answers

    def _ask_model(self, observations: Any, masks: Array) -> Any:
        """One that takes no masks is graded as it would play."""
        model = self.policy
        if isinstance(model.observation_space, spaces.Box) and not isinstance(observations, dict):
            own = observation_space() if self.hits_or_stands else spaces.MultiDiscrete(self.observer.sizes())
            if model.observation_space.shape == (spaces.flatdim(own),):  # it was trained behind FlattenObservation
                observations = np.array([spaces.flatten(own, seen) for seen in observations])
        space, shape = model.observation_space, None if isinstance(observations, dict) else observations.shape[1:]
        if space.shape != shape or (isinstance(space, spaces.MultiDiscrete) and (observations >= space.nvec).any()):
            raise InputError(
                f"this model observes {space}, which is not this environment's observation. Name its `game`, or "
                "its environment with `env`. If it looks at a count or the shoe, it has no exact value: simulate it, "
                "with score_policy and the environment's options"
            )
        masked = {"action_masks": masks} if "action_masks" in inspect.signature(model.predict).parameters else {}
        if self.deterministic or not hasattr(model.policy, "get_distribution"):
            return model.predict(observations, deterministic=True, **masked)[0]
        choice = model.policy.get_distribution(model.policy.obs_to_tensor(observations)[0], **masked)
        return choice.distribution.probs.detach().cpu().numpy()


def agent_of(policy: Any, game: GameLike | None, env: str | None, deterministic: bool = True) -> Agent:
    """`env` names whose observations the policy takes, and a model's spaces can too. With no `game`, it is theirs."""
    is_model = hasattr(policy, "predict")
    if not (is_model or callable(policy)):
        raise InputError(f"a policy must be a function or a Stable-Baselines3 model, not {quoted(policy)}. {_Q_TABLE}")
    observer, hits_or_stands = observations_of(env, game, policy if is_model else None)
    rules, made_for = observer.game.rules, _game_of(policy)
    if game is None and made_for not in (None, rules):
        warn("this policy was made for another game than the one that it is graded in: name its `game`")
    if env is None and not is_model and made_for is None and rules == _sutton_barto():
        warn(
            f"the policy is shown the observations of {IDS[observer.version]}. For those of Gymnasium, "
            'give env="Blackjack-v1"; naming either one ends this warning'
        )
    if isinstance(policy, StrategyPolicy) and made_for != rules:  # its tables are by the hands of its own game
        policy = StrategyPolicy(policy.strategy, observer, policy.bets)
    return Agent(policy, observer, hits_or_stands, deterministic)


@cache
def _sutton_barto() -> Rules:
    return load_game("sutton-barto")


def _game_of(policy: Any) -> Rules | None:
    """Known of Upcard's own policies, and of a model that still has the environment that it was trained in."""
    if isinstance(observer := getattr(policy, "observer", None), Observer):
        return observer.game.rules
    tables = policy.get_env() if hasattr(policy, "get_env") else None
    if tables is None or getattr(tables, "closed", False) or not tables.has_attr("rules"):
        return None
    return rules if isinstance(rules := tables.get_attr("rules")[0], Rules) else None


def observations_of(env: str | None, game: GameLike | None, model: Any = None) -> tuple[Observer, bool]:
    """With whether they are to be cut down to those of Gymnasium's Blackjack-v1."""
    known = [*SUTTON_BARTO_IDS, *(name for name in gymnasium.registry if name.startswith("upcard/"))]
    if env is not None and env not in known:
        raise unknown("env", env, dict.fromkeys(known))
    hits_or_stands = env in SUTTON_BARTO_IDS if env else bool(model) and model.action_space == spaces.Discrete(2)
    named = {"game": "sutton-barto"} if hits_or_stands else gymnasium.spec(env).kwargs if env else {}
    rules = load_game(named.get("game", "standard") if game is None else game)
    if hits_or_stands and rules.exposed:
        raise InputError("Blackjack-v1's observation has one dealer card, but in this game both show")
    if model and _has_the_spaces_of(observer_of(rules, IDS[1]), model):
        named = {"env": IDS[1]}
    return observer_of(rules, named.get("env")), hits_or_stands


def _has_the_spaces_of(observer: Observer, model: Any) -> bool:
    """With any of the environment's options, or behind FlattenObservation."""
    space, bets = model.observation_space, getattr(model.action_space, "n", FIRST_BET) - FIRST_BET
    space = space.spaces.get("hand", space) if isinstance(space, spaces.Dict) else space
    if isinstance(space, spaces.MultiDiscrete):
        return space.nvec.tolist() in (observer.sizes(counts, bets) for counts in (False, True))
    return bool(space.shape == (sum(observer.sizes()),))


def _played_instead(illegal: Array, masks: Array) -> Array:
    """An illegal action declines an offer. In play an illegal double hits, and anything else stands."""
    instead, hits = np.zeros_like(illegal), illegal[:, DOUBLE] * masks[:, HIT]
    instead[range(len(masks)), np.where(masks[:, DECLINE], DECLINE, masks.argmax(1))] = illegal.sum(1) - hits
    instead[:, HIT] += hits
    return instead
