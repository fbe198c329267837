"""Reading a strategy from a file or a folder, whatever its layout. Nothing that is read is ever run."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from upcard.errors import InputError, unknown
from upcard.formats.document import from_document, is_document
from upcard.formats.lines.reading import read_lines, seems_lines
from upcard.formats.reading.assemble import assemble
from upcard.formats.reading.entries import Findings, Reading
from upcard.formats.reading.grids import read_sheet
from upcard.formats.reading.labels import section_of
from upcard.formats.reading.nested import read_nested
from upcard.formats.reading.sheets import text_rows, workbook_sheets
from upcard.games.rules import Rules
from upcard.storage.files import decode, parse_json, read_bytes
from upcard.storage.yaml_files import parse_yaml
from upcard.strategy.page import NUMBERS_COUNT_CARDS
from upcard.strategy.strategy import Strategy

MAX_CHART_BYTES = 1_000_000
_MOST_FILES = 12
_SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".json", ".yaml", ".yml", ".xlsx", "")
_NOT_CHARTS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\xd0\xcf\x11\xe0": "an old Excel file",
}


def read_strategy(path: Path, rules: Rules, reading: Reading) -> Strategy:
    if (path / "strategy.json").is_file():
        return read_strategy(path / "strategy.json", rules, reading)
    if not path.is_dir():
        return parse_strategy(read_bytes(path, MAX_CHART_BYTES), str(path), rules, reading)
    if (path / "config.yaml").is_file():
        learners = [str(found.parent) for found in sorted(path.glob("*/strategy.json"))]
        raise InputError(f"{path} is a run: name one of its learners' folders ({', '.join(learners) or 'none yet'})")
    files = {file.name: file for file in sorted(path.iterdir()) if file.is_file() and file.suffix.lower() in _SUFFIXES}
    parts = {name: section_of(file.stem, loosely=True) for name, file in files.items()}
    if not any(parts.values()) or len(parts) > _MOST_FILES:
        raise InputError(f"{path} must hold one chart, in files with hard, soft and pair in their names")
    findings = Findings(sections={section: str(files[name]) for name, section in parts.items() if section})
    for name, section in parts.items():
        _find(read_bytes(files[name], MAX_CHART_BYTES), str(files[name]), section, reading, findings)
    return _strategy(findings, str(path), rules, reading)


def parse_strategy(data: bytes, source: str, rules: Rules, reading: Reading) -> Strategy:
    findings = Findings()
    document = _find(data, source, None, reading, findings)
    if document is None:
        return _strategy(findings, source, rules, reading)
    if isinstance(document, str):
        return read_lines(document, source, rules)
    strategy = from_document(document, source)
    return strategy if "name" in document else replace(strategy, name=Path(source).stem)


def _strategy(findings: Findings, source: str, rules: Rules, reading: Reading) -> Strategy:
    chart = assemble(findings, source, rules, reading)
    name = Path(source).stem or source
    return Strategy(chart, name=name, origin={"file": Path(source).name}, assumptions=tuple(findings.assumptions))


def _find(data: bytes, source: str, section: str | None, reading: Reading, findings: Findings) -> Any:
    """Add a file's entries to the findings; or return it whole, if it is Upcard's own JSON form or a text of lines."""
    for magic, kind in _NOT_CHARTS.items():
        if data.startswith(magic):
            raise InputError(f"{source} is {kind}, which can't be read. Save the chart as CSV, xlsx, JSON or text")
    if data.startswith(b"PK\x03\x04"):
        sheets = workbook_sheets(data, source)
        for name in _chosen(list(sheets), reading):
            findings.numbers_count_cards |= any(NUMBERS_COUNT_CARDS in row[0].text for row in sheets[name])
            read_sheet(sheets[name], section_of(name, loosely=len(sheets) > 1) or section, reading, findings)
        return None
    text, suffix = decode(data, source), Path(source).suffix.lower()
    findings.numbers_count_cards |= NUMBERS_COUNT_CARDS in text
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and re.match(r'\s*(\{\s*"|\[\s*[\[{])', text)):
        nested = parse_json(text, source)
    elif suffix in (".yaml", ".yml"):
        nested = parse_yaml(text, source)
    elif not section and seems_lines(text):
        return text
    else:
        read_sheet(text_rows(text, source), section, reading, findings)
        return None
    if is_document(nested):
        return nested
    read_nested(nested, source, section, reading, findings)
    return None


def _chosen(names: list[str], reading: Reading) -> list[str]:
    if reading.sheet is not None and reading.sheet not in names:
        raise unknown("sheet", reading.sheet, names)
    return names if reading.sheet is None else [reading.sheet]
