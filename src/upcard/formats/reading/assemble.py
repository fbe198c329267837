"""From a file's entries to a whole chart: rows that disagree, fallbacks, surrender sections, and rows left out."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from upcard.errors import InputError, quoted
from upcard.formats.reading.entries import Entry, Findings, Reading
from upcard.formats.reading.hands import ROWS_HINT, rows_by_label
from upcard.formats.reading.labels import is_qualified
from upcard.formats.reading.plays import code_meanings, meaning_of, steps_of
from upcard.formats.reading.qualifiers import GAPS, QUALIFIER_HINT
from upcard.games.actions import CODES
from upcard.games.rules import Rules
from upcard.games.squares import (
    EXPOSED_HANDS,
    FIRST_PAIR,
    HANDS,
    PARTS,
    ROWS,
    TOTALS,
    UNSPLIT_ROW,
    UP_CARDS,
    followed_row,
    in_chart_order,
    plain_row,
    row_named,
)
from upcard.strategy.chart import Chart, compact
from upcard.strategy.markup import INSURE
from upcard.strategy.rows import with_implied

Cells = dict[tuple[str, str], tuple[str, Entry]]
"""By hand and dealer, what a cell means and where it stands."""

_FILL_HINT = "Add it, or give a code for all that is missing with --fill"
_USUALLY_LEFT_OUT = (HANDS.index("pair 5"), HANDS.index("pair 10"))


def assemble(findings: Findings, source: str, rules: Rules, reading: Reading) -> Chart:
    if not findings.entries:
        raise InputError(
            f"no chart found in {source}. A chart has a row for each hand and a column for each dealer card, "
            "with codes such as H, S, Dh and P"
        )
    shown = {name for entry in findings.entries for name in entry.dealers} - {INSURE}
    columns = UP_CARDS if shown <= set(UP_CARDS) else EXPOSED_HANDS
    if not shown <= set(columns):
        raise InputError(
            f"{source} mixes single dealer cards with two-card totals. Label totals as in 'hard 12' and 'soft 13'"
        )
    findings.entries = [one for entry in findings.entries for one in _unfolded(entry, findings, reading)]
    plays, surrenders = _cells(findings, reading)
    read = {"pair": any(hand.startswith("pair") for hand, _ in plays), "surrender": bool(surrenders)}
    if not plays:  # what looked like a section's heading was the whole chart's title
        plays, surrenders = surrenders, {}
    for part, where in findings.sections.items():
        if not read.get(part, True):
            raise InputError(
                f"{where}: this {part} section can't be read. Give it a row for each hand, as the others have"
            )
    if {meaning for meaning, _ in surrenders.values()} == {"S", "N"}:
        findings.assume("S in the surrender section means surrender")
        surrenders = {square: (meaning.replace("S", "Y"), entry) for square, (meaning, entry) in surrenders.items()}
    builder = _Builder(plays, surrenders, columns, findings, rules)
    fill = meaning_of(reading.fill) if reading.fill else None
    for row in range(ROWS):
        builder.add_row(row, fill, source)
    findings.assumptions += [f"{_spans(rows)} not given: {what}" for what, rows in builder.filled.items()]
    insure = [_insures(*plays[hand, INSURE]) if (hand, INSURE) in plays else 0 for hand in HANDS]
    hands = with_implied(in_chart_order(hand for hand, _ in (*plays, *surrenders)))
    by_column = [builder.column(column, hands) for column in range(len(columns))]
    return compact(Chart.from_codes(np.vectorize(CODES.index)(by_column).T, insure, hands))


def _unfolded(entry: Entry, findings: Findings, reading: Reading) -> Iterator[Entry]:
    """A numbered cell is an entry for each of its rows. A qualified row's gaps and insurance are none."""
    if findings.numbers_count_cards and entry.code not in reading.codes and (steps := steps_of(entry.code)):
        for cards, code in steps:
            yield entry._replace(label=entry.label + f" ({cards}+ cards)" * bool(cards), code=code)
    elif not (is_qualified(entry.label) and (entry.code in GAPS or entry.dealers == (INSURE,))):
        yield entry


def _cells(findings: Findings, reading: Reading) -> tuple[Cells, Cells]:
    rows_of, meanings = rows_by_label(findings), code_meanings(findings, reading)
    plays: Cells = {}
    surrenders: Cells = {}
    for entry in findings.entries:
        hands, is_surrender = rows_of[entry.section, entry.label]
        meaning = meanings.get(entry.code)
        if not entry.code and (is_surrender or entry.dealers == (INSURE,)):
            continue
        for hand in hands:
            for dealer in entry.dealers:
                if meaning is None and hand.endswith(" 21"):
                    continue
                if meaning is None:
                    raise InputError(f"{entry.where}: {hand} against {dealer} is empty. {_FILL_HINT}")
                cells = surrenders if is_surrender else plays
                earlier, other = cells.setdefault((hand, dealer), (meaning, entry))
                if earlier != meaning and reading.prefer is None:
                    raise InputError(
                        f"{entry.where}: {hand} against {dealer} is {quoted(entry.code)} here, "
                        f"but {quoted(other.code)} "
                        f"at {other.where}. Keep one with --prefer first or --prefer last. "
                        f"If these are different hands: {ROWS_HINT}. {QUALIFIER_HINT}"
                    )
                if reading.prefer == "last":
                    cells[hand, dealer] = meaning, entry
    return plays, surrenders


def _insures(meaning: str, entry: Entry) -> bool:
    if meaning not in ("Y", "N"):
        raise InputError(f"{entry.where}: insurance is Y or N, not {quoted(entry.code)}")
    return meaning == "Y"


