"""What a tally says of each square: its best play, and a row of counts and values for each action."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from upcard.games.actions import CODES, PLAYS
from upcard.games.squares import FIRST_PAIR, HANDS, column_names
from upcard.games.tables import compiled
from upcard.strategy.markup import INSURE
from upcard.tallies.classic import STAKES
from upcard.tallies.record import TallyRecord
from upcard.tallies.recording import DEALT

OUTCOME_NAMES = ("won", "lost", "tied", "both_naturals", "dealer_natural")
"""The last two are counted only for insurance."""


class TallySummary:
    def __init__(self, tally_record: TallyRecord, z: float) -> None:
        """A square is undecided unless its best play leads by `z` standard errors."""
        self.rules = tally_record.rules
        self.game = compiled(self.rules)
        self.classic = tally_record.classic()
        self.values = tally_record.values() if tally_record.traced else None
        self.columns = column_names(tally_record.rules.exposed)
        self.winning, self.insurance_winning = self.classic.winning()
        self.frequencies = self.classic.frequencies()
        self.undecided = self.values.undecided(z) & self.game.reachable if self.values else None
        if self.values:
            self.best = np.array(CODES)[self.values.codes()]
            self.insures = self.values.insurance()[0] > 0
        else:
            self.best = np.vstack([np.array(CODES)[self.classic.codes()], np.where(self.classic.splits(), "Y", "N")])
            self.insures = self.classic.insures()

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each square and action."""
        for row, column in np.argwhere(self.game.reachable).tolist():
            yield from self.square(row, column)
        for row in np.flatnonzero(self.game.insurable).tolist():
            yield from self.square(row, None)

    def square(self, row: int, column: int | None) -> list[dict[str, Any]]:
        view = self.classic
        if column is None:
            shared = {
                "hand": HANDS[row],
                "dealer": INSURE,
                "best": "Y" if self.insures[row] else "N",
                "winning": float(self.insurance_winning[row]),
            }
            return [
                {
                    **shared,
                    "action": action,
                    **dict(zip(OUTCOME_NAMES, counts.tolist(), strict=False)),
                    "gain": float(gain),
                }
                for action, counts, gain in zip(
                    ("decline", "insure"),
                    (view.declined[row], view.insured[row]),
                    view.insurance_gains[row],
                    strict=True,
                )
            ]
        shared = {
            "hand": HANDS[row],
            "dealer": self.columns[column],
            "best": str(self.best[row, column]),
            "winning": float(self.winning[row, column]),
            "visits": int(view.visits[row, column]),
            "could_double": int(view.could_double[row, column]),
        }
        if self.undecided is not None:
            shared["undecided"] = bool(self.undecided[row, column])
        records = []
        for play in np.flatnonzero(view.legal[row, 0]).tolist():
            counts, gain = view.plays[row, column, play], float(view.gains[row, column, play])
            value, stderr = self._value(row, column, play)
            records.append(
                {
                    **shared,
                    "action": PLAYS[play],
                    **dict(zip(OUTCOME_NAMES, counts.tolist(), strict=False)),
                    "gain": gain,
                    "frequency": float(self.frequencies[row, column, play]) if row < FIRST_PAIR else math.nan,
                    "value": value,
                    "stderr": stderr,
                }
            )
        return records

    def _value(self, row: int, column: int, play: int) -> tuple[float, float]:
        """In bets, with its standard error.

        Without paths, it is the classic measure, which counts any exploring later in the hand.
        """
        if self.values:
            stage = int(self.values.legal[:, row, column, play].argmax()) if PLAYS[play] == "surrender" else DEALT
            tried = self.values.tries[stage, row, column, play] > 0
            return (
                float(self.values.mean[stage, row, column, play]) if tried else math.nan,
                float(self.values.error[stage, row, column, play]),
            )
        won, lost, tied = self.classic.plays[row, column, play].tolist()
        gain, tries = float(self.classic.gains[row, column, play]), won + lost + tied
        error = math.sqrt(max((won + lost) / tries - gain**2, 0) / (tries - 1)) if tries > 1 else math.nan
        return (float(STAKES[play]) * gain, float(STAKES[play]) * error)
