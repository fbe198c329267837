"""The better reading of a tally: a draw is worth the best play of the square that it led to.

That credit is free of the luck of the rest of the hand, and of any exploring done in it. It is value iteration on
the model that the counts estimate, or certainty equivalence (Sutton and Barto, Reinforcement Learning: An
Introduction, 2nd edition, sections 4.4 and 6.3). For a state s, which is a stage and a square, and a play a:

    Q(s, a) = (R(s, a) + sum over s' of N(s, a, s') V(s')) / N(s, a)        V(s) = max over legal a of Q(s, a)

N counts tries, and those that led to s'; R adds up the rewards of those that rewards the hand. Each sum is pooled:
to a row's own is added w times that of the similar rows, where w = min(1, most pooled tries / their tries).
The pooling, the exploration and the probabilities are this project's own heuristics.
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
    BY_HIT,
    BY_SPLIT,
    DEALT,
    DEALT_AFTER_SPLIT,
    DRAWN,
    DRAWN_AFTER_SPLIT,
    OFFERED,
    REWARD,
    REWARD_SQUARED,
    TRIED,
)

Floats = NDArray[np.float64]

_IS_SPLIT = np.arange(len(PLAYS)) == SPLIT
_AFTER_HIT = [DEALT, DRAWN, DRAWN, DRAWN_AFTER_SPLIT, DRAWN_AFTER_SPLIT]
_VALUE_SWEEPS, _VARIANCE_SWEEPS = 14, 3
# By play, the rows that differ only in the cards that they take from the shoe. Standing below 17 is all one.
_SIMILAR = np.array([np.equal.outer(UNSPLIT_ROW, UNSPLIT_ROW)] * len(PLAYS), float)
_SIMILAR[STAND] = np.equal.outer(*[[max(total, 16) for total, _ in TOTALS]] * 2)
# Such rows may pool this many tries times the square of the decks. Beyond that, a row's own say more.
_POOLED_TRIES = 2000
_FEWEST_TRIES = 0.25
"""What an untried play counts as, so that its error is wide but finite."""
_LOGISTIC_SCALE = 1.7
"""The normal distribution's odds at z are about exp(1.7 z) (Haley, 1952)."""


