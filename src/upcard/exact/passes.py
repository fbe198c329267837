"""The passes over a graph: to fill in payoffs, forward to count the ways to each node, backward to value plays.

A policy gives the probability of each play by column and kind of node. Each column is a game of its own.
"""

from typing import Any

import numpy as np

from upcard.compiling.jit import inlined, kernel
from upcard.exact.hands import BUST, RANKS
from upcard.games.actions import DOUBLE, HIT, PLAYS, SPLIT, STAND, SURRENDER

_PLAYS = len(PLAYS)
# After each play's own payoff, which leaves out the nodes that it leads to, come: the chance of being there; that
# chance less the dealer naturals that no play can alter; and the part of the payoffs that comes from those naturals.
CHANCE, DECIDES, SUNK, PAYOFFS = range(_PLAYS, _PLAYS + 4)


@kernel
def fill_payoffs(edges: Any, layers: Any, pays: Any, bust_pays: Any, sunk: bool, payoffs: Any) -> None:
    """If a dealer natural is `sunk`, its share is left out."""
    (firsts, targets), (contexts, removals, weights, outcomes) = edges, layers
    natural = outcomes.shape[2] - 1
    for node in range(len(contexts) - 1, -1, -1):
        for column in range(len(payoffs)):
            own = payoffs[column, node]
            for taken in range(removals.shape[1]):
                if removals[node, taken] != BUST:
                    chances, weight = outcomes[removals[node, taken], column], weights[contexts[node], taken, column]
                    stand = surrender = decides = 0.0
                    for ending in range(natural + 1 - sunk):
                        stand += chances[ending] * pays[node, 0, ending]
                        surrender += chances[ending] * pays[node, 1, ending]
                        decides += chances[ending]
                    own[STAND] += weight * stand
                    own[SURRENDER] += weight * surrender
                    own[DECIDES] += weight * decides
                    own[CHANCE] += weight * (decides + sunk * chances[natural])
            for play in range(HIT, DOUBLE + 1):
                busts = own[DECIDES]  # whatever chance the draws that survive don't account for
                for edge in _edges_of(firsts, node, play):
                    busts -= payoffs[column, targets[edge], DECIDES]
                own[play] = busts * bust_pays[node, play - HIT]


@kernel
def forward(edges: Any, dealt: Any, payoffs: Any, kinds: Any, policy: Any, reach: Any, values: Any) -> None:
    """From the orders in which each node is `dealt`. `reach` may have one row for all columns, which stays in cache."""
    firsts, targets = edges
    for column in range(len(values)):
        value, ways = 0.0, reach[column % len(reach)]
        for node in range(len(dealt)):
            ways[node] = dealt[node]
        ways[len(dealt) :] = 0
        for node in range(len(kinds)):
            if ways[node] == 0:
                continue
            chances, own = policy[column, kinds[node]], payoffs[column, node]
            for play in range(_PLAYS):
                value += ways[node] * chances[play] * own[play]
            for play in range(HIT, SPLIT + 1):
                if chances[play]:
                    flow = ways[node] * chances[play]
                    for edge in _edges_of(firsts, node, play):
                        ways[targets[edge]] += flow
        values[column] = value


@kernel
def backward(edges: Any, payoffs: Any, kinds: Any, policy: Any, choosing: bool, plays: Any, worth: Any) -> None:
    """`plays` gets each play's value with the policy followed afterwards, and `worth` the policy's own.

    If `choosing`, the policy only says which plays are allowed, and the best of them is followed.
    """
    firsts, targets = edges
    for column in range(len(plays)):
        for node in range(len(kinds) - 1, -1, -1):
            value = payoffs[column, node, STAND] * choosing
            for play in range(_PLAYS):
                own, chance = payoffs[column, node, play], policy[column, kinds[node], play]
                for edge in _edges_of(firsts, node, play):
                    own += worth[column, targets[edge]]
                plays[column, node, play] = own
                if not choosing:
                    value += chance * own
                elif chance:
                    value = max(value, own)
            worth[column, node] = value


@kernel
def play_out(
    edges: Any,
    states: Any,
    layers: Any,
    spans: Any,
    columns: Any,
    weights: Any,
    policy: Any,
    dealt: Any,
    ways: Any,
    values: Any,
) -> None:
    """`forward` over one context at a time, for each of several runs, with its own policy and weights of the layers.

    The first run is unsplit, and starts from the orders `dealt`. Any other starts once from each second card.
    """
    (firsts, targets), (asked, chances) = edges, policy
    for run in range(len(spans)):
        first, end = np.uint64(spans[run, 0]), np.uint64(spans[run, 1])
        for place in range(len(columns)):
            weight, situations, payoffs = weights[run, place], asked[run, place], layers[columns[place]]
            matters = False
            for taken in range(len(weight)):
                matters |= weight[taken] != 0
            if not matters:
                continue
            ways[first:end] = 0
            for start in range(RANKS if run else dealt.shape[1]):
                ways[spans[run, 0] + start] = 1.0 if run else dealt[place, start]
            value = 0.0
            for node in range(first, end):
                for play in range(_PLAYS if ways[node] else 0):
                    flow = ways[node] * chances[situations[states[node]], play]
                    if flow:
                        for taken in range(len(weight)):
                            value += flow * weight[taken] * payoffs[node, taken, play]
                        for edge in _edges_of(firsts, node, play):
                            ways[targets[edge]] += flow
            values[place] += value


@kernel
def sum_by_kind(kinds: Any, weights: Any, values: Any, sums: Any) -> None:
    for column in range(len(sums)):
        for node in range(len(kinds)):
            if weights[column, node]:
                for figure in range(sums.shape[2]):
                    sums[column, kinds[node], figure] += weights[column, node] * values[column, node, figure]


@inlined
def _edges_of(firsts: Any, node: int, play: int) -> range:
    at = np.uint64(node * _PLAYS + play)  # an unsigned index needs no check for counting from the end
    return range(np.uint64(firsts[at]), np.uint64(firsts[at + np.uint64(1)]))
