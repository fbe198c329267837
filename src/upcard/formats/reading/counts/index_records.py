"""The records of an index table, from its grids and lists, and what each field is for."""

import re
from collections import defaultdict
from collections.abc import Iterator

from upcard.errors import InputError, quoted
from upcard.formats.reading.cells import Row, Sheet, joined
from upcard.formats.reading.content import Content
from upcard.formats.reading.counts.systems import NAMED_COUNTS, spellings_of
from upcard.formats.reading.counts.thresholds import NUMBER, Side, is_upper, side_in, with_signs
from upcard.formats.reading.entries import Findings, Reading
from upcard.formats.reading.fields import Record, records_in, records_of, role_of
from upcard.formats.reading.headers import Header, headers_in, short_header
from upcard.formats.reading.labels import dealer_columns, hand_label, plain, section_of
from upcard.formats.reading.panels import panels
from upcard.formats.reading.plays import meaning_of
from upcard.games.squares import UP_CARDS

VERSUS = re.compile(r"(?<![a-z])(?:versus|against|vs?(?![a-z]{2}))\.?")
_GAME_OR_COUNT = re.compile(rf"\b(?:[sh] ?17|{'|'.join(map(spellings_of, NAMED_COUNTS))})\b")
_ROLES = {
    "other": r"unheaded|unnamed.*|no\.?|id|"
    r".*\b(?:rank|order|priority|stderr|error|worth|gain|ev|notes?|comments?|name)\b.*",
    "usual": r".*\b(?:usual|basic|default|normal|otherwise|else|instead|bs)\b.*",
    "dealer": r"(?!.*\bvs?\b).*(?:dealer|up ?card|showing).*|vs?|against",
    "index": r".*\b(?:index|indices|count|tc|threshold|at|above|below|under|trigger|when|if|direction|op)\b.*|"
    + _GAME_OR_COUNT.pattern,
    "flag": r"(?:is )?(?:soft|pair)|usable ace",
    "hand": r".*(?:hand|player|situation|total|scenario|type|kind|action|play|departure|deviation|decision|move).*",
}


def index_records(content: Content) -> Iterator[Record]:
    for sheet in content.sheets:
        yield from _sheet_records(sheet) if sheet.aligned else map(_freed_of_title, _sheet_records(sheet))
    yield from records_in(content._replace(sheets=()), _is_header)


def _freed_of_title(record: Record) -> Record:
    """In spaced text a title such as `Index plays` looks like a header, until a sentence runs past its end."""
    is_sentence = any(VERSUS.search(plain(text)) for _, text in record.fields)
    if is_sentence and not all(name for name, _ in record.fields):
        return record._replace(fields=[("", text) for _, text in record.fields])
    return record


def _sheet_records(sheet: Sheet) -> Iterator[Record]:
    """A grid gives a record for each cell that has a number."""
    yield from (Record([("", joined(row.cells))], row.where) for row in [Row([sheet.name], ""), *sheet.prose])
    for panel in panels(sheet.rows, Findings(Reading())) if any(map(_grid_header, sheet.rows)) else [sheet.rows]:
        header: Header | None = None
        listed: list[Row] = []
        for row in panel:
            if opened := _grid_header(row):
                header = opened
                listed.append(Row([joined(row.cells[: header.places[0]])], row.where))
            elif header and (cells := _under(header, row, sheet.aligned)) is not None:
                yield from records_of(listed, _is_header)
                yield from cells
                listed = []
            else:
                listed.append(row)
                header = None if _is_header(list(map(plain, row.cells))) else header
        yield from records_of(listed, _is_header)


def _grid_header(row: Row) -> Header | None:
    """A row of indices can look like a few of the dealer's cards, but not like all, and has no A."""
    header = next(iter(headers_in(row.cells)), None) or short_header(row.cells)
    if header and len(header.names) >= len(UP_CARDS):
        return header
    if not header or any(map(dealer_columns, row.cells[: header.places[0]])):
        return None
    has_ace = plain(row.cells[header.places[-1]]) in ("a", "ace")
    return header if has_ace and len(header.places) >= 3 and header.names <= set(UP_CARDS) else None


