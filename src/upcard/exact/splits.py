"""Splits as weighted sums of single hands.

A split hand's result depends on its own cards and the dealer's, so the other hands matter only through their second
cards, which decide whether it exists and may still be split. "That card was not resplit" is "it was any card" less
"it was a pair card, and resplit", which leaves single hands dealt from shoes that lack some further pair cards.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray


@cache
def _coefficients(max_hands: int) -> dict[bool, Counter[int]]:
    """By whether the hand may be resplit, and by pair cards that other hands have taken."""
    coefficients: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    for resplits, kept in _histories(max_hands, 0, 0):
        may_resplit = 2 + resplits < max_hands
        hands = 1 if may_resplit else max_hands - kept
        for taken in range(kept + 1):
            coefficients[may_resplit][resplits + taken] += hands * (-1) ** taken * comb(kept, taken)
    return coefficients


def _histories(max_hands: int, resplits: int, kept: int) -> Iterator[tuple[int, int]]:
    """Each way to arrive at a hand that awaits its second card: resplits so far, and hands kept so far."""
    if kept < 2 + resplits:
        yield resplits, kept
        if 2 + resplits < max_hands:
            yield from _histories(max_hands, resplits + 1, kept)
            yield from _histories(max_hands, resplits, kept + 1)


def split_weights(
    max_hands: int, may_resplit: bool, resplit_chance: NDArray[np.float64]
) -> dict[int, NDArray[np.float64]]:
    """By further pair cards removed, each column's weight for that single hand."""
    return {
        taken: count * resplit_chance**taken for taken, count in _coefficients(max_hands)[may_resplit].items() if count
    }
