"""A strategy as a policy over the environment's observations: its chart, index plays and bets."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from upcard.env.batch import Array
from upcard.env.kernels import (
    ASK_BET,
    ASK_INSURANCE,
    ASK_PLAY,
    CAN_DOUBLE,
    CARDS,
    COUNT,
    DEALER,
    DOUBLED,
    FIRST_BET,
    FREE,
    PAIR,
    QUESTION,
    SHOWN_COUNT,
    SOFT,
    SPLIT_HAND,
    TOTAL,
)
from upcard.env.observations import IDS, Observer
from upcard.errors import InputError, warn
from upcard.games.actions import CHOICE, CODES, DECLINE, INSURE, MAY_SURRENDER, RH, RP, RS
from upcard.games.squares import FIRST_PAIR, HARD_ROW, ROWS, SOFT_ROW
from upcard.strategy.chart import fitted
from upcard.strategy.count import COUNT_LIMIT
from upcard.strategy.indices import codes_by_count
from upcard.strategy.strategy import Strategy

_SHOWN = slice(COUNT_LIMIT - SHOWN_COUNT, COUNT_LIMIT + SHOWN_COUNT + 1)
_ROW_ENTRIES = [TOTAL, SOFT, PAIR, CARDS, FREE, DOUBLED]
_WIDEST_V0 = COUNT + 1


class StrategyPolicy:
    """What `chart_policy` returns. Call it with observations and masks, one or a batch, for its actions.

    It plays the `strategy` from what its `observer` shows, and chooses among the environment's `bets`. Chance
    decisions have a generator with a fixed seed.
    """

    def __init__(self, strategy: Strategy, observer: Observer, bets: Sequence[float] | None = None) -> None:
        self.strategy, self.observer, rules = strategy, observer, observer.game.rules
        self.generator = np.random.default_rng(0)
        chart = fitted(strategy.chart, rules)
        self.codes, self.insures = chart.probabilities, chart.insure
        self.codes_by_count = codes_by_count(chart, strategy.indices)[_SHOWN]
        self.indexed = (self.codes_by_count != chart.codes).any(0)
        self.insures_by_count = next(
            (one.applies()[_SHOWN] for one in strategy.indices if one.action == "insure"), None
        )
        steps = [strategy.bet.step_at(count) for count in range(-SHOWN_COUNT, SHOWN_COUNT + 1)]
        wanted = np.array([strategy.bet.cents(step.units, rules) / 100 / rules.table_min for step in steps])
        self.bets = list(np.unique(wanted).tolist() if bets is None else bets)
        self.bet_by_count = abs(wanted[:, None] - (self.bets or [1])).argmin(1)
        self.rows = np.zeros([observer.sizes()[entry] for entry in _ROW_ENTRIES] if len(chart.hands) > ROWS else 0, int)
        if self.rows.size:
            states = observer.observe(range(len(observer.game.states)), 0, 0)
            self.rows[tuple(states[:, _ROW_ENTRIES].T)] = observer.game.hands["row"]

    @property
    def env_options(self) -> dict[str, Any]:
        """What an environment needs for the whole strategy to be played."""
        return (
            {"count": self.strategy.count, "bets": self.bets * bool(self.strategy.bet.ramp)}
            if self.strategy.uses_count
            else {}
        )

    def __call__(self, observations: Any, masks: Array) -> Any:
        seen = observations["hand"] if isinstance(observations, dict) else observations
        actions = sampled(self.probabilities(np.atleast_2d(seen), np.atleast_2d(masks)), self.generator)
        return actions if np.ndim(seen) == 2 else int(actions[0])

    def probabilities(self, observations: Any, masks: Array) -> Array:
        """The chance of each action, for a batch of `observations` and their `masks`."""
        seen = observations["hand"] if isinstance(observations, dict) else observations
        total, soft, pair, column, asked = seen.T[: QUESTION + 1]
        plain = np.where(pair, FIRST_PAIR - 1 + pair, np.clip(total, 4, 21) + np.where(soft, SOFT_ROW, HARD_ROW))
        if self.rows.size and seen.shape[1] <= _WIDEST_V0:
            raise InputError(f"this game's chart needs the observations of {IDS[1]}")
        rows = self.rows[tuple(seen[:, _ROW_ENTRIES].T)] if self.rows.size else plain
        codes, insures, counts = self.codes[rows, column], self.insures[plain], np.full(len(seen), SHOWN_COUNT)
        if seen.shape[1] in (_WIDEST_V0, _WIDEST_V0 - CARDS):
            counts, indexed = seen[:, COUNT], self.indexed[rows, column]
            codes[indexed] = np.eye(len(CODES))[self.codes_by_count[counts, rows, column][indexed]]
            insures = insures if self.insures_by_count is None else self.insures_by_count[counts]
        elif self.strategy.uses_count:
            warn(f"these observations hold no count, so {self.strategy.name} plays its chart alone: set `count`")
        codes[np.ix_(self._declined_to_surrender(seen) & (codes[:, :RS].sum(1) > 0), [RS, RH, RP])] = 0

        legal = masks[:, :FIRST_BET] @ (1 << np.arange(FIRST_BET))
        chances = np.zeros(masks.shape)
        np.add.at(chances, (np.arange(len(seen))[:, None], CHOICE[legal]), codes / codes.sum(1, keepdims=True))
        offered, betting = asked == ASK_INSURANCE, asked == ASK_BET
        chances[offered, INSURE], chances[offered, DECLINE] = insures[offered], 1 - insures[offered]
        if betting.any():
            if self.strategy.bet.ramp and masks.shape[1] != FIRST_BET + len(self.bets):
                raise InputError(
                    f"this policy chooses among the bets {self.bets}: give chart_policy the environment's `bets`"
                )
            chances[betting] = np.eye(masks.shape[1])[FIRST_BET + self.bet_by_count[counts[betting]]]
        return chances

    def _declined_to_surrender(self, seen: Array) -> Array:
        """A chart tosses one coin for a hand, so one that let early surrender go by has drawn no code to surrender."""
        game = self.observer.game
        # Version 0 tells the first two cards only by their leave to double.
        dealt = (
            seen[:, CARDS] == 2
            if seen.shape[1] > _WIDEST_V0
            else (seen[:, PAIR] > 0) | (seen[:, CAN_DOUBLE] > game.rules.double_after_hit)
        )
        offered = game.record["offers"][seen[:, DEALER]] & MAY_SURRENDER > 0
        return np.asarray(offered & dealt & (seen[:, SPLIT_HAND] == 0) & (seen[:, QUESTION] == ASK_PLAY))


def sampled(chances: Array, generator: np.random.Generator) -> Array:
    """An action for each row of probabilities."""
    passed = chances.cumsum(1)
    return np.asarray((generator.random((len(chances), 1)) * passed[:, -1:] >= passed[:, :-1]).sum(1))
