"""DNA: one gene for each square that the game can reach. Pair and insurance genes are yes or no."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from upcard.games.actions import CODES, RP, H, P, S
from upcard.games.rules import Rules
from upcard.games.squares import FIRST_PAIR, ROWS, TOTALS, UNSPLIT_ROW
from upcard.games.tables import compiled
from upcard.strategy.canonical import canonical_table
from upcard.strategy.chart import Chart

FOLLOW_TOTAL = len(CODES)
"""A pair gene's no. Its yes is the code P."""

Genes = NDArray[np.int64]


class Genome:
    def __init__(self, rules: Rules) -> None:
        self.table = canonical_table(rules)
        self.rows, self.columns = np.nonzero(compiled(rules).reachable)
        self.insured_rows = np.flatnonzero(compiled(rules).insurable)
        self.width = self.table.shape[1]
        self.groups = np.append(self.columns, np.full(len(self.insured_rows), self.width - 1))
        """The dealer column that each gene plays against."""
        self.alleles = [
            (FOLLOW_TOTAL, P)
            if row >= FIRST_PAIR
            else tuple(sorted(set(np.delete(self.table[row, column], [P, RP]).tolist())))
            for row, column in zip(self.rows, self.columns, strict=True)
        ] + [(0, 1)] * len(self.insured_rows)

    def random_genes(self) -> list[int]:
        return [random.choice(alleles) for alleles in self.alleles]

    def mutate(self, genes: list[int], rate: float) -> None:
        """A mutated gene always changes, so the rate is that of changed genes."""
        for place, alleles in enumerate(self.alleles):
            if random.random() < rate:
                genes[place] = random.choice([allele for allele in alleles if allele != genes[place]])

    def gather(self, by_square: NDArray[np.generic], by_insurance_row: NDArray[np.generic]) -> Genes:
        return np.append(by_square[self.rows, self.columns], by_insurance_row[self.insured_rows]).astype(np.int64)

    def encode(self, chart: Chart) -> Genes:
        """A pair that the chart plays unlike its total keeps that code, until it mutates."""
        codes = chart.codes.astype(np.int64)[..., None]
        own, as_total = (np.take_along_axis(self.table, one, 2)[..., 0] for one in (codes, codes[list(UNSPLIT_ROW)]))
        follows = (np.arange(ROWS) >= FIRST_PAIR)[:, None] & (own == as_total)
        return self.gather(np.where(follows, FOLLOW_TOTAL, own), chart.insure > 0.5)

    def decode(self, population: Sequence[Sequence[int]] | Genes) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
        """Each player's codes by row and column, and insurance by row."""
        genes = np.asarray(population)
        codes = np.full((len(genes), ROWS, self.width), FOLLOW_TOTAL, np.uint8)
        codes[:, :FIRST_PAIR] = np.array([S if total == 21 else H for total, _ in TOTALS[:FIRST_PAIR]])[:, None]
        codes[:, self.rows, self.columns] = genes[:, : len(self.rows)]
        insure = np.zeros((len(genes), ROWS))
        insure[:, self.insured_rows] = genes[:, len(self.rows) :]
        return np.where(codes == FOLLOW_TOTAL, codes[:, list(UNSPLIT_ROW)], codes), insure

    def charts(self, population: Sequence[Sequence[int]] | Genes) -> list[Chart]:
        return [Chart.from_codes(codes, insure) for codes, insure in zip(*self.decode(population), strict=True)]
