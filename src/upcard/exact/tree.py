"""A game as a graph of decisions, with all that depends on the shoe worked out once.

A node is a hand in a context: unsplit, or split from one rank and either open or closed to a resplit. Its figures are
multiplied by the probability of its cards in one given order, so that scoring a strategy only has to count the orders
in which it reaches each node.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.cards import RANKS_PER_DECK
from upcard.exact.dealer import BUSTS, NATURAL, Shown, dealer_draws, dealer_outcomes
from upcard.exact.hands import ACE_RANK, BUST, RANKS, all_hands
from upcard.exact.passes import sum_over_draws
from upcard.exact.splits import split_weights
from upcard.rules import Rules
from upcard.strategy.codes import (
    DOUBLE,
    HIT,
    MAY_DOUBLE,
    MAY_HIT,
    MAY_SPLIT,
    MAY_STAND,
    MAY_SURRENDER,
    PLAYS,
    STAND,
    SURRENDER,
)
from upcard.strategy.squares import FIRST_PAIR, HARD_ROW, MAX_COLUMNS, SOFT_ROW, column_of

Floats = NDArray[np.float64]

# After the payoff of each play come: the chance of being there; that chance less the dealer naturals
# that no play can alter; and the part of the payoffs that comes from those naturals.
CHANCE, DECIDES, SUNK = len(PLAYS), len(PLAYS) + 1, len(PLAYS) + 2
SPLIT_PAYOFF = PLAYS.index("split")


def full_shoe(rules: Rules) -> NDArray[np.int64]:
    return np.asarray(np.array(RANKS_PER_DECK) * (100 if rules.decks == "infinite" else rules.decks))


def chart_columns(rules: Rules) -> Shown:
    if not rules.exposed:
        return tuple(((rank,),) for rank in range(RANKS))
    columns: list[list[tuple[int, ...]]] = [[] for _ in range(MAX_COLUMNS)]
    for ranks in product(range(RANKS), repeat=2):
        columns[chart_column(ranks)].append(ranks)
    return tuple(map(tuple, columns))


def composition_columns(rules: Rules) -> Shown:
    """With both cards showing, perfect play tells 10,2 from 8,4."""
    if not rules.exposed:
        return chart_columns(rules)
    return tuple(tuple({ranks, ranks[::-1]}) for ranks in combinations_with_replacement(range(RANKS), 2))


def chart_column(ranks: Iterable[int]) -> int:
    # A natural has no column. It leaves no decision, so any column can carry it.
    return min(column_of([rank + 2 for rank in ranks]), MAX_COLUMNS - 1)


@dataclass
class Nodes:
    hand: NDArray[np.int64]
    row: NDArray[np.int64]
    legal: NDArray[np.int64]
    after: NDArray[np.int64]  # by node and rank drawn, or BUST
    figures: Floats  # by column, node, and play or other figure


class Tree:
    def __init__(
        self, rules: Rules, shoe: NDArray[np.int64], shown: Shown, split_ranks: Iterable[int] = range(RANKS)
    ) -> None:
        self.rules, self.shoe, self.shown = rules, shoe, shown
        self.depletes = rules.decks != "infinite"
        self.draws = dealer_draws(shown, rules.soft_17 == "hit")
        self.hands = hands = all_hands()
        self.dealt = np.flatnonzero(hands.size == 2)
        self.orders = np.where(hands.counts[self.dealt].max(1) == 2, 1.0, 2.0)
        self.pairs = np.array([hands.find(2 * one) for one in np.eye(RANKS, dtype=np.int64)])
        self.split_ranks = tuple(split_ranks) if rules.max_hands > 1 else ()
        barred = rules.surrender == "early-ten"
        self.may_surrender = np.array([not (barred and ACE_RANK in starts[0]) for starts in shown])
        self.natural = np.zeros((len(shown), len(self.dealt)))
        """By column and hand dealt, the chance of those cards in one order and a dealer natural."""

        contexts = [self._unsplit()]
        # By rank, where a split pair's hands begin; and the layers that each context is a weighted sum of.
        self.split_starts = np.full((RANKS, 2 * RANKS), BUST)
        self.layers: list[tuple[int, bool, slice, dict[int, Floats]]] = []
        for rank in self.split_ranks:
            self._add_split(rank, contexts)
        self.nodes = Nodes(
            *(
                np.concatenate([getattr(context, field.name) for context in contexts], int(field.name == "figures"))
                for field in fields(Nodes)
            )
        )

    def figures_with(self, resplit_chances: Floats) -> Floats:
        """The figures for a strategy that resplits with some probability, by rank and column."""
        if (resplit_chances == 1).all():
            return self.nodes.figures
        figures = self.nodes.figures.copy()
        for rank, may_resplit, span, layers in self.layers:
            figures[:, span] = self._mixed(rank, may_resplit, layers, resplit_chances[rank])
        return figures

    def _most_hands(self, rank: int) -> int:
        return 2 if rank == ACE_RANK and not self.rules.resplit_aces else self.rules.max_hands

    def _mixed(self, rank: int, may_resplit: bool, layers: dict[int, Floats], resplit_chance: Floats) -> Any:
        weights = split_weights(self._most_hands(rank), may_resplit, resplit_chance)
        return sum(weight[:, None, None] * layers[taken] for taken, weight in weights.items())

    def _unsplit(self) -> Nodes:
        rules, hands = self.rules, self.hands
        members = np.arange(len(hands.size))
        figures, natural = self._figures(members, hands.counts, hands.after, natural_takes=1)
        self.natural = natural[:, self.dealt]
        chance = figures[..., CHANCE]
        blackjack = (hands.size == 2) & (hands.total == 21)
        pays = float(rules.blackjack_pays)
        tied = {"push": 0, "player": pays, "dealer": -1}[rules.tied_blackjack]
        figures[:, blackjack, STAND] = (pays * (chance - natural) + tied * natural)[:, blackjack]
        figures[..., SPLIT_PAYOFF] = 0 if rules.natural_takes_all else -natural
        figures[..., SURRENDER] = -chance / 2 - (0 if rules.surrenders_early else natural / 2)
        if not rules.natural_takes_all:
            figures[..., SUNK] = np.where(blackjack, tied, -1) * natural
            figures[..., DECIDES] -= natural
        nodes = self._nodes(members, hands.after, figures, may_double=True)
        nodes.legal[(hands.size == 2) & ~blackjack] |= MAY_SURRENDER * (rules.surrender != "none")
        for rank in self.split_ranks:
            nodes.legal[self.pairs[rank]] |= MAY_SPLIT
            nodes.row[self.pairs[rank]] = FIRST_PAIR + rank
        return nodes

    def _add_split(self, rank: int, contexts: list[Nodes]) -> None:
        rules, hands = self.rules, self.hands
        one_card_only = rank == ACE_RANK and not rules.hit_split_aces
        members = np.flatnonzero((hands.counts[:, rank] > 0) & ((hands.size == 2) | (not one_card_only)))
        position = np.full(len(hands.size) + 1, BUST)
        position[members] = range(len(members))
        after = position[hands.after[members]]
        everywhere = np.ones(len(self.shown))
        kinds = [kind for kind in (False, True) if split_weights(self._most_hands(rank), kind, everywhere)]
        layers = {}
        for taken in {taken for kind in kinds for taken in split_weights(self._most_hands(rank), kind, everywhere)}:
            removed = hands.counts[members] + (1 + taken) * (np.arange(RANKS) == rank)
            layers[taken] = self._split_figures(members, removed, after)
        for may_resplit in kinds:
            first = sum(len(context.hand) for context in contexts)
            figures = self._mixed(rank, may_resplit, layers, everywhere)
            nodes = self._nodes(
                members, np.where(after == BUST, BUST, after + first), figures, rules.double_after_split
            )
            if one_card_only:
                nodes.legal[:] = MAY_STAND
            if may_resplit:
                nodes.legal[position[self.pairs[rank]]] |= MAY_SPLIT
                nodes.row[position[self.pairs[rank]]] = FIRST_PAIR + rank
            self.split_starts[rank, may_resplit * RANKS :][:RANKS] = first + np.arange(RANKS)
            self.layers.append((rank, may_resplit, slice(first, first + len(members)), layers))
            contexts.append(nodes)

    def _split_figures(
        self, members: NDArray[np.int64], removed: NDArray[np.int64], after: NDArray[np.int64]
    ) -> Floats:
        # Where a natural takes only the first bet, that loss is booked once, on the split itself.
        figures, natural = self._figures(members, removed, after, natural_takes=int(self.rules.natural_takes_all))
        if not self.rules.natural_takes_all:
            figures[..., DECIDES] -= natural
        return figures

    def _nodes(self, members: NDArray[np.int64], after: NDArray[np.int64], figures: Floats, may_double: bool) -> Nodes:
        total, soft = self.hands.total[members], self.hands.soft[members]
        doubles = np.array([[self.rules.doubles_on(total, soft) for soft in (False, True)] for total in range(22)])
        doubling = (
            may_double
            & doubles[total, soft.astype(int)]
            & ((self.hands.size[members] == 2) | self.rules.double_after_hit)
        )
        legal = np.where(total == 21, MAY_STAND, MAY_STAND | MAY_HIT | MAY_DOUBLE * doubling)
        return Nodes(members, total + np.where(soft, SOFT_ROW, HARD_ROW), legal, after, figures)

    def _figures(
        self,
        members: NDArray[np.int64],
        removed: NDArray[np.int64],
        after: NDArray[np.int64],
        natural_takes: int,
    ) -> tuple[Floats, Floats]:
        """For standing, for busting on the next card, and for doubling; and the chance of a dealer natural."""
        order_chance = self._order_chance(removed)
        possible = np.flatnonzero(order_chance)
        shoes = self.shoe - self.depletes * removed[possible]
        outcomes = dealer_outcomes(self.draws, shoes, self.depletes)
        results = np.sign(
            self.hands.total[members[possible]] - np.arange(17, 22)[:, None] - 0.5 * (self.rules.ties == "dealer")
        )
        stand, chance, natural = standing = np.zeros((3, len(self.shown), len(members)))
        wins = np.einsum("cos,os->cs", outcomes[:, :BUSTS], results) + outcomes[:, BUSTS]
        standing[..., possible] = np.array([wins, outcomes.sum(1), outcomes[:, NATURAL]]) * order_chance[possible]
        stand_next, chance_next, natural_next = drawing = np.zeros_like(standing)
        sum_over_draws(after, standing.reshape(-1, len(members)), drawing.reshape(-1, len(members)))

        # With the natural's share set aside, a bust loses whatever chance the surviving draws don't account for.
        bust = (chance - natural) - (chance_next - natural_next)
        lost = natural_takes * natural
        figures = np.zeros((len(self.shown), len(members), SUNK + 1))
        figures[..., STAND] = stand - lost
        figures[..., HIT] = natural_takes * natural_next - lost - bust
        figures[..., DOUBLE] = 2 * (stand_next - bust) - (1 + self.rules.natural_takes_all) * lost
        figures[..., CHANCE] = figures[..., DECIDES] = chance
        return figures, natural

    def _order_chance(self, removed: NDArray[np.int64]) -> Floats:
        """The probability of drawing each set of cards in one given order."""
        steps = self.depletes * np.arange(removed.sum(1).max())
        size = self.shoe.sum()
        by_rank = np.maximum(self.shoe[:, None] - steps, 0).cumprod(1, dtype=float)
        by_rank = np.hstack([np.ones((RANKS, 1)), by_rank])
        in_all = np.concatenate([[1], np.maximum(size - steps, 1).cumprod(dtype=float)])
        return np.asarray(by_rank[range(RANKS), removed].prod(1) / in_all[removed.sum(1)])
