"""The exact value of charts in one game, and the best of them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from upcard.exact.hands import BUST
from upcard.exact.passes import backward, forward, sum_by_kind
from upcard.exact.tree import CHANCE, DECIDES, SUNK, Floats, Tree, chart_column, chart_columns, full_shoe
from upcard.rules import Rules
from upcard.strategy.canonical import canonical_table
from upcard.strategy.chart import Chart, check_fits
from upcard.strategy.codes import (
    CHOICE,
    CODES,
    DH,
    MAY_SPLIT,
    MAY_STAND,
    MAY_SURRENDER,
    PLAYS,
    RH,
    RP,
    RS,
    SPLIT,
    STAND,
    SURRENDER,
    H,
    P,
    S,
)
from upcard.strategy.squares import FIRST_PAIR, ROWS, TOTALS, UNSPLIT_ROW

_NEGLIGIBLE = 1e-14


@dataclass(frozen=True)
class Flow:
    """What a chart does in a game, by column and node."""

    reach: Floats
    plays: Floats
    worth: Floats
    figures: Floats


def plays_in(legal: NDArray[np.int64]) -> NDArray[np.bool]:
    return np.asarray(legal[..., None] >> np.arange(len(PLAYS)) & 1, bool)


class Calculator:
    """Nodes with the same row and legal plays are of one kind, and a chart plays them alike."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.rules = tree, tree.rules
        self.columns = [chart_column(starts[0]) for starts in tree.shown]
        split_of = np.full(len(tree.nodes.hand), BUST, np.int8)
        split_of[tree.pairs[list(tree.split_ranks)]] = tree.split_ranks
        self.graph = tree.nodes.after.astype(np.int32), split_of, tree.split_starts
        resplits = (tree.nodes.row >= FIRST_PAIR) & (np.arange(len(tree.nodes.row)) >= len(tree.hands.size))
        kinds, self.kinds = np.unique(tree.nodes.row * 64 + resplits * 32 + tree.nodes.legal, return_inverse=True)
        self.rows, self.resplits = kinds // 64, kinds & 32 > 0
        self.legal = kinds % 32 & ~(MAY_SURRENDER * ~tree.may_surrender[:, None])
        self.chosen = np.eye(len(PLAYS))[CHOICE[self.legal]]
        """By column, kind, code and play: 1 where the code takes that play."""

    def ev(self, chart: Chart) -> float:
        return float(self.column_evs(chart).sum())

    def column_evs(self, chart: Chart) -> Floats:
        """Each dealer column's share of the EV."""
        policy = self.policy(chart)
        values = self.forward(self._figures(chart), policy)[1]
        if chart.insure.any():
            values[-1] += chart.insure @ self.insurance(chart)[0]
        return values

    def insurance(self, chart: Chart) -> tuple[Floats, Floats]:
        """By row: what insuring adds to the EV, and how often it is offered."""
        tree, dealt = self.tree, self.tree.dealt
        surrenders = self.rules.surrenders_early * self.policy(chart)[-1, self.kinds[dealt], SURRENDER]
        offers = self.rules.offers_insurance * tree.orders * (1 - surrenders)
        chance = tree.nodes.figures[-1, dealt, CHANCE]
        gain, frequency = (
            np.bincount(tree.nodes.row[dealt], offers * figure, ROWS)
            for figure in (1.5 * tree.natural[-1] - chance / 2, chance)
        )
        return gain.astype(float), frequency.astype(float)

    def policy(self, chart: Chart) -> Floats:
        check_fits(chart, self.rules)
        policy = (chart.probabilities.swapaxes(0, 1)[self.columns][:, self.rows, None] @ self.chosen)[:, :, 0]
        # Where the chart doesn't split, the split that it passes up is valued with resplits.
        policy[self.resplits & (policy[..., SPLIT] == 0)] = np.eye(len(PLAYS))[SPLIT]
        return np.ascontiguousarray(policy)

    def flow(self, chart: Chart) -> Flow:
        figures, policy = self._figures(chart), self.policy(chart)
        return Flow(self.forward(figures, policy)[0], *self.backward(figures, self.kinds, policy), figures)

    def backward(
        self, figures: Floats, kinds: NDArray[np.int64], policy: Floats, choosing: bool = False
    ) -> tuple[Floats, Floats]:
        plays, worth = np.empty((*figures.shape[:2], len(PLAYS))), np.empty(figures.shape[:2])
        backward(self.graph, figures, kinds, policy, choosing, plays, worth)
        return plays, worth

    def by_kind(self, weights: Floats, values: Floats) -> Floats:
        """Weighted sums of some values over the nodes of each kind. Resplits are part of the first split's value."""
        sums = np.zeros((len(values), len(self.rows), values.shape[2]))
        sum_by_kind(self.kinds, weights, values, sums)
        sums[:, self.resplits] = 0
        return sums

    def by_row(self, by_kind: Floats) -> Floats:
        """From (column, kind, ...) to (row, column, ...)."""
        sums = np.zeros((ROWS, len(by_kind), *by_kind.shape[2:]))
        np.add.at(sums, self.rows, by_kind.swapaxes(0, 1))
        return sums

    def frequencies(self, flow: Flow) -> Floats:
        """By row and column, the decisions made there in a round."""
        sums = np.zeros((len(flow.reach), len(self.rows), SUNK + 1))
        sum_by_kind(self.kinds, flow.reach, flow.figures, sums)
        return self.by_row(sums[..., DECIDES] * (self.legal != MAY_STAND))

    @cached_property
    def basic(self) -> Chart:
        """By policy iteration, until no change of one cell gains anything."""
        # Every hand counts in the first guess, so that cells which the best chart never reaches hold good advice.
        plays = self.best_plays_without_splitting()
        first_values = self._code_values(np.ones(plays.shape[:2]), plays)
        codes = first_values.argmax(2)
        seen: set[bytes] = set()
        while True:
            flow = self.flow(Chart.from_codes(codes))
            values = self._code_values(flow.reach, flow.plays)
            gains = values - np.take_along_axis(values, codes[..., None], 2)
            improves = gains.max(2) > _NEGLIGIBLE
            if not improves.any():
                splitting_is_better = values[..., P] > values[..., [S, H]].max(2)
                return self._tidied(codes, first_values[..., H] > first_values[..., S], splitting_is_better)
            if codes.tobytes() in seen:  # changes made together can undo each other; one for each column can't
                improves &= np.arange(ROWS)[:, None] == gains.max(2).argmax(0)
            seen.add(codes.tobytes())
            codes = np.where(improves, gains.argmax(2), codes)

    @cached_property
    def basic_ev(self) -> float:
        return self.ev(self.basic)

    @cached_property
    def basic_flow(self) -> Flow:
        return self.flow(self.basic)

    def _code_values(self, weights: Floats, plays: Floats) -> Floats:
        """By row, column and code. With a chart's reach as weights, differences are exactly what a change gains."""
        values = self.by_row((self.chosen @ self.by_kind(weights, plays)[..., None])[..., 0])
        values[:FIRST_PAIR, :, [P, RP]] = -np.inf
        return values

    def best_plays_without_splitting(self) -> Floats:
        allowed = plays_in(self.legal & ~MAY_SPLIT).astype(float)
        plays, _ = self.backward(self.tree.nodes.figures, self.kinds, allowed, choosing=True)
        plays[..., SPLIT] = plays[..., STAND]
        return plays

    def _tidied(
        self, codes: NDArray[np.int64], hitting_is_better: NDArray[np.bool], splitting_is_better: NDArray[np.bool]
    ) -> Chart:
        """Among codes that play alike, the one that a reader expects."""
        table = canonical_table(self.rules)
        alike = table == np.take_along_axis(table, codes[..., None], 2)
        liking = np.where(
            np.isin(range(len(CODES)), (S, H, P)),
            3,
            1 + np.isin(range(len(CODES)), (DH, RH)) * (2 * hitting_is_better[..., None] - 1),
        )
        tidy = np.where(alike, liking, -1).argmax(2)
        tidy[np.isin(tidy, (RS, RH)) & splitting_is_better] = RP
        for row, (total, _) in enumerate(TOTALS):
            if table[row, 0, 0] < 0:
                tidy[row] = S if total == 21 else tidy[UNSPLIT_ROW[row]] if row >= FIRST_PAIR else H
        chart = Chart.from_codes(tidy)
        return Chart.from_codes(tidy, self.insurance(chart)[0] > _NEGLIGIBLE)

    def _figures(self, chart: Chart) -> Floats:
        splitting = chart.probabilities[FIRST_PAIR:, self.columns][..., [P, RP]].sum(2)
        return self.tree.figures_with(np.where(splitting > 0, splitting, 1.0))

    def forward(self, figures: Floats, policy: Floats) -> tuple[Floats, Floats]:
        reach, values = np.zeros(figures.shape[:2]), np.zeros(len(figures))
        reach[:, self.tree.dealt] = self.tree.orders
        forward(self.graph, figures, self.kinds, policy, reach, values)
        return reach, values


@lru_cache(maxsize=2)
def calculator(rules: Rules) -> Calculator:
    return Calculator(Tree(rules, full_shoe(rules), chart_columns(rules)))
