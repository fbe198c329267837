"""A chart's canonical form for a game: unreachable cells left out, and codes that play alike made equal."""

from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from upcard.cards import ACE, VALUES, total_of
from upcard.rules import Rules
from upcard.strategy.chart import Chart
from upcard.strategy.codes import CHOICE, CODES, MAY_DOUBLE, MAY_HIT, MAY_SPLIT, MAY_STAND, MAY_SURRENDER
from upcard.strategy.squares import PAIR_ROW, ROWS, column_names, shows_ace, total_row

UNREACHABLE = -1


def legal_plays(rules: Rules, values: list[int], after_split: bool, may_split: bool) -> int:
    two_cards = len(values) == 2
    may_double = (
        (two_cards or rules.double_after_hit)
        and (rules.double_after_split or not after_split)
        and rules.doubles_on(*total_of(values))
    )
    may_surrender = two_cards and not after_split and rules.surrender != "none"
    return MAY_STAND | MAY_HIT | MAY_SPLIT * may_split | MAY_DOUBLE * may_double | MAY_SURRENDER * may_surrender


@lru_cache(maxsize=32)
def occasions(rules: Rules) -> tuple[frozenset[int], ...]:
    """For each row, the sets of legal actions with which some way of playing can meet it."""
    found: list[set[int]] = [set() for _ in range(ROWS)]

    def meet(values: list[int], *, after_split: bool, may_split: bool = False) -> None:
        total, soft = total_of(values)
        if total < 21:
            row = PAIR_ROW + values[0] if may_split else total_row(total, soft)
            found[row].add(legal_plays(rules, values, after_split, may_split))

    splits = rules.max_hands > 1
    for low, high in combinations_with_replacement(VALUES, 2):
        meet([low, high], after_split=False, may_split=splits and low == high)
        from_split = splits and (low != ACE or rules.hit_split_aces)
        if from_split:
            meet([low, high], after_split=True)
        for third in VALUES:
            for after_split in {False, from_split}:
                meet([low, high, third], after_split=after_split)
    return tuple(map(frozenset, found))


@lru_cache(maxsize=32)
def canonical_table(rules: Rules) -> NDArray[np.int8]:
    """By row, column and code: the first code that plays the same there, or UNREACHABLE."""
    columns = len(column_names(rules.exposed))
    table = np.full((ROWS, columns, len(CODES)), UNREACHABLE, np.int8)
    for column in range(columns):
        barred = MAY_SURRENDER * (rules.surrender == "early-ten" and shows_ace(column, rules.exposed))
        for row, legal_sets in enumerate(occasions(rules)):
            if legal_sets:
                plays = CHOICE[[legal & ~barred for legal in legal_sets]].T.tolist()
                table[row, column] = [plays.index(play) for play in plays]
    return table


def reachable(rules: Rules) -> NDArray[np.bool]:
    """By row and column, whether a decision can arise there."""
    return np.asarray(canonical_table(rules)[:, :, 0] != UNREACHABLE)


@lru_cache(maxsize=32)
def insurable(rules: Rules) -> NDArray[np.bool]:
    """By row, whether insurance can be offered to such a hand."""
    rows = np.zeros(ROWS, bool)
    for low, high in combinations_with_replacement(VALUES, 2):
        pair = low == high and rules.max_hands > 1
        rows[PAIR_ROW + low if pair else total_row(*total_of([low, high]))] = rules.offers_insurance
    return rows


def canonical_probabilities(chart: Chart, rules: Rules) -> NDArray[np.float64]:
    """The chart's probabilities gathered on canonical codes; all zero in unreachable cells."""
    same = canonical_table(rules)[..., None] == np.arange(len(CODES))
    return np.asarray(np.einsum("rck,rckj->rcj", chart.probabilities, same))


def differing(first: Chart, second: Chart, rules: Rules) -> NDArray[np.bool]:
    """By row and column, whether two charts play differently in this game."""
    gap = canonical_probabilities(first, rules) - canonical_probabilities(second, rules)
    return np.asarray(abs(gap).max(2) > 1e-12)


def differing_insurance(first: Chart, second: Chart, rules: Rules) -> NDArray[np.bool]:
    return np.asarray(insurable(rules) & (first.insure != second.insure))
