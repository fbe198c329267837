"""The yes-or-no questions that a count might answer, and index plays from their tally."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.learn.counting.kernels import (
    ASKED,
    BET,
    BET_SQUARED,
    GAIN,
    GAIN_SQUARED,
    QUESTIONS,
    RISK,
    TALLIED_COUNTS,
)
from upcard.rules import Rules
from upcard.strategy.canonical import occasions
from upcard.strategy.chart import Chart
from upcard.strategy.codes import ACTIONS, CODES, INSURE, PREFERENCES, RP, SPLIT, SURRENDER, Action, P
from upcard.strategy.indices import Index
from upcard.strategy.squares import FIRST_PAIR, HANDS, ROWS, UNSPLIT_ROW

_COUNTS = np.arange(-TALLIED_COUNTS, TALLIED_COUNTS + 1)
_SURE_SLOPE = 3
_LEAST_WORTH = 2e-7


class Question(NamedTuple):
    row: int
    column: int
    action: int
    charted: bool
    """The chart's own answer."""


def questions_of(chart: Chart, rules: Rules) -> list[Question]:
    """A pair that isn't split shares its total's questions."""
    found = [Question(0, len(chart.columns) - 1, INSURE, False)] * rules.offers_insurance
    for row, legal_sets in enumerate(occasions(rules)):
        for column, code in enumerate(chart.codes[row]):
            own = QUESTIONS if row < FIRST_PAIR else (SPLIT, SURRENDER) if code in (P, RP) else (SPLIT,)
            pair_sets = [sets for pair, sets in enumerate(occasions(rules)) if pair != row and UNSPLIT_ROW[pair] == row]
            for action in own:
                if any(legal >> action & 1 for legal in legal_sets.union(*pair_sets)) and (action == SPLIT) <= (
                    row >= FIRST_PAIR
                ):
                    found.append(Question(row, column, action, action in PREFERENCES[CODES[code]]))
    return found


def question_ids(questions: list[Question], open_ones: NDArray[np.bool], chart: Chart) -> NDArray[np.int64]:
    ids = np.full((ROWS, len(chart.columns), len(Action)), -1)
    for number in np.flatnonzero(open_ones):
        row, column, action, _ = questions[number]
        ids[slice(None) if action == INSURE else row, column, action] = number
    for row in range(FIRST_PAIR, ROWS):
        shared = ids[UNSPLIT_ROW[row]].copy()
        shared[:, SPLIT] = ids[row, :, SPLIT]
        shared[:, SURRENDER] = np.where(
            np.isin(chart.codes[row], (P, RP)), ids[row, :, SURRENDER], shared[:, SURRENDER]
        )
        ids[row] = shared
    return ids


def index_plays(
    questions: list[Question], tally: NDArray[np.float64], rounds: int, chart: Chart, caution: float
) -> list[Index]:
    """Worth most first. `caution` is what a rise in the squared result costs, for each unit of bet."""
    found = []
    for question, counts in zip(questions, tally, strict=True):
        if (fit := _break_even(counts, caution)) is None:
            continue
        at, stderr, slope, gains = fit
        answers = (at <= _COUNTS) == (slope > 0)
        worth = float((counts[:, BET] * gains * (answers.astype(int) - question.charted)).sum()) / rounds
        square = (
            {} if question.action == INSURE else {"hand": HANDS[question.row], "dealer": chart.columns[question.column]}
        )
        if worth > _LEAST_WORTH:
            figures = {
                "at": at,
                "below": slope < 0,
                "stderr": round(stderr, 3),
                "worth": float(f"{worth:.4g}"),
            }
            found.append(Index.parse({"action": ACTIONS[question.action], **square, **figures}))
    return sorted(found, key=lambda index: -(index.worth or 0))


def _break_even(counts: NDArray[np.float64], caution: float) -> tuple[int, float, float, Any] | None:
    """Where a line through the gains crosses zero. It is fitted most closely there, as the gains curve a little."""
    asked = counts[:, ASKED]
    if np.count_nonzero(asked) < 3:
        return None
    gains = counts[:, GAIN] / np.maximum(asked, 1)
    typical_bet = counts[:, BET_SQUARED] / np.maximum(counts[:, BET], 1e-9)
    cautious = gains - caution * typical_bet * counts[:, RISK].sum() / asked.sum()
    noise = counts[:, GAIN_SQUARED].sum() / asked.sum()
    width = 1.2 * math.sqrt(np.cov(_COUNTS, aweights=asked, ddof=0))
    lines = np.column_stack([np.ones(len(_COUNTS)), _COUNTS])
    nearness = np.ones(len(_COUNTS))
    fit = None
    for _ in range(4):
        weighted = lines.T * asked * nearness
        solver = np.linalg.pinv(weighted @ lines) @ weighted
        level, slope = solver @ cautious
        errors = noise * (solver / np.maximum(asked, 1)) @ solver.T
        if abs(slope) <= _SURE_SLOPE * math.sqrt(errors[1, 1]) or abs(level / slope) >= TALLIED_COUNTS:
            break
        crossing = -level / slope
        stderr = math.sqrt(max([1, crossing] @ errors @ [1, crossing], 0)) / abs(slope)
        fit = math.ceil(crossing), stderr, float(slope), lines @ (solver @ gains)
        nearness = np.exp(-(((_COUNTS - crossing) / width) ** 2) / 2)
    return fit
