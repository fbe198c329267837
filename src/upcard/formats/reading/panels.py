"""Cutting a sheet into panels, in each of which the hands run down and there is one grid across."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from upcard.errors import InputError
from upcard.formats.reading.cells import Row, joined
from upcard.formats.reading.entries import Findings
from upcard.formats.reading.headers import headers_in
from upcard.formats.reading.labels import dealer_columns, hand_label, number_in, plain, section_of
from upcard.formats.reading.plays import is_play
from upcard.formats.reading.qualifiers import seems_qualified
from upcard.games.squares import UP_CARDS

Rows = Sequence[Row]

_FOUR_GRIDS = re.compile(r"table ?\[ ?\(? ?(0|1|false|true) ?,? ?(0|1|false|true) ?\)? ?\]")


def panels(rows: Rows, findings: Findings) -> list[Rows]:
    if len(rows) > 10 and _says_nothing([row.cells[0] for row in rows]):
        rows = [Row(cells[1:] or cells, where) for cells, where in rows]
    if turned := _turned(rows):
        findings.assume("the dealer's cards run down the side")
        return [turned]
    return _side_by_side(rows)


def _says_nothing(column: list[str]) -> bool:
    """As with the row numbers that pandas writes, or a caption merged down the side."""
    caption = column[len(column) // 2]
    is_caption = (
        2 * column.count(caption) > len(column) and set(column) <= {caption, ""} and not seems_qualified(caption)
    )
    return (
        is_caption and len(caption) > 4 and not section_of(caption, loosely=True) and not is_play(caption)
    ) or column == ["", *map(str, range(len(column) - 1))]


def four_grid_kinds(line: str) -> list[str] | None:
    """The classroom file heads each grid with whether the hand is soft, and whether the dealer's is."""
    flags = _FOUR_GRIDS.match(plain(line[:100]))
    return flags and ["soft" if flag in ("1", "true") else "hard" for flag in flags.groups()]


def _side_by_side(rows: Rows) -> list[Rows]:
    """A grid with no labels beside it shares those of the first."""
    headers = max((headers_in(row.cells) for row in rows), key=len, default=[])
    if len(headers) < 2:
        return [rows]
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    edges = [0]
    for left, right in pairwise(headers):
        between = range(left.places[-1] + 1, right.places[0])
        after_gaps = [place + 1 for place in between if place not in used and place + 1 in used]
        edges.append(max(after_gaps, default=between.start))
        for cells, where in rows:
            last, beyond, after, *_ = *cells[between.start - 1 :], "", "", ""
            is_out_of_place = bool(between) or number_in(after) is not None
            if is_out_of_place and is_play(last) and is_play(beyond) and not section_of(beyond):
                raise InputError(f"{where}: this row has a code too many, in column {between.start + 1}")
    found: list[Rows] = []
    for header, (start, stop) in zip(headers, pairwise([*edges, None]), strict=True):
        has_labels = any(hand_label(joined(row.cells[start : header.places[0]])) for row in rows)
        shared = 0 if has_labels or not start else headers[0].places[0]
        found.append(
            [Row([*cells[:shared], *cells[start:stop]], where) for cells, where in rows if any(cells[start:stop])]
        )
    return found


def _turned(rows: Rows) -> Rows:
    """If the hands run across: each row of them, with the dealers' rows below it, turned upright."""
    runs: list[list[Row]] = []
    for row in rows:
        top = runs[-1][0].cells if runs else []
        if dealer_columns(row.cells[0]) and 2 * len(row.cells) > len(top) and _has_hands(top):
            runs[-1].append(row)
        else:
            runs.append([row])
    first = next((run for run in runs if run[1:]), None)
    if not first:
        return []
    # Hands can pass for the dealer's, so take the way that has the likelier header, and upright in a tie.
    upright = max(_likelihood(row.cells) for row in [*rows[: 1 + len(first)], first[0]])
    if _likelihood([row.cells[0] for row in first[1:]]) <= upright or any(
        four_grid_kinds(joined(row.cells)) for row in rows
    ):
        return []
    return [row for run in runs for row in (_transposed(run) if run[1:] else run)]


def _has_hands(cells: Sequence[str]) -> bool:
    return len(cells) >= 5 and not dealer_columns(cells[0]) and len(set(filter(hand_label, cells))) >= 5


def _transposed(run: Rows) -> list[Row]:
    hands = run[0].cells
    if all(len(row.cells) > len(hands) for row in run[1:]) and not section_of(hands[0]):
        hands = ["", *hands]
    end = max(place for place, cell in enumerate(hands) if cell) + 1
    for cells, where in run[1:]:
        if any(map(is_play, cells[end : end + 1])):
            raise InputError(f"{where}: this row has more codes than there are hands. Remove cells there")
    columns = zip_longest(hands, *(row.cells for row in run[1:]), fillvalue="")
    return [Row(cells, f"{run[0].where}, column {n}") for n, cells in enumerate(columns, 1) if any(cells)]


def _likelihood(cells: Sequence[str]) -> int:
    """That it is a header: 2 for up-cards, 1 for exposed hands, and 0 where other hands follow on."""
    for header in headers_in(cells):
        if not any(map(hand_label, cells[header.places[-1] + 1 :][:1])):
            return 2 if header.names == set(UP_CARDS) else int(header.names.isdisjoint(UP_CARDS))
    return 0
