"""A tally for people: its two coloured views, a square's counts, and all of it as rows."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from upcard.errors import unknown
from upcard.games.actions import CODES, PLAYS
from upcard.games.squares import FIRST_PAIR, HANDS, PARTS, column_names
from upcard.games.tables import compiled
from upcard.reporting.sections import Section, TextTable, percent, with_margin
from upcard.simulation.estimates import Z_95, Estimate
from upcard.strategy.markup import BLANK, INSURE, Grid, Square, code_legend, code_square, grid_of
from upcard.tallies.classic import STAKES
from upcard.tallies.record import TallyRecord
from upcard.tallies.recording import DEALT

_BANDS = {"above 20": "#0072b2", "0 to 20": "#a9d6f2", "-20 to 0": "#f6cf8d", "below -20": "#b84a00"}
_NO_DATA = Square("", BLANK)
_INSURED = ("won", "lost", "tied", "both_naturals", "dealer_natural")


class TallyView:
    def __init__(self, tally_record: TallyRecord) -> None:
        self.rules = tally_record.rules
        self.classic = tally_record.classic()
        self.values = tally_record.values() if tally_record.traced else None
        self.columns = column_names(tally_record.rules.exposed)
        self.winning, self.insurance_winning = self.classic.winning()
        self.frequencies = self.classic.frequencies()
        self.undecided = self.values.undecided(Z_95) & compiled(self.rules).reachable if self.values else None
        if self.values:
            self.best = np.array(CODES)[self.values.codes()]
            self.insures = self.values.insurance()[0] > 0
        else:
            self.best = np.vstack([np.array(CODES)[self.classic.codes()], np.where(self.classic.splits(), "Y", "N")])
            self.insures = self.classic.insures()

    def grids(self, part: str | None = None) -> list[Grid]:
        if part not in (None, *PARTS, "insurance"):
            raise unknown("part", part, [*PARTS, "insurance"])
        columns = [
            *(self.columns if part != "insurance" else ()),
            *[INSURE] * (part == "insurance" or (not part and self.rules.offers_insurance)),
        ]
        shown = compiled(self.rules).reachable.any(1) * (part != "insurance") | compiled(self.rules).insurable * (
            INSURE in columns
        )
        rows = [row for row in PARTS.get(part or "", range(len(HANDS))) if shown[row]]

        def winning_at(row: int, column: int) -> float:
            return float(self.insurance_winning[row] if columns[column] == INSURE else self.winning[row, column])

        def best_play(row: int, column: int) -> Square:
            if math.isnan(winning_at(row, column)):
                return _NO_DATA
            if columns[column] == INSURE:
                return code_square("Y" if self.insures[row] else "N")
            square = code_square(str(self.best[row, column]))
            return (
                square._replace(text=f"{square.text}?")
                if self.undecided is not None and self.undecided[row, column]
                else square
            )

        def winning(row: int, column: int) -> Square:
            share = 100 * winning_at(row, column)
            if math.isnan(share):
                return _NO_DATA
            return Square(f"{round(share)}", list(_BANDS.values())[(share <= 20) + (share < 0) + (share < -20)])

        legend = [*code_legend(self.best.flat), (code_square("Y"), "yes"), (code_square("N"), "no")]
        legend += [(Square("?", BLANK), "undecided at 95%")] * bool(self.values) + [(_NO_DATA, "no data")]
        bands = [*((Square("", colour), band) for band, colour in _BANDS.items()), (_NO_DATA, "no data")]
        return [
            grid_of("Best play", columns, best_play, legend, rows),
            grid_of("Winning percentage", columns, winning, bands, rows),
        ]

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each square and action."""
        for row, column in np.argwhere(compiled(self.rules).reachable).tolist():
            yield from self.square(row, column)
        for row in np.flatnonzero(compiled(self.rules).insurable).tolist():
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
                    **dict(zip(_INSURED, counts.tolist(), strict=False)),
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
        }
        shared |= {
            "visits": int(view.visits[row, column]),
            "could_double": int(view.could_double[row, column]),
        }
        if self.undecided is not None:
            shared["undecided"] = bool(self.undecided[row, column])
        records = []
        for play in np.flatnonzero(view.legal[row, 0]).tolist():
            counts, gain = view.plays[row, column, play], float(view.gains[row, column, play])
            value = self._value(row, column, play)
            records.append(
                {
                    **shared,
                    "action": PLAYS[play],
                    **dict(zip(_INSURED, counts.tolist(), strict=False)),
                    "gain": gain,
                    "frequency": float(self.frequencies[row, column, play]) if row < FIRST_PAIR else math.nan,
                    "value": value.value,
                    "stderr": value.stderr,
                }
            )
        return records

    def square_sections(self, row: int, column: int | None) -> list[Section]:
        records = self.square(row, column)
        title = f"{HANDS[row]} against {records[0]['dealer']}" if column is not None else f"{HANDS[row]}: insurance"
        counts = _INSURED if column is None else _INSURED[:3]
        rows = [
            [
                one["action"],
                *(f"{one[name]:,}" if name in one else "" for name in counts),
                percent(one["gain"], 1),
            ]
            for one in records
        ]
        header = ["Action", *(name.replace("_", " ").capitalize() for name in counts), "Gain"]
        notes = (
            f"Best play: {records[0]['best']}{' (undecided)' * records[0].get('undecided', False)}. "
            f"Winning percentage: {percent(records[0]['winning'], 1)}."
        )
        if column is not None:
            header += ["Frequency", "Value, ± 95%"]
            for line, one in zip(rows, records, strict=True):
                line += [
                    percent(one["frequency"], 0, False),
                    with_margin(Estimate(one["value"], one["stderr"])),
                ]
            notes += f" Doubling was available {records[0]['could_double']:,} times in {records[0]['visits']:,}." * (
                row < FIRST_PAIR
            )
        return [TextTable(title, header, rows), notes]

    def _value(self, row: int, column: int, play: int) -> Estimate:
        """In bets. Without paths, it is the classic measure, which counts any exploring later in the hand."""
        if self.values:
            stage = int(self.values.legal[:, row, column, play].argmax()) if PLAYS[play] == "surrender" else DEALT
            tried = self.values.tries[stage, row, column, play] > 0
            return Estimate(
                float(self.values.mean[stage, row, column, play]) if tried else math.nan,
                float(self.values.error[stage, row, column, play]),
            )
        won, lost, tied = self.classic.plays[row, column, play].tolist()
        gain, tries = float(self.classic.gains[row, column, play]), won + lost + tied
        error = math.sqrt(max((won + lost) / tries - gain**2, 0) / (tries - 1)) if tries > 1 else math.nan
        return Estimate(float(STAKES[play]) * gain, float(STAKES[play]) * error)
