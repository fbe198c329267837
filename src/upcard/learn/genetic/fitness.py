"""Playing a generation's hands, in chunks that don't depend on the number of workers."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from upcard.engine.players import PLAYER
from upcard.engine.state import new_tables
from upcard.games.actions import CODES
from upcard.games.rules import MAX_SEATS
from upcard.games.tables import compiled
from upcard.learn.genetic.kernels import MOST_AT_ONCE, play_same_cards, play_table
from upcard.learn.genetic.settings import GeneticSettings
from upcard.learn.protocol import Context
from upcard.tallies.record import TallyRecord

_CHUNK = 250_000


class Tournament:
    def __init__(self, settings: GeneticSettings, context: Context, tally: TallyRecord) -> None:
        self.settings, self.context, self.tally = settings, context, tally
        self.players = np.zeros(settings.population, PLAYER)

    def winnings(
        self, codes: NDArray[np.uint8], insure: NDArray[np.float64], hands: int, generation: int
    ) -> NDArray[np.float64]:
        """In bets, by player and dealer column. The rounds go into the tally."""
        rules, (_, rows, columns) = self.context.rules, codes.shape
        game = compiled(rules)
        self.players["codes"][:, :rows, :columns], self.players["insure"][:, :rows] = codes, insure

        def play(task: tuple[slice, int, int]) -> tuple[slice, NDArray[np.int64], TallyRecord]:
            seats, chunk, rounds = task
            players, tally = self.players[seats], TallyRecord(rules, self.tally.traced)
            won = np.zeros((len(players) + 1, columns), np.int64)
            seating = np.arange(MAX_SEATS, dtype=np.uint8)
            if self.settings.cards == "table":
                tables = new_tables(rules, self.context.stream("table", generation, seats.start), seats=len(players))
                play_table(game.record, tables, players, seating, rounds, won, tally.arrays)
            else:
                bits = 1 << np.arange(len(players))
                by_code = np.einsum("p,prck->rck", bits, codes[seats, ..., None] == np.arange(len(CODES)), order="C")
                tables = new_tables(rules, self.context.stream("cards", generation, chunk))
                play_same_cards(
                    game.record,
                    tables,
                    players,
                    seating,
                    by_code,
                    bits @ (insure[seats] > 0),
                    rounds,
                    won,
                    tally.arrays,
                )
            return seats, won[:-1] + won[-1], tally

        winnings = np.zeros((len(codes), columns))
        for seats, won, tally in self.context.map(play, self._tasks(hands)):
            winnings[seats] += won
            self.tally.add(tally)
        return winnings / game.ticks

    def _tasks(self, hands: int) -> Iterator[tuple[slice, int, int]]:
        size = self.settings.table_size
        real_seats = self.settings.cards == "table"
        together = size if real_seats else MOST_AT_ONCE // size * size
        chunks = 1 if real_seats else 2 * math.ceil(hands / (2 * _CHUNK))
        for first in range(0, self.settings.population, together):
            for chunk in range(chunks):
                yield slice(first, first + together), chunk, (hands + chunk) // chunks
