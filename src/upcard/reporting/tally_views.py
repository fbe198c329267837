"""A tally for people: its two coloured views, and a square's counts as a table."""

import math

from upcard.errors import unknown
from upcard.games.squares import FIRST_PAIR, HANDS, PARTS
from upcard.reporting.sections import Section, TextTable, percent, with_margin
from upcard.simulation.estimates import Z_95, Estimate
from upcard.strategy.markup import BLANK, INSURE, Grid, Square, code_legend, code_square, grid_of
from upcard.tallies.record import TallyRecord
from upcard.tallies.summary import OUTCOME_NAMES, TallySummary

_BANDS = {"above 20": "#0072b2", "0 to 20": "#a9d6f2", "-20 to 0": "#f6cf8d", "below -20": "#b84a00"}
_NO_DATA = Square("", BLANK)


class TallyView(TallySummary):
    def __init__(self, tally_record: TallyRecord) -> None:
        super().__init__(tally_record, Z_95)

    def grids(self, part: str | None = None) -> list[Grid]:
        if part not in (None, *PARTS, "insurance"):
            raise unknown("part", part, [*PARTS, "insurance"])
        columns = [
            *(self.columns if part != "insurance" else ()),
            *[INSURE] * (part == "insurance" or (not part and self.rules.offers_insurance)),
        ]
        shown = self.game.reachable.any(1) * (part != "insurance") | self.game.insurable * (INSURE in columns)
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

    def square_sections(self, row: int, column: int | None) -> list[Section]:
        records = self.square(row, column)
        title = f"{HANDS[row]} against {records[0]['dealer']}" if column is not None else f"{HANDS[row]}: insurance"
        counts = OUTCOME_NAMES if column is None else OUTCOME_NAMES[:3]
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