class Values:
    """`mean` is Q and `error` its standard error, by stage, row, column and play. `best` is V."""

    def __init__(
        self, action_sums: NDArray[np.int64], transitions: NDArray[np.int64], counts: Records, rules: Rules
    ) -> None:
        ticks = compiled(rules).ticks
        self.counts = counts
        self.legal = action_sums[..., OFFERED] > 0
        self.legal[DEALT:, ..., STAND] = True
        self.visits = action_sums[..., OFFERED].max(3)
        self._most_pooled = 1e18 if rules.decks == "infinite" else _POOLED_TRIES * rules.decks**2
        self._transitions = transitions.astype(float)
        own = action_sums[..., TRIED].astype(float)
        others = _of_similar_rows(own)
        self._pooling_weight = np.minimum(1, self._most_pooled / np.maximum(others, 1))
        self.tries = own + self._pooling_weight * others

        rewards, squared = action_sums[..., REWARD] / ticks, action_sums[..., REWARD_SQUARED] / ticks**2
        self.mean, variance = self._estimate(rewards, squared, np.zeros(self.visits.shape))
        doubling = self._doubling(rewards, squared, variance)
        self.best = np.zeros(self.visits.shape)
        for _ in range(_VALUE_SWEEPS):
            self.mean = self._pooled_mean(rewards + self._sum_over_next(self.best))
            self.mean[..., DOUBLE] = doubling[0]
            known = np.where(self.legal & (self.tries > 0), self.mean, -np.inf)
            self.best = np.nan_to_num(known.max(3), neginf=0).clip(-2, 4)
        self._greedy = known.argmax(3)[..., None]

        variance = own_variance = self._estimate(rewards, squared, self.best)[1]
        own_variance[..., DOUBLE] = doubling[1]
        for _ in range(_VARIANCE_SWEEPS):
            variance = own_variance + self._variance_from_next(np.take_along_axis(variance, self._greedy, 3)[..., 0])
        self.error = np.sqrt(variance)

    def _estimate(self, rewards: Floats, squared: Floats, next_values: Floats) -> tuple[Floats, Floats]:
        """Q and its variance, (E[x²] - Q²) / N, where x is a try's reward or the value of the square it led to."""
        mean = self._pooled_mean(rewards + self._sum_over_next(next_values))
        # A split's two hands are taken to be worth the same: (v + v)² = 2 (v² + v²).
        spread = self._pooled_mean(squared + self._sum_over_next(next_values**2) * (1 + _IS_SPLIT)) - mean**2
        # One imagined try with a spread of one bet keeps a short run of equal results from looking certain.
        return mean, (np.maximum(spread, 0) + 1 / (1 + self.tries)) / np.maximum(self.tries, _FEWEST_TRIES)

    def _doubling(self, rewards: Floats, squared: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """A double is a draw and then a stand, at twice the stake. Its own results take over as they mount up.

        Q = w Q(double) + (1 - w) 2 Q(hit, then stand), with w = N(double) / (N(double) + most pooled tries).
        """
        drawn, drawn_variance = self._estimate(rewards, squared, self.mean[..., STAND])
        drawn_variance += self._variance_from_next(variance[..., STAND])
        own = self.tries[..., DOUBLE] / (self.tries[..., DOUBLE] + self._most_pooled)
        return (
            own * self.mean[..., DOUBLE] + (1 - own) * 2 * drawn[..., HIT],
            own**2 * variance[..., DOUBLE] + (1 - own**2) * 4 * drawn_variance[..., HIT],
        )

    def _variance_from_next(self, variance: Floats) -> Floats:
        """What uncertainty about the next squares adds. They share tries, so errors add: (sum of p(s') se(s'))²."""
        return self._pooled_mean(self._sum_over_next(np.sqrt(variance))) ** 2

    def exploration(self) -> Floats:
        """Each play's weight, 1 / (1 + (z / 2)⁴), where it is z standard errors behind the best."""
        best_error = np.take_along_axis(self.error, self._greedy, 3)
        behind = np.where(self.tries > 0, self.best[..., None] - self.mean, 0) / np.hypot(self.error, best_error)
        return np.asarray(1 / (1 + (behind / 2) ** 4))

    @cached_property
    def by_code(self) -> tuple[Floats, Floats]:
        """By row, column and code: how far it is behind the best code in all, and that gap in standard errors.

        A code's gap is the sum over stages of visits times (V - Q) of the play that the code makes at that stage.
        """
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
        odds = np.exp(-_LOGISTIC_SCALE * np.nan_to_num(self.by_code[1], nan=np.inf, posinf=np.inf).clip(0, 50))
        odds = np.where(odds > 1e-4, odds, 0) + np.eye(len(CODES))[self.codes()]
        return np.asarray(odds / odds.sum(2, keepdims=True))

    def insurance(self) -> tuple[Floats, Floats]:
        """By row, the gain from insuring and its standard error.

        With a chance p of a dealer natural, the gain is p - (1 - p) / 2. Its deviation is at most 1.5 / 2.
        """
        insured = self.counts["insured"][0]
        own = np.stack([insured[:, BOTH_NATURALS:].sum(1), insured.sum(1)])
        others = own.sum(1, keepdims=True) - own
        naturals, tries = own + others * np.minimum(1, self._most_pooled / np.maximum(others[1], 1))
        return 1.5 * naturals / np.maximum(tries, 1) - 0.5, 0.75 / np.sqrt(np.maximum(tries, _FEWEST_TRIES))

    def _plays_of_codes(self) -> Floats:
        """By stage, row, column, code and play."""
        plays = np.eye(len(PLAYS))[CHOICE[self.legal @ (1 << np.arange(len(PLAYS)))]]
        surrenders = np.isin(range(len(CODES)), (RS, RH, RP))
        plays[BEFORE_PEEK] = np.eye(len(PLAYS))[np.where(surrenders, SURRENDER, HIT)]
        plays[DEALT, (self.visits[BEFORE_PEEK] > 0)[..., None] & surrenders] = 0
        return plays

    def _sum_over_next(self, next_values: Floats) -> Floats:
        """By play, the sum over its tries of some figure of the square that came next."""
        sums = np.zeros(self.tries.shape)
        sums[..., HIT] = np.einsum("srcn,snc->src", self._transitions[:, :, :, BY_HIT], next_values[_AFTER_HIT])
        sums[:, FIRST_PAIR:, :, SPLIT] = np.einsum(
            "srcn,nc->src", self._transitions[:, FIRST_PAIR:, :, BY_SPLIT], next_values[DEALT_AFTER_SPLIT]
        )
        return sums

    def _pooled_mean(self, sums: Floats) -> Floats:
        return np.asarray((sums + self._pooling_weight * _of_similar_rows(sums)) / np.maximum(self.tries, 1e-9))


def _of_similar_rows(figure: Floats) -> Floats:
    """For each stage and row after the peek, the sum over the others that are like it."""
    pooled = np.einsum("prn,ncp->rcp", _SIMILAR, figure[DEALT:].sum(0))
    others = pooled - figure
    others[BEFORE_PEEK] = 0
    return np.asarray(others)
