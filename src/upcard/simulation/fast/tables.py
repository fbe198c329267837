"""The first arguments of a simulation's kernel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.state import new_tables
from upcard.games.cards import TEN
from upcard.games.records import Record, Records
from upcard.games.rules import MAX_SEATS, Rules
from upcard.games.tables import compiled
from upcard.simulation.fast.counts import TRACK
from upcard.simulation.fast.folding import folded_players
from upcard.strategy.strategy import Strategy


class FastTables(NamedTuple):
    """For one thread."""

    game: Record
    tables: Records
    players: Records
    tracks: Records
    """By table and player."""
    seating: NDArray[np.uint8]


def fast_tables(
    strategies: tuple[Strategy, ...], rules: Rules, stream: int, count: int = 1, logged: bool = False
) -> FastTables:
    tables, tracks = new_tables(rules, stream, count), np.zeros((count, len(strategies)), TRACK)
    tables["shoe"]["cards"] = TEN  # a round is tried before it is known whether the shoe will last
    players = folded_players(strategies, rules, logged)
    return FastTables(compiled(rules).record, tables, players, tracks, np.zeros(MAX_SEATS, np.uint8))
