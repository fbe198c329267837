"""Finding the chart among rows of cells: under a header, on its side, one cell to a line, or bare."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile, zip_longest
from typing import NamedTuple

from upcard.errors import InputError, quoted
from upcard.formats.reading.entries import Entry, Findings, Reading, Text
from upcard.formats.reading.hands import ROWS_HINT, named_rows
from upcard.formats.reading.labels import dealer_columns, hand_label, is_qualified, plain, section_of
from upcard.formats.reading.plays import looks_like_code, meaning_of, steps_of
from upcard.formats.reading.qualifiers import GAPS, QUALIFIER_HINT, seems_qualified
from upcard.formats.reading.records import read_records
from upcard.games.squares import HANDS, UP_CARDS
from upcard.strategy.markup import INSURE

Row = Sequence[Text]
Columns = list[tuple[str, ...]]

_FOUR_GRIDS = re.compile(r"table ?\[ ?\(? ?(0|1|false|true) ?,? ?(0|1|false|true) ?\)? ?\]")
_MOST_LABEL_CELLS, _MOST_QUALIFIED_CELLS = 4, 9


class Header(NamedTuple):
    start: int
    columns: Columns

    @property
    def stop(self) -> int:
        return self.start + len(self.columns)


def read_sheet(rows: Sequence[Row], section: str | None, reading: Reading, findings: Findings) -> None:
    if read_records(rows, section, findings):
        return
    if len(rows) > 20 and [row[0].text for row in rows] == ["", *map(str, range(len(rows) - 1))]:
        rows = [row[1:] or row for row in rows]  # the row numbers that pandas writes
    blocks = _turned_blocks(rows, section)
    if _is_on_its_side(rows, blocks):
        findings.assume("the dealer's cards run down the side")
    else:
        side_by_side = max((_headers(row) for row in rows), key=len, default=[])
        edges = [0, *(header.stop for header in side_by_side[:-1]), None]
        blocks = [(section, [row[left:right] for row in rows]) for left, right in pairwise(edges)]
    grid = _Grid(reading, findings)
    for part, block in blocks:
        grid.read(block, part)
    grid.finish()


def _turned_blocks(rows: Sequence[Row], section: str | None) -> list[tuple[str | None, Sequence[Row]]]:
    """Each row of hands, with the dealers' rows below it, turned so that the hands run down."""
    blocks: list[tuple[str | None, list[Row]]] = []
    for row in rows:
        if len({cell.text for cell in row if hand_label(cell.text)}) >= 5 and not dealer_columns(row[0].text):
            blocks.append((section_of(row[0].text) or section, [row]))
        elif blocks and dealer_columns(row[0].text) and 2 * len(row) > len(blocks[-1][1][0]):
            blocks[-1][1].append(row)
        else:
            section = section_of(_joined(row)) or section
    for _, lines in blocks:
        if lines[1:] and len(lines[0]) == len(lines[1]) - 1:
            lines[0] = [Text("", lines[0][0].where), *lines[0]]
    return [(part, list(zip_longest(*lines, fillvalue=Text("", lines[0][0].where)))) for part, lines in blocks]


def given_columns(reading: Reading, findings: Findings) -> Columns:
    """For codes with no header over them."""
    if reading.columns is None:
        findings.assume("the columns are the dealer's 2 to 10, then the ace")
        return [(name,) for name in UP_CARDS]
    named = [dealer_columns(part) for part in reading.columns.split(",")]
    if not all(named):
        raise InputError(f"--columns must list the dealer's cards, as in A,2-10, not {quoted(reading.columns)}")
    return [(name,) for names in named for name in names or ()]


def _headers(row: Row, totals: str | None = None) -> list[Header]:
    """Runs of cells that name most of the dealer's cards."""
    texts = [cell.text for cell in row]
    if totals is None and _counts_dealer_totals(texts):
        totals = "hard"
    named = [dealer_columns(text, totals) for text in texts]
    found: list[Header] = []
    for is_run, group in groupby(enumerate(named), lambda item: item[1] is not None):
        places, columns = zip(*group, strict=True)
        distinct = {name for names in columns for name in names or ()}
        # A row of numeric codes repeats itself; a header repeats only its tens.
        one_kind = distinct <= {*UP_CARDS, INSURE} or distinct.isdisjoint(UP_CARDS)
        if is_run and one_kind and len(distinct) >= 7 and len(columns) - len(set(columns)) <= 4:
            found.append(Header(places[0], list(columns)))
    return found


def _few_columns(row: Row) -> Header | None:
    """A surrender table often has only the dealer's 9, 10 and ace."""
    start = int(not dealer_columns(row[0].text))
    columns = [dealer_columns(cell.text) or () for cell in row[start:] if cell.text]
    names = [name for names in columns for name in names]
    return Header(start, columns) if all(columns) and len(set(names)) == len(names) >= 2 else None


def _counts_dealer_totals(texts: list[str]) -> bool:
    return {str(total) for total in range(4, 21)} <= set(texts) and any(
        dealer_columns(text) == ("soft 13",) for text in texts
    )


