"""Index plays as counters keep them: tables, lists and grids."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from upcard.errors import InputError, quoted, warn
from upcard.formats.reading.cells import Row, Sheet, joined
from upcard.formats.reading.content import Content
from upcard.formats.reading.counts.headings import Heading
from upcard.formats.reading.counts.thresholds import NUMBER, Side, Threshold, is_upper, side_in, whole_count, with_signs
from upcard.formats.reading.entries import Findings, Line, Reading
from upcard.formats.reading.fields import Record, records_in, records_of, role_of
from upcard.formats.reading.hands import rows_by_label
from upcard.formats.reading.headers import Header, headers_in, short_header
from upcard.formats.reading.labels import dealer_columns, hand_label, plain, section_of
from upcard.formats.reading.panels import panels
from upcard.formats.reading.plays import meaning_of
from upcard.formats.reading.qualifiers import seems_qualified
from upcard.games.squares import UP_CARDS
from upcard.strategy.indices import Index

MAX_PLAYS = 3_000

_ACTIONS = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
"""Of two plays, an index is for the one that comes later here."""
_ROLES = {
    "other": r"unheaded|unnamed.*|no\.?|id|"
    r".*\b(?:rank|order|priority|stderr|error|worth|gain|ev|notes?|comments?|name)\b.*",
    "usual": r".*\b(?:usual|basic|default|normal|otherwise|else|instead|bs)\b.*",
    "dealer": r"(?!.*\bvs?\b).*(?:dealer|up ?card|showing).*|vs?|against",
    "index": r".*\b(?:index|indices|count|tc|threshold|at|above|below|under|trigger|when|if|direction|op)\b.*",
    "flag": r"(?:is )?(?:soft|pair)|usable ace",
    "hand": r".*(?:hand|player|situation|total|scenario|type|kind|action|play|departure|deviation|decision|move).*",
}
_VERSUS = re.compile(r"(?<![a-z])(?:versus|against|vs?(?![a-z]{2}))\.?")
_NOT_COUNTS = re.compile(r"illustrious 18|\bfab (?:4|four)\b|\d[ -]decks?\b|pays \d ?(?:to|:) ?1")
_LONGEST_BARE_PLAY = 8
_EXAMPLE = "Write each as in '16 vs 10 stand at +0'"


class _Told(NamedTuple):
    line: Line
    play: str | None
    usual: str | None
    threshold: Threshold


def read_indices(content: Content) -> list[Index]:
    heading, told, found, doubts = Heading(), [], [], []
    records = chain(*map(_sheet_records, content.sheets), records_in(content._replace(sheets=()), _is_header))
    for number, record in enumerate(records):
        _check_limit(number, content.source)
        texts, side = _texts(record)
        whole = " ".join(filter(None, [texts["hand"], texts["dealer"], texts["index"]]))
        if "insur" in whole and (index := _insurance(_NOT_COUNTS.sub("", whole), side, record.where)):
            found.append((index, record.where))
        elif "insur" in whole:
            doubts += [record.where] * bool(NUMBER.search(_NOT_COUNTS.sub("", whole)))
        elif one := _told(texts, side, heading, record.where):
            told.append(one)
            heading = heading._replace(is_used=True)
        elif texts["dealer"] or texts["index"] or _seems_a_play(whole):
            raise InputError(f"{record.where}: {quoted(whole)} can't be read as an index play. {_EXAMPLE}")
        else:
            heading = heading.after(whole)
    if not (found or told):
        raise InputError(f"{content.source} holds no index plays. {_EXAMPLE}")
    if doubts and not found:
        warn(f"{doubts[0]} is taken as a note. If it is an index, write it as in 'Insurance +3'")
    return _each_once([*found, *_indices(told, content.source)])


def _check_limit(plays: int, source: str) -> None:
    if plays > MAX_PLAYS:
        raise InputError(f"{source} holds more than the limit of {MAX_PLAYS:,} plays and notes")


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
    if not hand_label(label) or _VERSUS.search(plain(joined(row.cells))):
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
    if any(NUMBER.search(name) or len(name) > 40 for name in names):
        return False
    roles = [role_of(name, _ROLES) for name in names if name]
    return {"hand", "index"} <= set(roles) and roles.count("other") + roles.count("unknown") <= len(roles) / 2


def _texts(record: Record) -> tuple[dict[str, str], Side | None]:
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


def _seems_a_play(text: str) -> bool:
    """It has a number against a card, or hardly anything but numbers."""
    words = _plays_in(text)[1].split()
    numbers = sum(bool(NUMBER.search(word)) for word in words)
    return bool(re.search(rf"\d.*{_VERSUS.pattern} ?(?:\d|[at]\b)", text)) or numbers >= max(2, 0.7 * len(words))


def _insurance(text: str, side: Side | None, where: str) -> Index | None:
    """None for prose about it. A number before the word may be a list's own, unless it has a sign."""
    rest = re.sub(r"^\S*(?: (?:vs?\.?|against|any|a|ace|11(?= \S)|-(?= \D)))*", "", text[text.index("insur") :])
    if not NUMBER.search(rest) and (signed := re.search(r"(?<!\S)[^\d.]*[-+]\d.*", text)):
        rest = signed[0]
    numbers = NUMBER.findall(rest)
    if len(numbers) != 1:
        return None
    at = Threshold(whole_count(numbers[0], where), side_in(rest) or side)
    declines = bool(re.search(r"\b(?:no|dont|never|decline) (?:take )?insur", text)) and text.count("insur") == 1
    return Index.parse({"action": "insure", "at": at.turn, "below": is_upper(at.side) != declines}, where)


