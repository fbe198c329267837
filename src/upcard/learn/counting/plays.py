"""The plays that might turn on the count."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.learn.counting.kernels import ACTION_ORDER
from upcard.rules import Rules
from upcard.strategy.canonical import occasions
from upcard.strategy.chart import Chart
from upcard.strategy.codes import CODES, INSURE, PREFERENCES, RP, SPLIT, SURRENDER, Action, P
from upcard.strategy.squares import FIRST_PAIR, ROWS, UNSPLIT_ROW


class Play(NamedTuple):
    row: int
    column: int
    action: int
    in_chart: bool
    """Whether the chart takes this action."""


def plays_of(chart: Chart, rules: Rules) -> list[Play]:
    """A pair that isn't split shares its total's plays."""
    found = [Play(0, len(chart.columns) - 1, INSURE, False)] * rules.offers_insurance
    for row, legal_sets in enumerate(occasions(rules)):
        for column, code in enumerate(chart.codes[row]):
            own = ACTION_ORDER if row < FIRST_PAIR else (SPLIT, SURRENDER) if code in (P, RP) else (SPLIT,)
            pair_sets = [sets for pair, sets in enumerate(occasions(rules)) if pair != row and UNSPLIT_ROW[pair] == row]
            for action in own:
                if any(legal >> action & 1 for legal in legal_sets.union(*pair_sets)) and (action == SPLIT) <= (
                    row >= FIRST_PAIR
                ):
                    found.append(Play(row, column, action, action in PREFERENCES[CODES[code]]))
    return found


def play_ids(plays: list[Play], close: NDArray[np.bool], chart: Chart) -> NDArray[np.int64]:
    ids = np.full((ROWS, len(chart.columns), len(Action)), -1)
    for number in np.flatnonzero(close):
        row, column, action, _ = plays[number]
        ids[slice(None) if action == INSURE else row, column, action] = number
    for row in range(FIRST_PAIR, ROWS):
        shared = ids[UNSPLIT_ROW[row]].copy()
        shared[:, SPLIT] = ids[row, :, SPLIT]
        shared[:, SURRENDER] = np.where(
            np.isin(chart.codes[row], (P, RP)), ids[row, :, SURRENDER], shared[:, SURRENDER]
        )
        ids[row] = shared
    return ids
