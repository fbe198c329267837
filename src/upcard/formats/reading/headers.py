"""Finding the dealer's cards in a row of cells."""

import re
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from upcard.formats.reading.cells import Spanned
from upcard.formats.reading.entries import Columns
from upcard.formats.reading.labels import dealer_columns
from upcard.games.squares import UP_CARDS
from upcard.strategy.markup import INSURE

_ENOUGH_CARDS = 7
_DEALER_TOTALS = {str(total) for total in range(4, 21)}


class Header(NamedTuple):
    places: Sequence[int]
    """Where its cells are in the row. Empty ones may lie between."""
    columns: Columns

    @property
    def names(self) -> set[str]:
        return {name for names in self.columns for name in names} - {INSURE}


def headers_in(cells: Sequence[str], totals: str | None = None) -> list[Header]:
    """Runs of cells that name most of the dealer's cards. Where `totals` is hard or soft, a number is such a total."""
    if (
        totals is None
        and "20" in cells
        and _DEALER_TOTALS.issubset(cells)
        and ("soft 13",) in map(dealer_columns, cells)
    ):
        totals = "hard"
    named = list(map(dealer_columns, cells, repeat(totals)))
    if len(named) - named.count(None) < 2:
        filled = list(filter(None, cells))
        return headers_in(words, totals) if len(filled) <= 3 < len(words := _unpacked(filled)) else []
    runs: list[dict[int, tuple[str, ...]]] = [{}]
    for place, (cell, names) in enumerate(zip(cells, named, strict=True)):
        if cell and (names is None or _starts_anew(list(runs[-1].values()), named[place : place + 3])):
            runs.append({})
        if names is not None:
            runs[-1][place] = names
    found = [Header(list(run), list(run.values())) for run in runs if run]
    # A row of numeric codes repeats itself; a header repeats only its tens.
    return [
        header
        for header in found
        if len(header.names) >= _ENOUGH_CARDS
        and sum(not isinstance(cells[place], Spanned) for place in header.places) - len(set(header.columns)) <= 4
    ]


def _starts_anew(run: Columns, ahead: Sequence[tuple[str, ...] | None]) -> bool:
    """With the other kind of column, or with the first cards again."""
    if not (run and run[0] and ahead[0]) or ahead[0] == (INSURE,):
        return False
    return (run[0][0] in UP_CARDS) != (ahead[0][0] in UP_CARDS) or (ahead == run[:3] and len(set(run)) > 2)


def _unpacked(cells: Sequence[str]) -> list[str]:
    """A header that is spaced among rows that are not, or packed as `23456789TA`."""
    if not any("7" in cell and "8" in cell for cell in cells):
        return []
    words = re.split(r"[\s,;|]+", " ".join(cells).lstrip("#/"))
    packed = re.compile(r"(?i)[0-9atjqk]{10,14}")
    return [card for word in words for card in (re.findall(r"1[01]|.", word) if packed.fullmatch(word) else [word])]


def short_header(cells: Sequence[str]) -> Header | None:
    """A table of surrenders often has only the dealer's 9, 10 and ace."""
    places = [place for place, cell in enumerate(cells) if cell]
    places = places[bool(places and not dealer_columns(cells[places[0]])) :]
    header = Header(places, [dealer_columns(cells[place]) or () for place in places])
    return header if all(header.columns) and len(header.names) == sum(map(len, header.columns)) >= 2 else None