def _under(header: Header, row: Row, aligned: bool) -> list[Record] | None:
    """None for a row that is not the grid's."""
    shift = 0 if aligned else len(row.cells) - 1 - header.places[-1]
    label = joined(row.cells[: max(header.places[0] + shift, 1)])
    if not hand_label(label) or VERSUS.search(plain(joined(row.cells))):
        return None
    if header.places[0] + shift < 1:
        raise InputError(f"{row.where}: spaces don't show which columns these are. Put a . in each empty cell")
    cells = zip(header.columns, (row.cells[place + shift :][:1] for place in header.places), strict=True)
    return [
        Record([("hand", label), ("dealer", dealer), ("index", cell[0])], row.where)
        for dealers, cell in cells
        for dealer in dealers
        if cell and NUMBER.search(cell[0])
    ]


def _is_header(names: list[str]) -> bool:
    """A game or a count may head a column of indices; but with no dealer's column beside it, it is in a title."""
    if any(NUMBER.search(_GAME_OR_COUNT.sub("", name)) or len(name) > 40 for name in names):
        return False
    roles = [role_of(name, _ROLES) for name in names if name]
    if any(map(_GAME_OR_COUNT.fullmatch, names)) and "dealer" not in roles:
        return False
    return {"hand", "index"} <= set(roles) and roles.count("other") + roles.count("unknown") <= len(roles) / 2


def texts_by_role(record: Record) -> tuple[dict[str, str], Side | None]:
    """Its words by role, and the side of the index that a field's name gives, as `at_or_above` does."""
    texts: dict[str, str] = defaultdict(str)
    side: Side | None = None
    for name, written in record.fields:
        role, text = role_of(name, _ROLES) or "hand", plain(written[:300]).replace("_", " ")
        if "insur" in name and NUMBER.search(text):
            role, text = "index", f"insurance {text}"
        elif name == "below" and text in ("true", "false", "yes", "no"):
            role, side = "other", "<" if meaning_of(text) == "Y" else None
        elif role == "flag":
            role, text = "hand", _flagged("pair" if "pair" in name else "soft", text)
        elif role == "unknown" and len(text.split()) <= 4:  # its value may say what its name doesn't
            role = "hand" if section_of(text) in ("hard", "soft", "pair") else role
            side = side if NUMBER.search(text) else side_in(text) or side
        elif role == "index" and meaning_of(text) and not NUMBER.search(text):  # as under "if below" and "if above"
            role, side = ("usual", side) if is_upper(side_in(name)) else ("hand", side_in(name))
        elif role == "index":
            _check_sign_shows(name, text, record.where)
            side, text = side_in(name) or side, re.sub(r"(?<=[a-z])(?=[-+<>\d])", " ", text)
        texts[role] = with_signs(f"{texts[role]} {text}".strip()[:300])
    return texts, side


def _flagged(kind: str, text: str) -> str:
    """What a column named for a kind of hand adds to the hand: it holds a flag, or the hand itself."""
    flag = {"1": "Y", "x": "Y", "0": "N"}.get(text) or meaning_of(text)
    return "" if flag == "N" else kind if flag == "Y" else text if section_of(text) else f"{kind} {text}"


def _check_sign_shows(name: str, text: str, where: str) -> None:
    if re.fullmatch(r"\([1-9]\d*\)", text):
        raise InputError(f"{where}: {quoted(text)} could be negative. Write it with its sign")
    if side_in(name) and re.search(r"\b(?:red|green|blue|yellow|black|bold|italics?|shaded|colou?red)\b", name):
        raise InputError(f"{where}: {quoted(name)} tells sides by their look. Write each in its cell, as in '< -2'")
