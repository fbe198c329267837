"""A network's play and bets, written down as a strategy."""

from typing import TYPE_CHECKING

import numpy as np

from upcard.env.batch import Array
from upcard.env.kernels import ASK_BET, FIRST_BET, QUESTION, SHOWN_COUNT
from upcard.env.policies import read_policy
from upcard.games.actions import INSURE, PREFERENCES, Action
from upcard.games.rules import Rules
from upcard.games.squares import TOTALS
from upcard.games.tables import compiled
from upcard.learn.counting.plays import plays_of
from upcard.strategy.bets import Bet, bet
from upcard.strategy.chart import Chart
from upcard.strategy.indices import Index
from upcard.strategy.strategy import Strategy

if TYPE_CHECKING:
    from upcard.learn.rl.network import Network

COUNTS = np.arange(-SHOWN_COUNT, SHOWN_COUNT + 1)
_TAKES = np.array([[action in wanted for action in Action] for wanted in PREFERENCES.values()])
"""By a cell's code and an action, whether it is among the cell's choices."""


def chart(network: "Network", count: int = 0) -> Chart:
    return read_policy(lambda seen, masks: network.policy(*network.inputs(seen, masks, count)), network.observer)


def strategy(network: "Network") -> Strategy:
    """The chart at a count of zero, an index for each play that turns on the count, and a ramp."""
    charts = [chart(network, count) for count in COUNTS.tolist()]
    plays = indices(charts, network.context.rules)
    return Strategy(charts[SHOWN_COUNT], network.settings.count, plays, _ramp(network))


def indices(charts: list[Chart], rules: Rules) -> tuple[Index, ...]:
    """From a chart for each of the `COUNTS`. A play that changes more than once keeps the change nearest to zero."""
    level = charts[SHOWN_COUNT]
    takes = _TAKES[np.array([one.codes for one in charts])]
    insures = np.array([one.insure[compiled(rules).insurable] for one in charts])
    found = []
    for row, column, action, _ in plays_of(level, rules):
        taken = insures.mean(1) > 0.5 if action == INSURE else takes[:, row, column, action]
        changes = 1 + np.flatnonzero(np.diff(taken))
        if len(changes) and TOTALS[row][0] < 21:
            nearest = changes[abs(COUNTS[changes] - 0.5).argmin()]
            square = {} if action == INSURE else {"hand": level.hands[row], "dealer": level.columns[column]}
            play = {"action": Action(action).name.lower(), "at": int(COUNTS[nearest]), "below": not taken[nearest]}
            found.append(Index.parse(play | square))
    return tuple(found)


def before_the_bet(network: "Network") -> tuple[Array, Array]:
    """The observation and mask at each of the `COUNTS`."""
    seen = np.zeros((len(COUNTS), len(network.observer.sizes())), np.int64)
    seen[:, QUESTION] = ASK_BET
    observations, masks = network.inputs(seen, np.zeros((len(COUNTS), FIRST_BET), np.int8), COUNTS)
    masks[:, FIRST_BET:] = 1
    return observations, masks


def _ramp(network: "Network") -> Bet:
    """Flat if it would sit out every round, which no strategy can."""
    units = np.array(network.settings.bets)[network.policy(*before_the_bet(network)) - FIRST_BET]
    changes = np.append(True, np.diff(units) != 0)
    return bet(ramp=dict(zip(COUNTS[changes].tolist(), units[changes].tolist(), strict=True))) if units.any() else bet()
