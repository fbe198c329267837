"""What each rank is worth to the bet and to each close decision, by regression; and from that, any count's SCORE."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.learn.counting.kernels import ASKED, GAIN, GAIN_SQUARED, SURPLUS, SURPLUS_GAIN
from upcard.learn.counting.questions import Question
from upcard.simulation.ramps import best_ramp, ramp_score

Floats = NDArray[np.float64]

_WITHIN_REACH = 5.0
"""Standard deviations of the shoe's effect within which a question might change its answer."""


class Survey:
    """`surpluses` is a sample of shoes, as they were when bets were made."""

    def __init__(self, sums: Floats, surpluses: Floats, questions: list[Question]) -> None:
        self.asked = np.maximum(sums[:, ASKED], 1)
        self.gains = sums[:, GAIN] / self.asked
        self.noise = sums[:, GAIN_SQUARED] / self.asked
        self.covariances = (sums[:, SURPLUS_GAIN:] - self.gains[:, None] * sums[:, SURPLUS:SURPLUS_GAIN]) / self.asked[
            :, None
        ]
        self.spread = np.cov(surpluses.T)
        self.charted = np.array([question.charted for question in questions])
        self.frequencies = sums[:-1, ASKED] / self.asked[-1]
        self.effects = self.covariances @ np.linalg.pinv(self.spread, 1e-8, hermitian=True)
        # Every count has much the same distribution once it is scaled, so the sample gives one for all of them.
        scaled = surpluses / np.maximum(surpluses.std(0), 1e-12)
        shares, edges = np.histogram(np.append(scaled, -scaled), 240, (-8, 8))
        self.shares, self.levels = shares / shares.sum(), (edges[1:] + edges[:-1]) / 2

    @cached_property
    def open_questions(self) -> NDArray[np.bool]:
        reach = np.sqrt(np.maximum((self.effects * self.covariances).sum(1), 0)) + np.sqrt(self.noise / self.asked)
        return np.asarray((abs(self.gains) < _WITHIN_REACH * reach)[:-1] & (self.frequencies > 0))

    def score(self, values: Floats, spread: float, sit_out: bool) -> float:
        """With every index and the best ramp, if all effects were linear. Negative where there is no advantage."""
        variance = values @ self.spread @ values
        if variance < 1e-9:
            return -1e6
        levels = self.levels * np.sqrt(variance)
        _, slots = np.unique(np.floor(levels), return_inverse=True)
        shares = np.bincount(slots, self.shares)
        counts = np.bincount(slots, self.shares * levels) / np.maximum(shares, 1e-300)
        gains = self.gains[:, None] + (self.covariances @ values / variance)[:, None] * counts
        from_indices = np.maximum(np.where(self.charted[:, None], -gains[:-1], gains[:-1]), 0)
        advantage = gains[-1] + (self.frequencies * self.open_questions) @ from_indices
        table: tuple[Any, Any, Any] = shares, shares * advantage, shares * self.noise[-1]
        return float(ramp_score(best_ramp(*table, spread, sit_out), *table))
