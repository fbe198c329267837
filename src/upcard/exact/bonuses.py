"""What a bonus that looks at suits or faces is worth to a hand of known values.

Play never looks at them, and cards of one value are exchangeable. So whatever else was dealt, a hand's looks are
those of so many cards of each value drawn from the full shoe.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from upcard.games.bonuses import LOOKS, Look
from upcard.games.cards import FACES, SUITS, TEN, VALUES
from upcard.games.rules import Rules


class Looks:
    def __init__(self, rules: Rules) -> None:
        cards = rules.deck.cards(rules.decks)
        self.orders: Callable[[int, int], int] = pow if rules.decks == "infinite" else math.perm
        self.by_value = Counter(card.value for card in cards)
        self.by_suit = Counter((card.rank if card.value == TEN else card.value, card.suit) for card in cards)

    def chances(self, counts: Sequence[int]) -> NDArray[np.float64]:
        """Of each of LOOKS, for so many cards of each value. All 0 if the shoe has too few."""
        held = dict(zip(VALUES, counts, strict=True))
        hands = math.prod(self.orders(self.by_value[value], n) for value, n in held.items())
        chances, tens = np.zeros(len(LOOKS)), held.pop(TEN)
        for faces in product(FACES, repeat=tens) if hands else ():
            wanted: list[tuple[int | str, int]] = [*held.items(), *Counter(faces).items()]
            in_all, spades, *others = (
                math.prod(self.orders(sum(self.by_suit[kind, suit] for suit in suits), n) for kind, n in wanted)
                for suits in (SUITS, *SUITS)
            )
            for suits, ways in (("any", in_all - spades - sum(others)), ("same", sum(others)), ("spades", spades)):
                chances[LOOKS.index(Look(suits, (FACES[0], FACES[0], *faces)[-2:]))] = ways / hands
        return chances
