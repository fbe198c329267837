"""Charts with one cell to a line: a hand, a dealer's card and an action."""

import re
from collections.abc import Sequence

from upcard.errors import InputError, quoted
from upcard.formats.reading.entries import Entry, Findings, Text
from upcard.formats.reading.labels import dealer_columns, hand_label, plain, section_of
from upcard.formats.reading.plays import looks_like_code, meaning_of
from upcard.formats.reading.qualifiers import seems_qualified

_ACTION = re.compile(r"action|decision|move|\bplay\b|strategy|code|advice|recommend|policy")
_DEALER = re.compile(r"dealer|up ?card|\bup\b|showing")
_HAND = re.compile(r"hand|player|total|type|group|kind|soft|pair|split|\bace\b|category|rank|sum|table|section|^value$")
_QUALIFIER = re.compile(r"(?:is )?(free|doubled)(?: bet| hand)?|(?:min|num|n|number of)? ?(cards)(?: held)?")
_MISSING = ("", "na", "n/a", "nan", "none", "null", "-")


def read_records(rows: Sequence[Sequence[Text]], section: str | None, findings: Findings) -> bool:
    """Returns whether the rows are of this layout."""
    rows = [row for row in rows if any(cell.text for cell in row) and not row[0].text.startswith(("#", "//"))]
    for number, row in enumerate(rows[:20]):
        names = [plain(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", cell.text[:60])) for cell in row]
        dealers = [place for place, name in enumerate(names) if _DEALER.search(name)]
        actions = [place for place, name in enumerate(names) if _ACTION.search(name) and place not in dealers]
        actions.sort(key=lambda place: "strategy" in names[place])
        hands = [place for place, name in enumerate(names) if _HAND.search(name) and place not in dealers + actions]
        body = [
            line for line in rows[number + 1 :] if len(line) >= len(row) and sum(bool(cell.text) for cell in line) > 1
        ]
        if (
            len(dealers) == 1
            and actions
            and hands
            and body
            and dealer_columns(_cells(body[0], hands, len(row))[dealers[0]].text)
        ):
            for line in body:
                cells = _cells(line, hands, len(row))
                _enter(
                    _label(
                        {names[place]: cells[place].text for place in hands if not _QUALIFIER.fullmatch(names[place])}
                    )
                    + "".join(_qualifier(name, cell.text) for name, cell in zip(names, cells, strict=False)),
                    cells[dealers[0]],
                    cells[actions[0]],
                    section,
                    findings,
                )
            return True
    short = [[cell for cell in row if cell.text and plain(cell.text) not in ("vs", "v", "->", "=")] for row in rows]
    bare = [
        row
        for row in short
        if (3 <= len(row) <= 5 or (len(row) > 5 and seems_qualified(" ".join(cell.text for cell in row[:-2]))))
        and dealer_columns(row[-2].text)
        and looks_like_code(row[-1].text)
    ]
    if len(bare) < max(30, len(rows) / 2):
        return False
    findings.assume("each line is a hand, the dealer's card and an action")
    for row in bare:
        _enter(" ".join(cell.text for cell in row[:-2]), row[-2], row[-1], section, findings)
    return True


def _cells(line: Sequence[Text], hands: list[int], width: int) -> Sequence[Text]:
    """With an unquoted `8,8` put back together."""
    last = hands[-1]
    joined = ",".join(cell.text for cell in line[last : last + 2])
    if len(line) > width and line[width].text and hand_label(joined):
        return [*line[:last], Text(joined, line[last].where), *line[last + 2 :]]
    return line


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


def _enter(label: str, dealer: Text, action: Text, section: str | None, findings: Findings) -> None:
    columns = dealer_columns(dealer.text)
    if columns is None:
        raise InputError(f"{dealer.where}: {quoted(dealer.text)} is not a dealer's card")
    findings.entries.append(Entry(section, label, columns, action.text, action.where))
