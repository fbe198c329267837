"""The two passes over a tree: forward to count the ways to each node, and backward to value each play.

A policy gives the probability of each play by column and kind of node. Each column is a game of its own.
"""

from typing import Any

from upcard.exact.hands import BUST, RANKS
from upcard.jit import kernel
from upcard.strategy.codes import HIT, PLAYS, SPLIT

_PLAYS = len(PLAYS)


@kernel
def forward(graph: Any, figures: Any, kinds: Any, policy: Any, reach: Any, values: Any) -> None:
    """`reach` comes in holding the hands dealt; `values` gets each column's share of the EV."""
    after, split_of, split_starts = graph
    for column in range(len(values)):
        value, ways = 0.0, reach[column]
        for node in range(len(kinds)):
            if ways[node] == 0:
                continue
            chances = policy[column, kinds[node]]
            for play in range(_PLAYS):
                value += ways[node] * chances[play] * figures[column, node, play]
            if chances[HIT]:
                for rank in range(RANKS):
                    if after[node, rank] != BUST:
                        ways[after[node, rank]] += ways[node] * chances[HIT]
            if chances[SPLIT] and split_of[node] != BUST:
                for start in split_starts[split_of[node]]:
                    if start != BUST:
                        ways[start] += ways[node] * chances[SPLIT]
        values[column] = value


@kernel
def backward(graph: Any, figures: Any, kinds: Any, policy: Any, choosing: bool, plays: Any, worth: Any) -> None:
    """`plays` gets each play's value with the policy followed afterwards, and `worth` the policy's own.

    If `choosing`, the policy only says which plays are allowed, and the best of them is followed.
    """
    after, split_of, split_starts = graph
    for column in range(len(plays)):
        values = worth[column]
        for node in range(plays.shape[1] - 1, -1, -1):
            own, chances = plays[column, node], policy[column, kinds[node]]
            for play in range(_PLAYS):
                own[play] = figures[column, node, play]
            for rank in range(RANKS):
                if after[node, rank] != BUST:
                    own[HIT] += values[after[node, rank]]
            if split_of[node] != BUST and not choosing:
                for start in split_starts[split_of[node]]:
                    if start != BUST:
                        own[SPLIT] += values[start]
            value = own[0] if choosing else 0.0
            for play in range(_PLAYS):
                if not choosing:
                    value += chances[play] * own[play]
                elif chances[play]:
                    value = max(value, own[play])
            values[node] = value


@kernel
def sum_by_kind(kinds: Any, weights: Any, values: Any, sums: Any) -> None:
    for column in range(len(sums)):
        for node in range(len(kinds)):
            if weights[column, node]:
                for figure in range(sums.shape[2]):
                    sums[column, kinds[node], figure] += weights[column, node] * values[column, node, figure]


@kernel
def sum_over_draws(after: Any, values: Any, sums: Any) -> None:
    """For each figure and node, the sum over the cards that don't bust it."""
    for node in range(len(after)):
        for rank in range(RANKS):
            if after[node, rank] != BUST:
                for figure in range(len(values)):
                    sums[figure, node] += values[figure, after[node, rank]]
