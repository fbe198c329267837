"""Charts in JSON and YAML of other people's shapes."""

import re
from collections.abc import Iterator
from typing import Any

from upcard.errors import InputError, quoted
from upcard.formats.reading.entries import Entry, Findings, Reading, Text
from upcard.formats.reading.grids import read_sheet
from upcard.formats.reading.labels import dealer_columns, hand_label, section_of
from upcard.formats.reading.plays import meaning_of
from upcard.formats.reading.qualifiers import QUALIFIER_HINT, seems_qualified
from upcard.games.squares import UP_CARDS
from upcard.storage.yaml_files import MAX_DEPTH, MAX_VALUES
from upcard.strategy.markup import INSURE

Path = tuple[str, ...]

_ABOUT_SOMETHING_ELSE = re.compile(r"(?i)rules|meta|metadata|legend|key|codes|notes?|options|config")
_NOT_THE_CHART = ("deviations", "indices")
_PLAY_KEY = re.compile(r"(?i)(best_?)?(action|play|move|decision|code)")


def read_nested(data: Any, source: str, section: str | None, reading: Reading, findings: Findings) -> None:
    header: list[Text] = []
    lines: list[list[Text]] = []
    cells: list[tuple[Path, Text]] = []
    for number, (path, value) in enumerate(_leaves(data, (), source)):
        where = f"{source}, at {'.'.join(key[:30] for key in path) or 'the top'}"
        if number > MAX_VALUES:
            raise InputError(f"{source} holds more than the limit of {MAX_VALUES:,} values")
        keys = tuple(
            key for key in path if section_of(key) or hand_label(key) or dealer_columns(key) or _split_key(key)
        )
        part = next(filter(None, map(section_of, reversed(path))), section)
        row = _as_row(value)
        if row or (keys and meaning_of(_text(value))):
            _check_qualifiers(path, keys, where)
        squares = sum(not section_of(key) for key in keys)
        if part and (squares or isinstance(value, list) or (path and section_of(path[0]) and path[1:])):
            findings.sections.setdefault(part, where)
        if any(_ABOUT_SOMETHING_ELSE.fullmatch(key) for key in path[-2:]) and not row:
            findings.prose.append(f"{path[-1]} = {_text(value)}")
        elif part == "surrender" and squares == 1 and row and all(map(dealer_columns, row)):
            cells += [((*keys, dealer), Text("Y", where)) for dealer in row]
        elif isinstance(value, list) and row is None:
            read_sheet(_under(header, _table(value, where)), part, reading, findings)
        elif row and {name for text in row for name in dealer_columns(text) or ()} >= set(UP_CARDS):
            header = [Text(text, where) for text in ["", *row]]
        elif row and keys:
            lines.append([Text(text, where) for text in [_label(keys), *row]])
        elif squares == 1 and (hand_and_dealer := _split_key(keys[-1])):
            cells.append(((*keys[:-1], *hand_and_dealer), Text(_text(value), where)))
        elif part and squares == 1 and path[-1] == keys[-1] and isinstance(value, str) and meaning_of(value):
            lines.append([Text(text, where) for text in (_label(keys), *[value] * len(UP_CARDS))])
        elif keys and (path[-1] == keys[-1] or _PLAY_KEY.fullmatch(path[-1])):
            cells.append((keys, Text(_text(value), where)))
    if lines:
        read_sheet(_under(header, lines), section, reading, findings)
    _enter_cells(
        [(keys, cell) for keys, cell in cells if sum(not section_of(key) for key in keys) >= 2],
        section,
        findings,
    )


def _check_qualifiers(path: Path, keys: Path, where: str) -> None:
    """A key that isn't understood is passed over, which would give its plays to the plain hand, or to none."""
    names_a_hand = sum(not section_of(key) for key in keys) > (path[-1:] == keys[-1:])
    for key in path:
        is_bare = re.fullmatch(r"(?i)(free|doubled|rescue|\d\+? ?cards)([ _](hard|soft|hands?))?", key)
        if key not in keys and (is_bare or (seems_qualified(key) and re.search(r"\d", key) and not names_a_hand)):
            raise InputError(f"{where}: {quoted(key)} is not a hand that a chart has. {QUALIFIER_HINT}")


