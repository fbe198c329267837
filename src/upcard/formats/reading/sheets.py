"""Turning text, HTML and workbooks into rows of cells."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from html.parser import HTMLParser
from itertools import islice

from upcard.errors import InputError
from upcard.formats.reading.entries import Text
from upcard.formats.reading.labels import dealer_columns
from upcard.formats.reading.plays import meaning_of

MAX_LINES = 5_000
MAX_COLUMNS = 200
MAX_CELLS = 60_000
MAX_UNPACKED_BYTES = 4_000_000
MAX_SHEETS = 30

Rows = list[list[Text]]

_SEPARATORS = ("\t", ";", "|", ",", "&", " ")
_RULE = re.compile(r"[-=+:|_ \t\u2500-\u257f]*")
_LATEX = re.compile(r"\\(?:cellcolor|rowcolor|color)(?:\[\w*\])?\{[^}]*\}|\\[a-zA-Z]+|\\\\|[{}]")


def text_rows(text: str, source: str) -> Rows:
    if re.search(r"<table[ >]", text, re.IGNORECASE):
        parser = _Tables(source)
        try:
            parser.feed(text)
        except InputError:
            raise
        except (AssertionError, ValueError):  # how the parser meets a bad <![ section, or an endless &# number
            raise InputError(f"{source}, line {parser.getpos()[0]}: not valid HTML") from None
        return _within_limits(parser.rows, source)
    lines = text.replace("\xa0", " ").replace("\u2502", "|").split("\n")
    if len(lines) > MAX_LINES or max(map(len, lines)) > 20 * MAX_COLUMNS:
        raise InputError(
            f"{source} is beyond the limit for a chart: {MAX_LINES:,} lines of {20 * MAX_COLUMNS:,} characters"
        )
    if "\\begin{tabular" in text:
        lines = [_LATEX.sub("", line) for line in lines]
    numbered = [(number, line) for number, line in enumerate(lines, 1) if not _RULE.fullmatch(line)]
    sample = [line for _, line in numbered[:: len(numbered) // 60 + 1]]
    # Spaces also part the cells of any padded file, so they must do far better to be taken for the separator.
    separator = max(_SEPARATORS, key=lambda one: _recognised(sample, one) * (0.3 if one == " " else 1))
    rows = ([Text(cell, f"{source}, line {number}") for cell in _split(line, separator)] for number, line in numbered)
    return _within_limits(rows, source)


def workbook_sheets(data: bytes, source: str) -> dict[str, Rows]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{source} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            if len(book.worksheets) > MAX_SHEETS:
                raise InputError(f"{source} has more than the limit of {MAX_SHEETS} sheets")
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                rows = (
                    [
                        Text(_cell_text(value), f"{source}, sheet {sheet.title}, row {number}")
                        for value in row[: MAX_COLUMNS + 1]
                    ]
                    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), MAX_LINES), 1)
                )
                sheets[sheet.title] = _within_limits(rows, source)
            return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file causes, of any class
        raise InputError(f"{source} is not a workbook that can be read ({type(error).__name__})") from None


def _cell_text(value: object) -> str:
    # A spreadsheet takes 2-2 or 4-8 for a date. The smaller number came first, in either order of day and month.
    if isinstance(value, datetime.date):
        return "{}-{}".format(*sorted((value.month, value.day)))
    return "" if value is None else str(value).strip()


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [word.strip('"') for word in line.replace("|", " ").split()]
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _recognised(lines: list[str], separator: str) -> int:
    cells = islice((cell for line in lines for cell in _split(line, separator)), 3000)
    return sum(bool(cell.isdecimal() or meaning_of(cell) or dealer_columns(cell)) for cell in cells if cell)


def _within_limits(rows: Iterable[list[Text]], source: str) -> Rows:
    kept: Rows = []
    widest = 0
    for row in rows:
        while len(row) > MAX_COLUMNS and not row[-1].text:
            row.pop()
        if any(cell.text for cell in row):
            kept.append(row)
            widest = max(widest, len(row))
        if widest > MAX_COLUMNS or widest * len(kept) > MAX_CELLS:
            raise InputError(f"{source} is beyond the limit for a chart: {MAX_COLUMNS} columns and {MAX_CELLS:,} cells")
    return kept


class _Tables(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source
        self.rows: Rows = [[]]
        self.reading = False
        self.tags = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags += 1
        if self.tags > MAX_CELLS:
            raise InputError(f"{self.source} is beyond the limit for a chart: {MAX_CELLS:,} tags")
        if tag in ("tr", "caption", "h1", "h2", "h3", "h4"):
            self.rows.append([])
        if tag in ("td", "th", "caption", "h1", "h2", "h3", "h4"):
            self.rows[-1].append(Text("", f"{self.source}, line {self.getpos()[0]}"))
            self.reading = True

    def handle_endtag(self, tag: str) -> None:
        self.reading &= tag not in ("td", "th", "tr", "table", "caption", "h1", "h2", "h3", "h4")

    def handle_data(self, data: str) -> None:
        if self.reading and self.rows[-1]:
            cell = self.rows[-1][-1]
            self.rows[-1][-1] = cell._replace(text=f"{cell.text} {data}".strip()[:200])
