"""Judging each square apart, with a record of what its rival codes have won that lasts across generations.

The weights here are this project's own heuristics.
"""

import numpy as np
from numpy.typing import NDArray

from upcard.games.actions import CODES
from upcard.learn.genetic.fitness import Winnings
from upcard.learn.genetic.genome import FOLLOW, Genes, Genome, commonest
from upcard.storage.checkpoints import State

Floats = NDArray[np.float64]

_COST_OF_EXCEPTION = 3.0
"""Bets by which a qualified gene's own code must lead, so that luck in a rare square makes no exception."""
_FOLLOWERS_SHARE = 0.25
"""What qualified rows' winnings count for in the row they follow. It is small, as they can make exceptions."""
_DOUBT = 2.5
"""Standard errors behind at which a code is tried half as often as an even rival."""


class SquareRecords:
    """By gene and two codes: how many bets more the first one's holders won, and the variance of that lead.

    Codes are compared in pairs, as a generation says nothing of a code that nobody in it holds.
    """

    def __init__(self, genome: Genome) -> None:
        self.genome, self._genes = genome, np.arange(len(genome.alleles))
        self.leads, self.variances = np.zeros((2, len(self._genes), len(CODES), len(CODES)))

    def add(self, children: Genes, won: Winnings, generation: int) -> None:
        """The nth generation counts n times as much as the first, whose players misplay the rest of a hand."""
        genome = self.genome
        holds = genome.played(children)[..., None] == np.arange(len(CODES))
        holders = holds.sum(0)

        def holders_mean(power: int) -> Floats:
            by_square = genome.credit(children, won.by_square[power - 1], _FOLLOWERS_SHARE**power)
            by_gene = genome.gather(by_square, won.by_insurance_row[power - 1])
            return np.asarray(np.einsum("pg,pgk->gk", by_gene, holds) / np.maximum(holders, 1))

        gains, squared_gains = holders_mean(1), holders_mean(2)
        met = (holders[:, :, None] > 0) & (holders[:, None] > 0)
        kept = generation / (generation + 1)
        self.leads = kept * self.leads + met * (gains[:, :, None] - gains[:, None])
        self.variances = kept**2 * self.variances + met * (squared_gains[:, :, None] + squared_gains[:, None])

    def scores(self, children: Genes) -> Floats:
        """By player and gene, its code's lead over the commonest code."""
        played = self.genome.played(children)
        leads = self.leads[self._genes, played, commonest(played)]
        return np.asarray(leads - _COST_OF_EXCEPTION * self.genome.exceptions(children))

    def mutation_weights(self, parents: Genes) -> Floats:
        """By allele and gene: far less for a code that is clearly behind, and less where little is at stake."""
        usual = commonest(parents)
        options, played = self.genome.options(usual), self.genome.played(usual[None])[0]
        changes = options != played
        changes[FOLLOW] = usual != FOLLOW
        pairs = self._genes, options, played
        behind = np.minimum(self.leads[pairs], 0) / np.sqrt(1 + self.variances[pairs])
        at_stake = (1 + self.variances.max((1, 2))) ** 0.25
        return np.asarray(at_stake / (1 + (behind / _DOUBT) ** 6) * changes)

    def save(self) -> State:
        return {"records": np.stack([self.leads, self.variances])}

    def restore(self, state: State) -> None:
        """A search that was judged another way has none."""
        if "records" in state:
            self.leads, self.variances = state["records"]
