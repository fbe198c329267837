"""Playing a generation's hands, in chunks that don't depend on the number of workers."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from upcard.compiled.tables import compiled
from upcard.engine.players import PLAYER
from upcard.engine.state import new_tables
from upcard.learn.genetic.kernels import MOST_AT_ONCE, play_same_cards, play_table
from upcard.learn.genetic.settings import GeneticSettings
from upcard.learn.protocol import Context
from upcard.learn.tally.book import Book
from upcard.rules import MAX_SEATS
from upcard.strategy.codes import CODES

_CHUNK = 250_000


class Casino:
    def __init__(self, settings: GeneticSettings, context: Context, book: Book) -> None:
        self.settings, self.context, self.book = settings, context, book
        self.players = np.zeros(settings.population, PLAYER)

    def winnings(
        self, codes: NDArray[np.uint8], insure: NDArray[np.float64], hands: int, generation: int
    ) -> NDArray[np.float64]:
        """In bets, by player and dealer column. The rounds go into the tally."""
        rules, columns = self.context.rules, codes.shape[2]
        game = compiled(rules)
        self.players["codes"][:, :, :columns], self.players["insure"] = codes, insure

        def play(task: tuple[slice, int, int]) -> tuple[slice, NDArray[np.int64], Book]:
            seats, chunk, share = task
            players, book = self.players[seats], Book(rules, self.book.traced)
            won = np.zeros((len(players) + 1, columns), np.int64)
            tally = book.counts, book.figures, book.leads
            seating = np.arange(MAX_SEATS, dtype=np.uint8)
            if self.settings.cards == "table":
                tables = new_tables(rules, self.context.stream("table", generation, seats.start), seats=len(players))
                play_table(game.record, tables, players, seating, share, won, *tally)
            else:
                bits = 1 << np.arange(len(players))
                holders = np.einsum("p,prck->rck", bits, codes[seats, ..., None] == np.arange(len(CODES)), order="C")
                tables = new_tables(rules, self.context.stream("cards", generation, chunk))
                play_same_cards(
                    game.record, tables, players, seating, holders, bits @ (insure[seats] > 0), share, won, *tally
                )
            return seats, won[:-1] + won[-1], book

        winnings = np.zeros((len(codes), columns))
        for seats, won, book in self.context.map(play, self._tasks(hands)):
            winnings[seats] += won
            self.book.add(book)
        return winnings / game.ticks

    def _tasks(self, hands: int) -> Iterator[tuple[slice, int, int]]:
        size = self.settings.table_size
        real_seats = self.settings.cards == "table"
        together = size if real_seats else MOST_AT_ONCE // size * size
        chunks = 1 if real_seats else 2 * math.ceil(hands / (2 * _CHUNK))
        for first in range(0, self.settings.population, together):
            for chunk in range(chunks):
                yield slice(first, first + together), chunk, (hands + chunk) // chunks