def _is_on_its_side(rows: Sequence[Row], turned: Sequence[tuple[str | None, Sequence[Row]]]) -> bool:
    """Hands can pass for the dealer's, so take the way that has the likelier header, and upright in a tie."""

    def likelihood(line: Row) -> int:
        """2 for up-cards, 1 for exposed hands, and 0 where other hands follow on."""
        for header in _headers(line):
            if not any(hand_label(cell.text) for cell in line[header.stop : header.stop + 1]):
                shown = {name for names in header.columns for name in names} - {INSURE}
                return 2 if shown == set(UP_CARDS) else int(shown.isdisjoint(UP_CARDS))
        return 0

    if any(_FOUR_GRIDS.match(plain(_joined(row)[:100])) for row in rows):
        return False
    return bool(turned) and likelihood(turned[0][1][0]) > max(map(likelihood, rows[: 1 + len(turned[0][1][0])]))


class _Grid:
    def __init__(self, reading: Reading, findings: Findings) -> None:
        self.reading, self.findings = reading, findings
        self.found: list[tuple[str | None, str, Columns, Row]] = []
        self.guessed_columns: list[list[str]] = []

    def read(self, rows: Sequence[Row], section: str | None) -> None:
        header: Header | None = None
        totals = None
        for row, below in pairwise([*rows, []]):
            line = _joined(row)
            if grids := _FOUR_GRIDS.match(plain(line[:100])):
                section, totals = ("soft" if flag in ("1", "true") else "hard" for flag in grids.groups())
            elif headers := _headers(row, totals):
                header = headers[0]
                section = _opened(row[: header.start]) or section
            elif section == "surrender" and (few := _few_columns(row)):
                header = few
            elif opened := _opened(row):
                section = opened
                # "Late surrender" may be no more than a title.
                if opened != "surrender" or (below and (_few_columns(below) or hand_label(below[0].text))):
                    self.findings.sections.setdefault(opened, row[0].where)
            elif line and not line.startswith(("#", "//")) and (parts := self._label_and_codes(row, header)):
                label, columns, codes = parts
                # A part's name in a cell of its own holds for the rows below, where that cell is left empty.
                if len(label) > 1 and below and not below[0].text:
                    section = section_of(label[0].text) or section
                self.found.append((section, _joined(label), columns, codes))
            elif line:
                self.findings.prose.append(line)
                self._check_is_not_a_header(row, below, header)
                self._check_is_not_a_qualified_row(row)

    def finish(self) -> None:
        self._check_guessed_columns()
        for (section, _, columns, codes), label in zip(self.found, self._labels(), strict=True):
            for names, cell in zip(columns, codes, strict=True):
                self.findings.entries.append(
                    Entry(None if self.reading.rows else section, label, names, cell.text, cell.where)
                )

    def _label_and_codes(self, row: Row, header: Header | None) -> tuple[Row, Columns, Row] | None:
        """None for a line of prose."""
        row = self._spread(row, len(header.columns) if header else len(UP_CARDS))
        filled = [cell.text for cell in row if cell.text]
        known = sum(map(self._is_known, filled))
        labelled = list(_label_sizes(row))
        if header and labelled and is_qualified(_joined(row[: labelled[-1]])):
            row = _padded(row, header)
        if labelled and len(row) > labelled[-1]:
            rest = [cell.text for cell in row[labelled[-1] :] if cell.text]
            is_data = (
                (header or len(rest) >= 5)
                and 2 * sum(map(looks_like_code, rest)) >= len(rest)
                and (known >= min(3, len(header.columns) - 1 if header else 3) or len(row) >= 10)
            )
        else:
            is_data = known >= 6 and 3 * known >= 2 * len(filled)
        if not is_data:
            return None
        columns = header.columns if header else given_columns(self.reading, self.findings)
        size = self._label_size(row, labelled, header, len(columns))
        codes, beyond = row[size : size + len(columns)], [cell.text for cell in row[size + len(columns) :]]
        if columns[-1] == (INSURE,) and len(codes) == len(columns) - 1:
            columns = columns[:-1]
        if len(codes) < len(columns) or (beyond and beyond[0] and (meaning_of(beyond[0]) or beyond[0].isdecimal())):
            count = sum(bool(cell.text) for cell in row[size:])
            fix = "Add or remove cells there" if header else "Name the dealer's cards with --columns"
            raise InputError(f"{row[-1].where}: this row has {count} codes for {len(columns)} dealer columns. {fix}")
        if header is None and self.reading.columns is None:
            self.guessed_columns.append([plain(cell.text) for cell in codes])
        return row[:size], columns, codes

    def _is_known(self, text: str) -> bool:
        return bool(meaning_of(text) or text.isdecimal() or text in self.reading.codes or steps_of(text))

    def _check_is_not_a_qualified_row(self, row: Row) -> None:
        """Such a row often has few codes, and would pass for a note."""
        words = [cell.text for cell in row if cell.text]
        codes = len(list(takewhile(lambda word: self._is_known(word) and not word.isdecimal(), reversed(words))))
        label = " ".join(words[: len(words) - codes])
        names_a_hand = is_qualified(label) or (seems_qualified(label) and re.search(r"\d", label))
        if not (codes and names_a_hand) or label.startswith(("#", "//")):
            return
        if codes > 1:
            fix = "Give a cell for each dealer card, with - where it follows" if hand_label(label) else QUALIFIER_HINT
            raise InputError(f"{row[0].where}: the row for {quoted(label)} can't be read. {fix}")
        self.findings.assume(f"{quoted(' '.join(words))} ({row[0].where}) is a note, and not a row of the chart")

    def _spread(self, row: Row, width: int) -> Row:
        """A row that says `always hit`, as a merged cell does, or that has all of its letters in one cell."""
        *label, last = [cell for cell in row if cell.text]
        if not hand_label(_joined(label)) or any(meaning_of(cell.text) for cell in label[1:]):
            return row
        # Without the word, or a merged cell's empty neighbours, "soft 17, stand" is more likely the dealer's rule.
        if len(last.text) > 2 and meaning_of(last.text) and ("always" in last.text.lower() or len(row) > width):
            self.findings.assume("a row with one worded play has it against every card")
            return [*label, *[last] * width]
        if len(last.text) == width and all(map(meaning_of, last.text)):
            return [*label, *(last._replace(text=letter) for letter in last.text)]
        return row

    def _check_is_not_a_header(self, row: Row, below: Row, header: Header | None) -> None:
        is_full = len(row) >= len(UP_CARDS) and sum(any(map(str.isdigit, cell.text)) for cell in row) >= 7
        if is_full and len(row) <= len(below) and not header and not self.reading.columns:
            raise InputError(
                f"{row[0].where}: this looks like a header, but can't be read. Name its cards with --columns"
            )

    def _label_size(self, row: Row, labelled: list[int], header: Header | None, width: int) -> int:
        exact = max(index for index, cell in enumerate(row) if cell.text) + 1 - width
        if (
            exact == 0
            and not header
            and all(looks_like_code(cell.text) for cell in row)
            and (not labelled or row[1].text.isdecimal())
        ):
            return 0
        if exact in labelled:
            return exact
        if header and header.start in labelled and not (labelled[-1] > header.start and row[header.start].text):
            return header.start
        if labelled:
            return next(size for size in reversed(labelled) if row[size - 1].text)
        return max(exact, 0)

    def _labels(self) -> list[str]:
        labels = [label for _, label, _, _ in self.found]
        if self.reading.rows and labels:
            named = named_rows(self.reading.rows)
            if len(named) != len(labels):
                raise InputError(f"--rows names {len(named)} hands, but the file has {len(labels)} rows")
            return named
        if len(labels) == len(HANDS) and not any(labels):
            self.findings.assume("the rows are hard 4 to 21, soft 12 to 21, and pairs from 2 to A")
            return list(HANDS)
        if "" in labels:
            raise InputError(
                f"{self.found[labels.index('')][3][0].where}: this row doesn't say which hand it is for. {ROWS_HINT}"
            )
        return labels

    def _check_guessed_columns(self) -> None:
        """Charts play a 2 much as they play a 3, and an ace much as they play a ten, and hit more on the right."""
        from_second, from_last = (sum(row[0] != row[other] for row in self.guessed_columns) for other in (1, -1))
        hits_on_left = sum(row[:4].count("h") - row[-4:].count("h") for row in self.guessed_columns)
        if (from_second >= 8 and from_last <= from_second / 2.5) or hits_on_left >= 30:
            raise InputError(
                f"{self.found[0][3][0].where}: there is no header, and the first column looks like the ace's. "
                "Give the order with --columns, as A,2-10 or 2-10,A or A,10-2"
            )