def _told(texts: dict[str, str], side: Side | None, heading: Heading, where: str) -> _Told | None:
    """None if it names no hand and dealer's card."""
    plays, rest = _plays_in(texts["hand"])
    more, index = _plays_in(texts["index"])
    if not (situation := _situation(f"{rest} vs {texts['dealer']}" if texts["dealer"] else rest, bool(index))):
        return None
    label, dealers, rest = situation
    numbers = NUMBER.findall(index := index or rest)
    if len(numbers) != 1:
        raise InputError(f"{where}: {label} against {dealers[0]} needs one count, not {quoted(index)}. {_EXAMPLE}")
    plays = list(dict.fromkeys([*plays, *more]))
    plays = plays if re.search("instead|else|otherwise", texts["hand"] + texts["index"]) else plays[::-1]
    if "N" in plays:  # as in "don't split"
        plays.sort(key=lambda play: play != "N")
    play, usual = plays[0] if plays else heading.play, next(iter(plays[1:] + _plays_in(texts["usual"])[0]), None)
    threshold = Threshold(whole_count(numbers[0], where), side_in(index) or side or heading.side_for(play))
    section = "pair" if "P" in (play, usual) else None if heading.section == "surrender" else heading.section
    return _Told(Line(section, label, [dealers], [], where), play, None if usual == play else usual, threshold)


def _plays_in(text: str) -> tuple[list[str], str]:
    """The plays that some words name, and the other words."""
    words = re.sub(r"do not|dont", "no", re.sub(r"[:;()]|,(?= )|-+>|\u2192", " ", text)).split()
    plays = [meaning_of(word) for word in words]
    return [play[0] for play in plays if play and play != "Y"], " ".join(
        word for word, play in zip(words, plays, strict=True) if not play
    )


