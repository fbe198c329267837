"""How the dealer's hand starts and ends, for many depleted shoes at once.

Cards are exchangeable, so all of the dealer's may be drawn after the player's. Each figure here is therefore the
joint probability of a column and an outcome, and what the player draws is the same in every column.
"""

import math
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.compiling.jit import kernel
from upcard.exact.hands import RANKS, keys_of, with_one_more
from upcard.games.cards import VALUES
from upcard.games.records import DEALER_STATE, Records
from upcard.games.tables import Game

Shown = tuple[tuple[tuple[int, ...], ...], ...]
"""For each column, the sequences of ranks that the dealer may have started with."""

_BLOCK = 128
_MOST_CARDS = 14


class Draws(NamedTuple):
    """The dealer's finished hands as a walk through a tree of cards, with shared beginnings worked out once."""

    steps: NDArray[np.int64]  # cards so far, the rank drawn, how many of it came before, where its endings stop
    targets: NDArray[np.int64]  # for each ending, its column and outcome as one index
    ways: NDArray[np.float64]  # and the number of orders in which the dealer can draw it
    shape: tuple[int, int]  # columns and outcomes


def dealer_outcomes(draws: Draws, shoes: NDArray[np.int64], depletes: bool) -> NDArray[np.float64]:
    """Probabilities by shoe, column and ending."""
    padded = np.ones((RANKS, -(-len(shoes) // _BLOCK) * _BLOCK))
    padded[:, : len(shoes)] = shoes.T
    count = padded.shape[1] // _BLOCK
    blocks = _rows(count, RANKS, fill=padded.reshape(RANKS, count, _BLOCK).transpose(1, 0, 2))
    found = _rows(count, math.prod(draws.shape), fill=0)
    chances, per_card = _rows(2, _MOST_CARDS + 1, fill=1)
    _walk(draws.steps, draws.targets, draws.ways, blocks, float(depletes), chances, per_card, found)
    return found.transpose(0, 2, 1).reshape(-1, *draws.shape)[: len(shoes)]


def _rows(*shape: int, fill: Any) -> NDArray[np.float64]:
    """Rows of a block each, set on cache lines: a vector that straddles two is slow to load."""
    size = math.prod(shape) * _BLOCK
    room = np.empty(size + 7)
    rows = room[-room.ctypes.data % 64 // 8 :][:size].reshape(*shape, _BLOCK)
    rows[:] = fill
    return rows


@kernel
def _walk(
    steps: Any, targets: Any, ways: Any, blocks: Any, depletes: float, chances: Any, per_card: Any, found: Any
) -> None:
    width = blocks.shape[2]
    for block in range(len(blocks)):
        for lane in range(width):
            size = 0.0
            for rank in range(RANKS):
                size += blocks[block, rank, lane]
            for depth in range(_MOST_CARDS):
                per_card[depth, lane] = 1 / max(size - depletes * depth, 1.0)
        ending = 0
        for step in range(len(steps)):
            depth, gone = steps[step, 0], depletes * steps[step, 2]
            left, share = blocks[block, steps[step, 1]], per_card[depth]
            before, after = chances[depth], chances[depth + 1]
            for lane in range(width):
                after[lane] = before[lane] * (left[lane] - gone) * share[lane]
            while ending < steps[step, 3]:
                target, orders = found[block, targets[ending]], ways[ending]
                for lane in range(width):
                    target[lane] += orders * after[lane]
                ending += 1


def dealer_draws(game: Game, shown: Shown) -> Draws:
    return _draws(game.dealer.tobytes(), len(game.endings), shown)


@lru_cache(maxsize=64)
def _draws(table: bytes, kinds: int, shown: Shown) -> Draws:
    """Takes the dealer's table as bytes, so that games with one dealer share the work."""
    counts, ways, outcomes = _finished_hands(np.frombuffer(table, DEALER_STATE), shown)
    sorted_hands = sorted((np.repeat(range(RANKS), held).tolist(), hand) for hand, held in enumerate(counts))
    order = [hand for _, hand in sorted_hands]
    steps: list[list[int]] = []
    previous: list[int] = []
    endings = 0
    for (cards, _), columns in zip(sorted_hands, (ways[order] > 0).sum(1).tolist(), strict=True):
        shared = next((depth for depth, rank in enumerate(previous) if cards[depth] != rank), len(previous))
        steps += [
            [depth, cards[depth], cards[:depth].count(cards[depth]), endings] for depth in range(shared, len(cards))
        ]
        steps[-1][3] = endings = endings + columns
        previous = cards
    hand, column = np.nonzero(ways[order])
    return Draws(
        np.array(steps), column * kinds + outcomes[order][hand], ways[order][hand, column], (len(shown), kinds)
    )


def _finished_hands(dealer: Records, shown: Shown) -> tuple[Any, ...]:
    """Each composition at which the dealer stops, by column the number of ways to reach it, and its ending."""
    after = dealer["after"][:, VALUES[0] :]
    starts = [(column, ranks) for column, sequences in enumerate(shown) for ranks in sequences]
    counts = np.array([np.bincount(ranks, minlength=RANKS) for _, ranks in starts])
    states = np.array([reduce(lambda state, rank: after[state, rank], ranks, 0) for _, ranks in starts])
    ways = np.eye(len(shown))[[column for column, _ in starts]]
    finished = []
    while len(counts):
        _, first, same = np.unique(keys_of(counts), return_index=True, return_inverse=True)
        counts, states, merged = counts[first], states[first], np.zeros((len(first), len(shown)))
        np.add.at(merged, same, ways)
        draws = dealer["draws"][states]
        finished.append((counts[~draws], merged[~draws], dealer["ending"][states[~draws]]))
        counts, states = with_one_more(counts[draws]).reshape(-1, RANKS), after[states[draws]].ravel()
        ways = merged[draws].repeat(RANKS, 0)
    return tuple(map(np.concatenate, zip(*finished, strict=True)))
