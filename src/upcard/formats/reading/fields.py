"""A file as records of named fields, whether they are rows under a header, or keys and values."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from upcard.formats.reading.cells import Row, Spanned, within_limits
from upcard.formats.reading.content import Content, leaves
from upcard.formats.reading.labels import words_of

UNHEADED = "unheaded"
"""The name of a column that has none in its header, such as the row numbers that pandas writes."""
_NOT_NAMES = {"true", "false", "a", "t", "ace", "ten", "aa", "tt"}


class Record(NamedTuple):
    fields: Sequence[tuple[str, str]]
    """Names and texts. A key, or a cell under no header, has an empty name."""
    where: str


def role_of(name: str, roles: Mapping[str, str]) -> str:
    """The first role whose pattern fits a field's name. A field with no name has none."""
    fitting = (role for role, pattern in roles.items() if re.fullmatch(pattern, name))
    return next(fitting, "unknown") if name else ""


def records_in(content: Content, is_header: Callable[[list[str]], bool]) -> Iterator[Record]:
    for sheet in content.sheets:
        yield from records_of(sheet.rows, is_header)
    if (rows := _by_column(content)) and is_header(list(map(words_of, rows[0].cells))):
        yield from records_of(rows, is_header)
        return
    for keys, value, where in leaves(content, _is_record):
        lead = [("", key) for key in keys]
        if isinstance(value, list) and any(isinstance(item, list) for item in value):
            rows = [
                Row(list(map(_text, item if isinstance(item, list) else [item])), f"{where}, item {number}")
                for number, item in enumerate(value, 1)
            ]
            yield from (Record([*lead, *fields], place) for fields, place in records_of(rows, is_header))
        elif isinstance(value, list) and any(isinstance(item, dict | str) for item in value):
            yield from (Record([*lead, *_fields(item)], f"{where}, item {n}") for n, item in enumerate(value, 1))
        else:
            yield Record([*lead, *_fields(value)], where)


def _by_column(content: Content) -> list[Row]:
    """The table in data that has a list or a mapping for each column, as pandas writes by default."""
    named = content.nested if isinstance(content.nested, dict) and 1 < len(content.nested) < 20 else {}
    columns = [dict(enumerate(column)) if isinstance(column, list) else column for column in named.values()]
    if not columns or not all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return []
    if not all(_is_flat(value) for column in columns for value in column.values()):
        return []
    rows = (Row([str(key), *(_text(one[key]) for one in columns)], f"{content.source}, at {key}") for key in columns[0])
    return within_limits([Row(["", *named], content.source), *rows], content.source)


def records_of(rows: Sequence[Row], is_header: Callable[[list[str]], bool]) -> Iterator[Record]:
    names: list[str] = []
    for row in rows:
        cells = _bracketed(row.cells)
        if is_header(words := [words_of(cell.lstrip("#/ ")) for cell in cells]):
            names = [name or UNHEADED for name in words]
            continue
        is_prose = sum(bool(cell) and not isinstance(cell, Spanned) for cell in cells) < 2
        named = zip_longest([] if is_prose else names, cells, fillvalue="")
        yield Record(
            [(name, cell) for name, cell in named if cell and not (is_prose and isinstance(cell, Spanned))], row.where
        )


def _bracketed(cells: Sequence[str]) -> list[str]:
    """With what is in brackets as one cell, as an unquoted `(14, 10, False)` is."""
    found: list[str] = []
    for cell in cells:
        if found and sum(map(found[-1].count, "([")) > sum(map(found[-1].count, ")]")):
            found[-1] += f", {cell}" * bool(cell)
        else:
            found.append(cell)
    return found


def _is_record(data: Any) -> bool:
    """A mapping of names, and not of hands or states, to plain values; or a list of such."""
    if isinstance(data, list):
        return all(isinstance(item, dict) and _is_record(item) for item in data)
    if not isinstance(data, dict) or not all(map(_is_flat, data.values())):
        return False
    names = set(map(words_of, data))
    return all(re.fullmatch(r"[a-z ]+|q ?\d", name) for name in names) and not names <= _NOT_NAMES


def _is_flat(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, list | dict) for item in items) and not (items[1:] and isinstance(items[0], str))


def _fields(value: Any) -> list[tuple[str, str]]:
    if isinstance(value, dict):
        return [(words_of(name), _text(item)) for name, item in value.items() if item is not None]
    return [("", _text(value))]


def _text(value: Any) -> str:
    if not isinstance(value, list):
        return "" if value is None else "..." if isinstance(value, dict) else str(value).strip()[:300]
    return f"[{', '.join('...' if isinstance(item, list | dict) else str(item) for item in value[:20])}]"