def _situation(text: str, index_is_apart: bool) -> tuple[str, tuple[str, ...], str] | None:
    """The hand, the dealer's cards, and the words that may hold the index."""
    if versus := _VERSUS.search(text):
        before = text[: versus.start()].split()
        after = [word for word in text[versus.end() :].split() if word not in ("an", "the", "dealer", "dealers")]
        is_article = after[:1] == ["a"] and sum(bool(NUMBER.search(word)) for word in after) + index_is_apart > 1
        after = after[is_article:]
    else:
        words = text.split()
        if len(words) > _LONGEST_BARE_PLAY:
            return None
        numbers = [place for place, word in enumerate(words) if NUMBER.search(word)]
        cards = [place for place, word in enumerate(words) if dealer_columns(word)]
        last = max((place for place in cards if index_is_apart or place < max(numbers, default=0)), default=0)
        before, after = words[:last], words[last:]
    if not (after and (dealers := dealer_columns(after[0].rstrip(",.")))) or seems_qualified(text):
        return None
    # A list's own numbers, or keys, may come before the hand.
    for start in range(max(len(before) - 4, 0), len(before)):
        hand = hand_label(label := " ".join(before[start:]))
        if hand and hand.numbers and 10 >= hand.numbers[0] > hand.numbers[-1] and "-" in label:  # two cards, as in 10-6
            return None
        if hand and (len(hand.numbers) == 1 or re.search(r"-|\b(?:to|or|and)\b", label)):
            return label, dealers, " ".join(after[1:] if NUMBER.search(" ".join(after[1:])) else before[:start])
    return None


def _indices(told: Sequence[_Told], source: str) -> Iterator[tuple[Index, str]]:
    rows = rows_by_label([one.line for one in told], Findings(Reading()))
    squares = [(one, hand, dealer) for one in told for hand in rows[one.line[:2]][0] for dealer in one.line.columns[0]]
    _check_limit(len(squares), source)
    if unnamed := [(one, hand, dealer) for one, hand, dealer in squares if one.play is None]:
        if all(hand in ("hard 14", "hard 15", "hard 16") and dealer in ("9", "10", "A") for _, hand, dealer in unnamed):
            raise InputError(f"{unnamed[0][0].line.where}: this could be to stand or to surrender. {_EXAMPLE}")
        warn(f"{source} doesn't name its plays: pairs split, hard 12 and above stand, and other hands double")
    for one in told:
        if not rows[one.line[:2]][0]:
            raise InputError(f"{one.line.where}: {quoted(one.line.label)} is not a hand that a chart has")
    for (line, play, usual, threshold), hand, dealer in squares:
        action = _action(hand, dealer, play, usual)
        if action == "D" and line.label.isdecimal() and hand.startswith("hard") and int(line.label) > 12:
            raise InputError(f"{line.where}: say whether the {line.label} that doubles is hard or soft")
        is_reversed = play != action if play else is_upper(threshold.side)
        if is_reversed and threshold.side is None:
            raise InputError(f"{line.where}: say on which side of {threshold.number:+d} this holds, as in '< -2'")
        keys = {"action": _ACTIONS[action], "hand": hand, "dealer": dealer, "at": threshold.turn}
        yield Index.parse({**keys, "below": is_upper(threshold.side) != is_reversed}, line.where), line.where


def _action(hand: str, dealer: str, play: str | None, usual: str | None) -> str:
    """The play that an index is for. Where none is named but to hit, it is the likeliest other."""
    if named := [one for one in _ACTIONS if one in (play, usual) and one != "H"]:
        return named[-1]
    if hand.startswith("pair"):
        return "D" if hand == "pair 5" else "P"
    if hand.startswith("hard"):
        return "S" if int(hand[5:7]) >= 12 else "D"
    return "S" if play == "H" and int(hand[5:7]) >= 18 and dealer in ("9", "10", "A") else "D"


def _each_once(found: Sequence[tuple[Index, str]]) -> list[Index]:
    first: dict[str, tuple[Index, str]] = {}
    for index, where in found:
        earlier, place = first.setdefault(index.play, (index, where))
        if earlier != index:
            raise InputError(f"{where}: there are two indices to {index.play}; the other is at {place}")
    return [index for index, _ in first.values()]
