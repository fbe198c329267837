"""What the methods that learn a policy directly share: a softmax over the legal actions' preferences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.compiling.jit import inlined, kernel, never_inlined
from upcard.engine.round import take_action
from upcard.engine.shoe import coin
from upcard.engine.state import EARLY_SURRENDER, FINISHED, INSURANCE, PLAY
from upcard.games.actions import DECLINE, INSURE, PREFERENCES
from upcard.games.records import Record, Records
from upcard.games.squares import ROWS
from upcard.learn.protocol import Context
from upcard.learn.textbook.episodes import N_ACTIONS, begin, observe, reward_of
from upcard.learn.textbook.tabular import TabularLearner, TabularSettings
from upcard.strategy.chart import Chart, fitted

_START_PREFERENCE = 3.0  # odds of 20 to 1 over each other action, which must still be tried


class SoftmaxLearner(TabularLearner):
    learned: tuple[str, ...] = ("preferences",)

    def __init__(self, settings: TabularSettings, context: Context) -> None:
        super().__init__(settings, context)
        self.preferences = np.zeros((self.states, N_ACTIONS))
        if context.start:
            self._prefer(fitted(context.start, context.rules))

    def scores(self) -> NDArray[np.float64]:
        return self.preferences

    def _prefer(self, chart: Chart) -> None:
        """A code's first choice leads its fallback as far as that leads the rest."""
        ranks = np.zeros((len(PREFERENCES), N_ACTIONS))
        for code, actions in enumerate(PREFERENCES.values()):
            ranks[code, list(actions)] = range(len(actions), 0, -1)
        preferences = self.by_square(self.preferences)
        preferences[PLAY] = preferences[EARLY_SURRENDER] = chart.probabilities @ ranks
        preferences[EARLY_SURRENDER, ..., DECLINE] = 1
        preferences[INSURANCE, :ROWS, :, INSURE] = chart.insure[:, None]
        preferences[INSURANCE, :ROWS, :, DECLINE] = 1 - chart.insure[:, None]
        preferences *= _START_PREFERENCE


@kernel
def softmax(preferences: Any, state: Any, legal: Any, policy: Any) -> None:
    """Fill `policy` with each action's probability."""
    highest, total = -np.inf, 0.0
    for action in range(N_ACTIONS):
        if legal >> action & 1:
            highest = max(highest, preferences[state, action])
    for action in range(N_ACTIONS):
        policy[action] = np.exp(preferences[state, action] - highest) if legal >> action & 1 else 0.0
        total += policy[action]
    for action in range(N_ACTIONS):
        policy[action] /= total


@kernel
def play_softmax(game: Record, table: Record, preferences: Any, steps: Records, policies: Any) -> Any:
    """Play a round, and return how many `steps` it had, and the reward. `policies` gets each step's probabilities.

    Neither method needs its states to be Markov, so the steps after a split or insurance count like any other.
    """
    never_inlined()
    begin(game, table)
    length = 0
    while table.phase != FINISHED:
        state, legal = observe(table)
        softmax(preferences, state, legal, policies[length])
        action = _sample(policies[length], coin(table.shoe, length))
        steps[length].state, steps[length].legal, steps[length].action = state, legal, action
        length += 1
        take_action(game, table, action)
    return length, reward_of(game, table)


@inlined
def _sample(policy: Any, uniform: float) -> int:
    chosen = 0
    for action in range(N_ACTIONS):
        if policy[action] > 0 and uniform >= 0:
            chosen = action
            uniform -= policy[action]
    return chosen
