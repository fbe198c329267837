"""A game as a graph of hands by composition. None of it depends on the shoe.

A node is some cards, in one of the game's states, in a context: unsplit, or split from one rank and either open or
closed to a resplit. Nodes are ordered so that each comes before all that it leads to.
"""

from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.errors import InputError
from upcard.exact.bonuses import Looks
from upcard.exact.hands import BUST, RANKS, all_hands, keys_of
from upcard.exact.splits import split_weights
from upcard.games.actions import HIT, MAY_DOUBLE, MAY_HIT, MAY_SPLIT, PLAYS, SPLIT
from upcard.games.cards import VALUES
from upcard.games.tables import Game

Ints = NDArray[np.int64]


class Context(NamedTuple):
    rank: int
    """Of the pair that was split, or BUST if none was."""
    start: int
    """The state of the lone card."""
    may_resplit: bool
    weights: Counter[int]
    """By further cards of its rank that other hands have taken; see `splits.py`."""


class Root(NamedTuple):
    """A hand in mid-round, to take the place of every deal. It is in the first context, even if it was split."""

    hand: int
    state: int
    max_hands: int
    """That splitting can still make of it."""


class Graph:
    def __init__(self, game: Game, split_ranks: tuple[int, ...], root: Root | None = None) -> None:
        self.game, self.hands = game, all_hands()
        self._max_hands = root.max_hands if root else game.rules.max_hands
        self._next = game.hands["after"][..., VALUES[0] :].astype(np.int64)
        self._may = np.bitwise_or.reduce(game.hands["legal"], 1)
        self._span = len(self.hands.size), len(game.states)
        two_cards = np.array([[self.hands.find([first, second]) for second in range(RANKS)] for first in range(RANKS)])
        dealt = self._key(0, two_cards, self._next[self._next[0, 0], 0])
        if root:
            dealt[:] = np.ravel_multi_index((root.hand, root.state), self._span)
        self.contexts = [Context(BUST, 0, False, Counter([0]))]
        self.most_hands: dict[int, int] = {}
        self.context_of: dict[tuple[int, int, bool], int] = {}
        """By rank, first hand (0) or later one (1), and whether it may be resplit."""
        for rank in split_ranks:
            self._add_split(rank, dealt[rank, rank] % len(game.states))
        self.split_ranks = sorted(self.most_hands)
        starts = np.array([self._start(number, two_cards) for number in range(1, len(self.contexts))], np.int64)
        split_from = dealt.diagonal()[[context.rank for context in self.contexts[1:]]]

        keys = self._reached_from(np.unique(np.append(dealt, starts)))
        self.context, self.hand, self.state = np.unravel_index(keys, (len(self.contexts), *self._span))
        self.dealt, orders = np.unique(keys.searchsorted(dealt), return_counts=True)
        self.orders = orders.astype(float)
        self.pairs = keys.searchsorted(np.unique(split_from))
        """The nodes that may be split."""
        self.edges = self._edges(keys, split_from, starts)
        self.removed, self.removals = self._removals()
        self.pays = self._pays()
        """By node, standing or surrendering, and the dealer's ending; in bets."""
        self.bust_pays = self._bust_pays()[self.state]

    def _key(self, context: Ints | int, hand: Ints, state: Ints) -> Ints:
        return (context * self._span[0] + hand) * self._span[1] + state

    def _add_split(self, rank: int, pair: int) -> None:
        """Hands that start in the same state share a context, whichever of them comes first."""
        if not self._may[pair] & MAY_SPLIT:
            return
        halves = self.game.hands["halves"][pair].tolist()
        resplits = self._may[self._next[halves[0], 0, rank]] & MAY_SPLIT
        self.most_hands[rank] = self._max_hands if resplits else 2
        for (half, may_resplit), weights in split_weights(self.most_hands[rank]).items():
            known, wanted = [context[:3] for context in self.contexts], (rank, halves[half], may_resplit)
            if wanted not in known:
                self.contexts.append(Context(*wanted, Counter()))
            number = self.context_of[rank, half, may_resplit] = [*known, wanted].index(wanted)
            self.contexts[number].weights.update(weights)

    def _start(self, number: int, two_cards: Ints) -> Ints:
        rank, start, may_resplit, _ = self.contexts[number]
        states = self._next[start, 0]
        return self._key(number, two_cards[rank], states if may_resplit else self.game.hands["unpaired"][states])

    def _onward(self, keys: Ints) -> Ints:
        context, hand, state = np.unravel_index(keys, (len(self.contexts), *self._span))
        drawn = self.hands.after[hand][:, None]
        legal = self._may[state, None] & [MAY_HIT, MAY_DOUBLE] > 0
        onward = self._key(context[:, None, None], drawn, self._next[state])
        return np.where(legal[..., None] & (drawn != BUST), onward, BUST)

    def _reached_from(self, keys: Ints) -> Ints:
        by_size = [keys]
        while len(by_size[-1]):
            onward = self._onward(by_size[-1])
            by_size.append(np.unique(onward[onward != BUST]))
        return np.sort(np.concatenate(by_size))

    def _edges(self, keys: Ints, split_from: Ints, starts: Ints) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """Where the edges of each node and play begin, and the node that each edge leads to. A bust has no edge."""
        onward = self._onward(keys)
        node, doubling, _ = drawn = np.nonzero(onward != BUST)
        splits = keys.searchsorted(split_from).repeat(RANKS) * len(PLAYS) + SPLIT
        sources = np.append(node * len(PLAYS) + HIT + doubling, splits)
        targets = keys.searchsorted(np.append(onward[drawn], starts))[sources.argsort(kind="stable")]
        firsts = np.append(0, np.bincount(sources, minlength=len(keys) * len(PLAYS)).cumsum())
        return firsts.astype(np.uint32), targets.astype(np.uint32)

    def _removals(self) -> tuple[Ints, Ints]:
        """Each set of cards that a node can find gone from the shoe; and which it is, by node and cards taken."""
        ranks = np.array([context.rank for context in self.contexts])[self.context]
        layers = range(max(max(context.weights) for context in self.contexts) + 1)
        used = np.array([[taken in context.weights for taken in layers] for context in self.contexts])[self.context]
        node, taken = np.nonzero(used)
        others = np.vstack([np.eye(RANKS, dtype=np.int64), np.zeros(RANKS, np.int64)])  # the last is for BUST
        keys = keys_of(self.hands.counts)[self.hand[node]] + (1 + taken) * keys_of(others)[ranks[node]]
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        removals = np.full(used.shape, BUST)
        removals[node, taken] = which
        node, taken = node[first], taken[first, None]
        return self.hands.counts[self.hand[node]] + (1 + taken) * others[ranks[node]], removals

    def _pays(self) -> NDArray[np.float64]:
        game = self.game
        ends = np.column_stack([self.state, game.hands["given_up"][self.state]])
        pays = game.hands["pays"][ends, : len(game.endings)].astype(float)
        if len(nodes := np.flatnonzero(game.hands["pays_by_look"][self.state])):
            looks = cache(Looks(game.rules).chances)
            chances = np.array([looks(tuple(counts)) for counts in self.hands.counts[self.hand[nodes]].tolist()])
            plain = pays[nodes, 0]
            by_look = np.maximum(plain[..., None], game.bonuses[self.state[nodes], None])
            pays[nodes, 0] = np.where(plain > 0, np.einsum("nel,nl->ne", by_look, chances), plain)
        return np.asarray(pays / game.ticks)

    def _bust_pays(self) -> NDArray[np.float64]:
        """By state, for hitting and for doubling. A ten busts whatever any card does."""
        game = self.game
        ends = game.hands[self._next[..., -2]]
        pays = ends["pays"][..., : len(game.endings) - (not game.rules.natural_takes_all)] / game.ticks
        pays *= (ends["total"] > 21)[..., None]
        if np.ptp(pays, axis=2).any():
            raise InputError("the calculator can't value a game in which a bust hand's loss depends on the dealer")
        return np.asarray(pays[..., 0])


@lru_cache(maxsize=16)
def graph_of(game: Game, split_ranks: tuple[int, ...] = tuple(range(RANKS))) -> Graph:
    return Graph(game, split_ranks)
