"""The better reading of a tally: a draw is worth the best play of the square that it led to.

That credit is free of the luck of the rest of the hand, and of any exploring done in it.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from upcard.games.actions import (
    CHOICE,
    CODES,
    DH,
    DOUBLE,
    HIT,
    PLAYS,
    RH,
    RP,
    RS,
    SPLIT,
    STAND,
    SURRENDER,
    H,
    P,
)
from upcard.games.records import Records
from upcard.games.rules import Rules
from upcard.games.squares import FIRST_PAIR, TOTALS, UNSPLIT_ROW
from upcard.games.tables import compiled
from upcard.tallies.recording import (
    BEFORE_PEEK,
    BOTH_NATURALS,
    DEALT,
    DEALT_AFTER_SPLIT,
    DRAWN,
    DRAWN_AFTER_SPLIT,
    ENDED,
    ENDED_SQUARES,
    OFFERED,
    TRIED,
)

Floats = NDArray[np.float64]

_AFTER_HIT = [DEALT, DRAWN, DRAWN, DRAWN_AFTER_SPLIT, DRAWN_AFTER_SPLIT]
_SWEEPS = 14
# By play, the rows that differ only in the cards that they take from the shoe. Standing below 17 is all one.
_ALIKE = np.array([np.equal.outer(UNSPLIT_ROW, UNSPLIT_ROW)] * len(PLAYS), float)
_ALIKE[STAND] = np.equal.outer(*[[max(total, 16) for total, _ in TOTALS]] * 2)
# Such rows may lend each other this many tries times the square of the decks. Beyond that, a row's own say more.
_SHARED_TRIES = 2000


class Values:
    """`mean` and `error` are by stage, row, column and play."""

    def __init__(
        self, action_sums: NDArray[np.int64], transitions: NDArray[np.int64], counts: Records, rules: Rules
    ) -> None:
        ticks = compiled(rules).ticks
        self.counts = counts
        self.legal = action_sums[..., OFFERED] > 0
        self.legal[DEALT:, ..., STAND] = True
        self.visits = action_sums[..., OFFERED].max(3)
        self.shared = 1e18 if rules.decks == "infinite" else _SHARED_TRIES * rules.decks**2
        self._transitions = transitions.astype(float)
        self._own = action_sums[..., TRIED].astype(float)
        others = _of_rows_alike(self._own)
        self._borrowed = np.minimum(1, self.shared / np.maximum(others, 1))
        self.tries = self._own + self._borrowed * others

        ended, squares = action_sums[..., ENDED] / ticks, action_sums[..., ENDED_SQUARES] / ticks**2
        self.mean, variance = self._estimate(ended, squares, np.zeros(self.visits.shape))
        doubling = self._doubling(ended, squares, variance)
        self.best = np.zeros(self.visits.shape)
        for _ in range(_SWEEPS):
            self.mean = self._average(ended + self._led_to(self.best))
            self.mean[..., DOUBLE] = doubling[0]
            known = np.where(self.legal & (self.tries > 0), self.mean, -np.inf)
            self.best = np.nan_to_num(known.max(3), neginf=0).clip(-2, 4)
        self._choice = known.argmax(3)[..., None]

        variance = own_variance = self._estimate(ended, squares, self.best)[1]
        own_variance[..., DOUBLE] = doubling[1]
        for _ in range(3):
            variance = own_variance + self._inherited(np.take_along_axis(variance, self._choice, 3)[..., 0])
        self.error = np.sqrt(variance)

    def _estimate(self, ended: Floats, squares: Floats, worth: Floats) -> tuple[Floats, Floats]:
        """Each play's mean and the variance of that mean, given what the squares that it transitions to are worth."""
        mean = self._average(ended + self._led_to(worth))
        spread = self._average(squares + self._led_to(worth**2) * [1, 1, 1, 2, 1]) - mean**2
        # One imagined try with a spread of one bet keeps a short run of equal results from looking certain.
        return mean, (np.maximum(spread, 0) + 1 / (1 + self.tries)) / np.maximum(self.tries, 0.25)

    def _doubling(self, ended: Floats, squares: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """A double is a draw and then a stand, at twice the stake. Its own results take over as they mount up."""
        drawn, drawn_variance = self._estimate(ended, squares, self.mean[..., STAND])
        drawn_variance += self._inherited(variance[..., STAND])
        own = self.tries[..., DOUBLE] / (self.tries[..., DOUBLE] + self.shared)
        return (
            own * self.mean[..., DOUBLE] + (1 - own) * 2 * drawn[..., HIT],
            own**2 * variance[..., DOUBLE] + (1 - own**2) * 4 * drawn_variance[..., HIT],
        )

    def _inherited(self, variance: Floats) -> Floats:
        """What uncertainty about the next squares adds. They share tries, so their errors are taken to add up."""
        return self._average(self._led_to(np.sqrt(variance))) ** 2

    def exploration(self) -> Floats:
        """The chance of each play: even between plays that can't yet be told apart, and falling as one drops behind."""
        best_error = np.take_along_axis(self.error, self._choice, 3)
        behind = np.where(self.tries > 0, self.best[..., None] - self.mean, 0) / np.hypot(self.error, best_error)
        return np.asarray(1 / (1 + (behind / 2) ** 4))

    @cached_property
    def by_code(self) -> tuple[Floats, Floats]:
        """By row, column and code: how far it is behind the best code in all, and that gap in standard errors."""
        weights = self.visits[..., None, None] * self._plays_of_codes()
        valued = self.tries > 0
        valued[..., DOUBLE] |= valued[..., HIT]  # a double is valued from draws, even if it was never tried
        behind = np.where(valued, self.best[..., None] - self.mean, 1.0)
        gaps = np.einsum("srckp,srcp->rck", weights, behind)
        gaps[:FIRST_PAIR, :, [P, RP]] = np.inf
        # Of codes that played alike, prefer plain ones, and the fallback that is better.
        hitting_is_better = self.mean[DEALT, ..., HIT] > self.mean[DEALT, ..., STAND]
        gaps += 1e-9 * np.array([0, 0, 2, 2, 1, 4, 4, 5])
        gaps[..., [H, DH, RH]] -= 1e-10 * np.where(hitting_is_better, 1, -1)[..., None]
        leader = gaps.argmin(2)[..., None]
        change = weights - np.take_along_axis(weights, leader[None, ..., None], 3)
        error = np.sqrt((np.einsum("srckp,srcp->rckp", change, self.error) ** 2).sum(3))
        gaps -= gaps.min(2, keepdims=True)
        return gaps, np.divide(gaps, error, out=np.where(np.isinf(gaps), np.inf, np.nan), where=error > 0)

    def codes(self) -> NDArray[np.int64]:
        codes = self.by_code[0].argmin(2)
        return np.asarray(np.where(self.visits.sum(0) > 0, codes, codes[list(UNSPLIT_ROW)]))

    def undecided(self, errors: float) -> NDArray[np.bool]:
        """By row and column: whether a code that plays differently is within so many standard errors of the best."""
        return np.asarray((self.by_code[1] < errors).any(2) | (self.visits.sum(0) == 0))

    def beliefs(self) -> Floats:
        """By row, column and code, a rough probability that it is the best."""
        odds = np.exp(-1.7 * np.nan_to_num(self.by_code[1], nan=np.inf, posinf=np.inf).clip(0, 50))
        odds = np.where(odds > 1e-4, odds, 0) + np.eye(len(CODES))[self.codes()]
        return np.asarray(odds / odds.sum(2, keepdims=True))

    def insurance(self) -> tuple[Floats, Floats]:
        """By row, the gain from insuring and its standard error."""
        insured = self.counts["insured"][0]
        own = np.stack([insured[:, BOTH_NATURALS:].sum(1), insured.sum(1)])
        others = own.sum(1, keepdims=True) - own
        naturals, tries = own + others * np.minimum(1, self.shared / np.maximum(others[1], 1))
        return 1.5 * naturals / np.maximum(tries, 1) - 0.5, 0.75 / np.sqrt(np.maximum(tries, 0.25))

    def _plays_of_codes(self) -> Floats:
        """By stage, row, column, code and play."""
        plays = np.eye(len(PLAYS))[CHOICE[self.legal @ (1 << np.arange(len(PLAYS)))]]
        surrenders = np.isin(range(len(CODES)), (RS, RH, RP))
        plays[BEFORE_PEEK] = np.eye(len(PLAYS))[np.where(surrenders, SURRENDER, HIT)]
        plays[DEALT, (self.visits[BEFORE_PEEK] > 0)[..., None] & surrenders] = 0
        return plays

    def _led_to(self, worth: Floats) -> Floats:
        """By play, the sum over its tries of some figure of the square that came next."""
        transitions = self._transitions
        sums = np.zeros(self.tries.shape)
        sums[..., HIT] = np.einsum("srcn,snc->src", transitions[:, :, :, 0], worth[_AFTER_HIT])
        sums[:, FIRST_PAIR:, :, SPLIT] = np.einsum(
            "srcn,nc->src", transitions[:, FIRST_PAIR:, :, 1], worth[DEALT_AFTER_SPLIT]
        )
        return sums

    def _average(self, sums: Floats) -> Floats:
        return np.asarray((sums + self._borrowed * _of_rows_alike(sums)) / np.maximum(self.tries, 1e-9))


def _of_rows_alike(figure: Floats) -> Floats:
    """For each stage and row after the peek, the sum over the others that are like it."""
    pooled = np.einsum("prn,ncp->rcp", _ALIKE, figure[DEALT:].sum(0))
    others = pooled - figure
    others[BEFORE_PEEK] = 0
    return np.asarray(others)