def _label_sizes(row: Row) -> Iterator[int]:
    """Each number of leading cells that reads as a hand, as `hard`, `12` does, or an unquoted `8,8`."""
    for size in range(1, min(len(row), _MOST_QUALIFIED_CELLS) + 1):
        if size > 1 and meaning_of(row[size - 1].text):
            continue
        label = _joined(row[:size])
        if row[size - 1].text in GAPS and is_qualified(_joined(row[: size - 1])):
            return
        if hand_label(label) if size <= _MOST_LABEL_CELLS else is_qualified(label):
            yield size


def _padded(row: Row, header: Header) -> Row:
    """A qualified row whose gaps put its codes in their columns, with its last empty cells left off."""
    has_gaps = any(not cell.text for cell in row[header.start :])
    return [*row, *[Text("", row[-1].where)] * (header.stop - len(row))] if has_gaps else row


def _opened(heading: Row) -> str | None:
    section = section_of(text := _joined(heading))
    if section == "surrender" and re.search(r"(?i)after (a )?doubl|doubled|rescue", text):
        raise InputError(
            f"{heading[0].where}: name each row of a rescue table, as in 'doubled 14', and drop this heading"
        )
    return section


def _joined(cells: Row) -> str:
    return " ".join(cell.text for cell in cells if cell.text)