class _Builder:
    """Builds the rows in order, so that a pair can follow its total."""

    def __init__(
        self, plays: Cells, surrenders: Cells, columns: tuple[str, ...], findings: Findings, rules: Rules
    ) -> None:
        self.plays, self.surrenders, self.columns = plays, surrenders, columns
        self.findings, self.rules = findings, rules
        self.given = {HANDS.index(hand) for hand, dealer in plays if hand in HANDS and dealer != INSURE}
        self.used = {meaning for meaning, _ in plays.values()}
        self.codes: list[list[str]] = []
        self.filled: dict[str, list[int]] = {}

    def add_row(self, row: int, fill: str | None, source: str) -> None:
        default = None if row in self.given else self._obvious(row)
        if default and not (row >= FIRST_PAIR and self.rules.max_hands == 1) and TOTALS[row][0] != 21:
            self.filled.setdefault({"H": "hit", "S": "stand", "N": "never split"}[default], []).append(row)
        elif fill and row not in self.given and not default:
            self.filled.setdefault(f"filled with {fill}", []).append(row)
        codes = []
        for column, dealer in enumerate(self.columns):
            meaning, entry = self.plays.get(
                (HANDS[row], dealer), (default or ("S" if TOTALS[row][0] == 21 else fill), None)
            )
            if meaning is None:
                hole = f"{HANDS[row]} against {dealer}" if row in self.given else f"the row for {HANDS[row]}"
                raise InputError(f"{self._near(row, source)}: {hole} is missing. {_FILL_HINT}")
            code = self._code(meaning, row, column, entry.where if entry else source)
            codes.append(self._with_surrender(code, HANDS[row], dealer))
        self.codes.append(codes)

    def column(self, column: int, hands: tuple[str, ...]) -> list[str]:
        """Once the plain rows are built. Each qualified cell that isn't given follows one that is."""
        dealer = self.columns[column]
        codes = {hand: row[column] for hand, row in zip(HANDS, self.codes, strict=True)}

        def code_of(hand: str) -> str:
            return codes.get(hand) or codes.get(followed_row(hand, codes) or "", "S")

        for hand in hands[ROWS:]:
            if (hand, dealer) in self.plays:
                meaning, entry = self.plays[hand, dealer]
                rescues = {"R": "Rs", "Y": "Rs", "N": "S"} if row_named(hand).doubled else {}
                codes[hand] = rescues.get(meaning) or self._code(meaning, plain_row(hand), column, entry.where)
            if (hand, dealer) in self.surrenders:
                played = {"Rh": "H", "Rs": "S"}.get(code_of(hand), code_of(hand))
                codes[hand] = self._with_surrender(played, hand, dealer)
        return [code_of(hand) for hand in hands]

    def _near(self, row: int, source: str) -> str:
        """The place of the nearest row that is given."""
        nearest = min(self.plays, key=lambda square: abs(plain_row(square[0]) - row), default=None)
        return self.plays[nearest][1].where if nearest else source

    def _obvious(self, row: int) -> str | None:
        """What a chart means by leaving out a row, where there is no doubt."""
        total, soft = TOTALS[row]
        part = next(rows for rows in PARTS.values() if row in rows)
        given = sorted(self.given.intersection(part))
        if row >= FIRST_PAIR:
            return "N" if not given or row in _USUALLY_LEFT_OUT or self.rules.max_hands == 1 else None
        if total == 21:
            return "S"
        if given and row < given[0] and TOTALS[given[0]][0] <= (13 if soft else 9):
            return "H"
        if given and row > given[-1] and TOTALS[given[-1]][0] >= (19 if soft else 17):
            top = [self.plays.get((HANDS[given[-1]], dealer), ("",))[0] for dealer in self.columns]
            return "S" if "H" not in top else None
        return None

    def _code(self, meaning: str, row: int, column: int, where: str) -> str:
        total, soft = TOTALS[row]
        is_pair = row >= FIRST_PAIR
        if not is_pair and (meaning[0] in "PYN" or meaning == "Rp"):
            raise InputError(
                f"{where}: {HANDS[row]} against {self.columns[column]} says whether to split, but it is not a pair. "
                f"If the code means something else, use --codes. If the row is a pair: {ROWS_HINT}"
            )
        if meaning in ("Ph", "Pd", "Ps", "Pn"):
            allowed = self.rules.double_after_split and self.rules.double != "none"
            self.findings.assume(
                f"pairs marked to split only with doubling after a split are {'' if allowed else 'not '}split"
            )
            meaning = "P" if allowed else meaning[1].upper()
        stands = total >= (18 if soft else 17)
        if meaning == "D":
            stands &= "Ds" not in self.used
            self.findings.assume(
                "a bare D is double, else hit" + ("" if "Ds" in self.used else " (else stand from hard 17 and soft 18)")
            )
            return "Ds" if stands else "Dh"
        if meaning == "R":
            self.findings.assume("a bare R is surrender, else hit (else stand from 17; else split with 8,8)")
            return "Rp" if HANDS[row] in ("pair 8", "pair A") else "Rs" if stands else "Rh"
        return self.codes[UNSPLIT_ROW[row]][column] if meaning == "N" else "P" if meaning == "Y" else meaning

    def _with_surrender(self, code: str, hand: str, dealer: str) -> str:
        meaning, _ = self.surrenders.get((hand, dealer), ("N", None))
        return f"R{code[-1].lower()}" if meaning[0] in "YR" else code


def _spans(rows: list[int]) -> str:
    runs = [
        [row for _, row in run]
        for _, run in groupby(enumerate(rows), lambda item: (item[1] - item[0], HANDS[item[1]][:4]))
    ]
    return ", ".join(HANDS[run[0]] + (f"-{HANDS[run[-1]][5:]}" if run[1:] else "") for run in runs)
