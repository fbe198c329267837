"""Charts with one cell to a line: a hand, a dealer's card and an action."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from upcard.errors import InputError, quoted
from upcard.formats.reading.cells import Row, is_comment, joined
from upcard.formats.reading.entries import Block, Findings, Line
from upcard.formats.reading.labels import dealer_columns, hand_label, plain, section_of, words_of
from upcard.formats.reading.plays import is_play, meaning_of
from upcard.formats.reading.qualifiers import seems_qualified

_ACTION = re.compile(r"action|decision|move|\bplay\b|strategy|code|advice|recommend|policy")
_DEALER = re.compile(r"dealer|up ?card|\bup\b|showing")
_HAND = re.compile(r"hand|player|total|type|group|kind|soft|pair|split|\bace\b|category|rank|sum|table|section|^value$")
_QUALIFIER = re.compile(r"(?:is )?(free|doubled)(?: bet| hand)?|(?:min|num|n|number of)? ?(cards)(?: held)?")
_CHART = re.compile(r"\b(?:rules?|ruleset|game|variant|chart|decks)\b")
_JOINTS = frozenset(("", "vs", "v", "->", "="))
_MISSING = ("", "na", "n/a", "nan", "none", "null", "-")


class Cell(NamedTuple):
    chart: str
    label: str
    dealer: str
    code: str
    where: str
    section: str | None = None


def read_records(rows: Sequence[Row], sheet: str, section: str | None, findings: Findings) -> bool:
    """Returns whether the rows are of this layout."""
    data = [row for row in rows if not is_comment(row.cells[0])]
    found = next(filter(None, (_under(row.cells, data[number + 1 :]) for number, row in enumerate(data[:20]))), None)
    if not found and (found := _bare(data)):
        findings.assume("each line is a hand, the dealer's card and an action")
    if found:
        add_cells((cell._replace(chart=cell.chart or sheet, section=section) for cell in found), findings)
        used = {cell.where for cell in found}
        findings.prose += [joined(row.cells) for row in rows if row.where not in used]
    return bool(found)


def add_cells(cells: Iterable[Cell], findings: Findings) -> None:
    lines: dict[str, list[Line]] = {}
    for name, label, dealer, code, where, section in cells:
        if (columns := dealer_columns(dealer)) is None:
            raise InputError(f"{where}: {quoted(dealer)} is not a dealer's card")
        lines.setdefault(name, []).append(Line(section, label, [columns], [code], where))
    findings.blocks += [Block(name, (), own) for name, own in lines.items()]


def _under(header: Sequence[str], rows: Sequence[Row]) -> list[Cell]:
    """None, unless the header names columns for the hand, the dealer and the action."""
    if not _DEALER.search("|".join(names := list(map(words_of, header)))):
        return []
    dealers = [place for place, name in enumerate(names) if _DEALER.search(name) and not _CHART.search(name)]
    actions = [place for place, name in enumerate(names) if _ACTION.search(name) and place not in dealers]
    actions.sort(key=lambda place: "strategy" in names[place])
    hands = [place for place, name in enumerate(names) if _HAND.search(name) and place not in dealers + actions]
    charts = [place for place, name in enumerate(names) if _CHART.search(name) and place not in hands + actions]
    if not (len(dealers) == 1 and actions and hands):
        return []
    found = []
    for row in rows:
        if len(row.cells) >= len(names) and sum(map(bool, row.cells)) > 1 and list(row.cells) != list(header):
            cells = _rejoined(row.cells, hands[-1], len(names))
            label = _label({names[place]: cells[place] for place in hands if not _QUALIFIER.fullmatch(names[place])})
            label += "".join(map(_qualifier, names, cells))
            title = joined(cells[place] for place in charts)
            found.append(Cell(title, label, cells[dealers[0]], cells[actions[0]], row.where))
    return found if found and dealer_columns(found[0].dealer) else []


def _bare(rows: Sequence[Row]) -> list[Cell]:
    """None, unless most rows are a hand, a dealer's card and a code."""
    found = []
    for row in rows:
        cells = [cell for cell in row.cells if cell.lower() not in _JOINTS]
        if len(cells) >= 3 and dealer_columns(cells[-2]) and (len(cells[-1]) <= 3 or is_play(cells[-1])):
            label = joined(cells[:-2])
            found += [Cell("", label, cells[-2], cells[-1], row.where)] * (len(cells) <= 5 or seems_qualified(label))
    return found if len(found) >= max(30, len(rows) / 2) else []


def _rejoined(cells: Sequence[str], last: int, width: int) -> Sequence[str]:
    """With an unquoted `8,8` put back together."""
    hand = ",".join(cells[last : last + 2])
    return [*cells[:last], hand, *cells[last + 2 :]] if any(cells[width:][:1]) and hand_label(hand) else cells


def _qualifier(name: str, value: str) -> str:
    """What a column such as `free` or `cards` adds to the hand's label."""
    column, value = _QUALIFIER.fullmatch(name), plain(value)
    if column and column[1]:
        return f" {column[1]}" * (value in ("1", "x", column[1]) or meaning_of(value) == "Y")
    cards = column and re.fullmatch(r"([3-9]) ?\+?", value)
    return f" ({cards[1]}+ cards)" if cards else ""


def _label(fields: dict[str, str]) -> str:
    kinds, numbers = [], []
    for name, value in fields.items():
        flag = {"1": "Y", "0": "N"}.get(plain(value)) or meaning_of(value)
        kind = "pair" if re.search("pair|split", name) else "soft" if re.search(r"soft|\bace\b", name) else None
        if plain(value) in _MISSING or (kind and flag == "N"):
            continue
        if kind and flag == "Y" and "rank" not in name:
            kinds.append(kind)
        elif section_of(value):
            kinds.append(value)
        elif kind == "pair":
            return f"pair {value}"
        else:
            numbers.append(value)
    if "pair" in kinds:
        return "pair A" if "soft" in kinds else " ".join(["pair", *numbers])
    return " ".join(kinds + numbers)
