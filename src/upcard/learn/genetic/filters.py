"""The tally filter: where the tally shows an action ahead, children get it."""

import numpy as np

from upcard.games.actions import RP, P
from upcard.games.squares import FIRST_PAIR
from upcard.learn.genetic.genome import FOLLOW_TOTAL, Genes, Genome
from upcard.tallies.record import TallyRecord

CONFIDENCE = 3.0
"""Standard errors by which a gene must be behind before the confident filter replaces it."""


def classic_filter(children: Genes, genome: Genome, tally: TallyRecord, tries: int) -> Genes:
    view = tally.classic()
    codes = np.take_along_axis(genome.table[:FIRST_PAIR], view.codes()[..., None], 2)[..., 0]
    best = genome.gather(np.vstack([codes, np.where(view.splits(), P, FOLLOW_TOTAL)]), view.insures())
    return np.where(genome.gather(*view.settled(tries)), best, children)


def confident_filter(children: Genes, genome: Genome, tally: TallyRecord, tries: int) -> Genes:
    """Replaces only genes that are clearly behind, so close rivals go on being tried."""
    values = tally.values()
    codes = np.take_along_axis(genome.table, values.codes()[..., None], 2)[..., 0]
    codes[FIRST_PAIR:] = np.where(np.isin(codes[FIRST_PAIR:], (P, RP)), P, FOLLOW_TOTAL)
    gain, error = values.insurance()
    best = genome.gather(codes, gain > 0)
    behind = np.nan_to_num(values.by_code[1]) * (values.visits.sum(0) >= tries)[..., None]
    played, _ = genome.decode(children)
    clearly = [
        genome.gather(
            np.take_along_axis(behind, own[..., None], 2)[..., 0] > CONFIDENCE, abs(gain) > CONFIDENCE * error
        )
        for own in played
    ]
    return np.where(clearly, best, children)