def _under(header: list[Text], rows: list[list[Text]]) -> list[list[Text]]:
    return [header, *rows] if header else rows


def _leaves(data: Any, path: Path, source: str) -> Iterator[tuple[Path, Any]]:
    if len(path) > MAX_DEPTH:
        raise InputError(f"{source} is nested deeper than the limit of {MAX_DEPTH} levels")
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _leaves(value, (*path, key), source) if key.lower() not in _NOT_THE_CHART else ()
    elif isinstance(data, list) and len(data) < 100 and all(map(_holds_a_row, data)):
        for record in data:
            *label, row = sorted(record.values(), key=lambda value: isinstance(value, list | dict))
            yield from _leaves(row, (*path, *map(_text, label)), source)
    elif (
        isinstance(data, list) and sum(len(item) if isinstance(item, list | dict) else 1 for item in data) > MAX_VALUES
    ):
        raise InputError(f"{source} holds more than the limit of {MAX_VALUES:,} values")
    else:
        yield path, data


def _holds_a_row(record: Any) -> bool:
    """As `{hand: 12, actions: [...]}` does."""
    return isinstance(record, dict) and sum(isinstance(value, list | dict) for value in record.values()) == 1


def _text(value: Any) -> str:
    return "" if value is None else "..." if isinstance(value, list | dict) else str(value).strip()


def _as_row(value: Any) -> list[str] | None:
    """A list of codes, or codes in one string, spaced or not."""
    if isinstance(value, list):
        return None if any(isinstance(item, list | dict) for item in value) else [_text(item) for item in value]
    if not isinstance(value, str) or len(value) > 200 or meaning_of(value):
        return None
    words = re.split(r"[\s,;|]+", value.strip())
    codes = words if len(words) > 1 else list(value)
    return codes if len(codes) >= 10 and sum(meaning_of(code) is not None for code in codes) > 5 else None


def _table(items: list[Any], where: str) -> list[list[Text]]:
    """From a list of lists, or of records."""
    names = list(dict.fromkeys(name for item in items if isinstance(item, dict) for name in item))[:60]
    names.sort(key=lambda name: dealer_columns(name) is not None)
    rows = [names] if names else []
    for item in items:
        rows.append(
            [item.get(name) for name in names] if isinstance(item, dict) else item if isinstance(item, list) else [item]
        )
    return [
        [Text(_text(value), f"{where}, item {number}") for value in row[:60]]
        for number, row in enumerate(rows, not names)
    ]


def _split_key(key: str) -> Path:
    """A hand and a dealer's card in one key, such as `16_vs_10` or `A7,9`."""
    parts = re.fullmatch(r"\(?(.{1,40}?)[ _]*(?:vs?\.?|[,_|:-])[ _]*(\w{1,5})\)?", key)
    return (parts[1], parts[2]) if parts and hand_label(parts[1]) and dealer_columns(parts[2]) else ()


def _label(keys: Path) -> str:
    """A part's name is left out where the hand speaks for itself, as A,A does among soft hands."""
    joined = " ".join(section_of(key) or key for key in keys)
    return joined if hand_label(joined) else keys[-1]


def _enter_cells(cells: list[tuple[Path, Text]], section: str | None, findings: Findings) -> None:
    """The dealer's key is the last or the first of the two that aren't a part's name."""
    named = [[key for key in keys if not section_of(key)] for keys, _ in cells]

    def likelihood(place: int) -> int:
        shown = [dealer_columns(keys[place]) for keys in named]
        return 0 if None in shown else 1 + all(name in (*UP_CARDS, INSURE) for names in shown for name in names or ())

    place = max((-1, 0), key=likelihood)
    for (keys, cell), names in zip(cells, named, strict=True):
        dealers = dealer_columns(names[place])
        if dealers is None:
            raise InputError(f"{cell.where}: {names[place][:30]!r} is not a dealer's card")
        part = next(filter(None, map(section_of, reversed(keys))), section)
        findings.entries.append(
            Entry(part, " ".join(names[:-1] if place else names[1:]), dealers, cell.text, cell.where)
        )
