"""Index plays as counters keep them: tables, lists and grids."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upcard.errors import InputError, quoted, warn
from upcard.formats.reading.content import Content
from upcard.formats.reading.counts.headings import Heading
from upcard.formats.reading.counts.index_records import VERSUS, index_records, texts_by_role
from upcard.formats.reading.counts.thresholds import NUMBER, Side, Threshold, is_upper, side_in, whole_count
from upcard.formats.reading.entries import Findings, Line, Reading
from upcard.formats.reading.hands import rows_by_label
from upcard.formats.reading.labels import dealer_columns, hand_label
from upcard.formats.reading.plays import meaning_of
from upcard.formats.reading.qualifiers import seems_qualified
from upcard.strategy.indices import Index

MAX_PLAYS = 3_000

_ACTIONS = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
"""Of two plays, an index is for the one that comes later here."""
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
    for number, record in enumerate(index_records(content)):
        _check_limit(number, content.source)
        texts, side = texts_by_role(record)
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


def _seems_a_play(text: str) -> bool:
    """It has a number against a card, or hardly anything but numbers."""
    words = _plays_in(text)[1].split()
    numbers = sum(bool(NUMBER.search(word)) for word in words)
    return bool(re.search(rf"\d.*{VERSUS.pattern} ?(?:\d|[at]\b)", text)) or numbers >= max(2, 0.7 * len(words))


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
        advice = "Keep one column of indices" if numbers and texts["index"] else _EXAMPLE
        raise InputError(f"{where}: {label} against {dealers[0]} needs one count, not {quoted(index)}. {advice}")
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
    if versus := VERSUS.search(text):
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
        if all(_is_often_surrendered(hand, dealer) for _, hand, dealer in unnamed):
            raise InputError(f"{unnamed[0][0].line.where}: this could be to stand or to surrender. {_EXAMPLE}")
        warn(f"{source} doesn't name its plays: pairs split, hard 12 and above stand, and other hands double")
    for one in told:
        if not rows[one.line[:2]][0]:
            raise InputError(f"{one.line.where}: {quoted(one.line.label)} is not a hand that a chart has")
    for (line, play, usual, threshold), hand, dealer in squares:
        action = _action(hand, dealer, play, usual or _instead_of(play, hand, dealer, threshold))
        if (play, usual) == ("H", None) and _is_often_surrendered(hand, dealer):
            warn(f"{line.where}: this hits instead of standing. If not, write it as in '15 vs 10 surrender at +0'")
        if action == "D" and line.label.isdecimal() and hand.startswith("hard") and int(line.label) > 12:
            raise InputError(f"{line.where}: say whether the {line.label} that doubles is hard or soft")
        is_reversed = play != action if play else is_upper(threshold.side)
        if is_reversed and threshold.side is None:
            raise InputError(f"{line.where}: say on which side of {threshold.number:+d} this holds, as in '< -2'")
        keys = {"action": _ACTIONS[action], "hand": hand, "dealer": dealer, "at": threshold.turn}
        yield Index.parse({**keys, "below": is_upper(threshold.side) != is_reversed}, line.where), line.where


def _is_often_surrendered(hand: str, dealer: str) -> bool:
    return hand in ("hard 14", "hard 15", "hard 16") and dealer in ("9", "10", "A")


def _instead_of(play: str | None, hand: str, dealer: str, threshold: Threshold) -> str | None:
    """What a departure to stand gives up, on a hand that nobody would hit."""
    if play != "S":
        return None
    if hand in ("soft 19", "soft 20") or (hand == "soft 18" and dealer in ("2", "3", "4", "5", "6")):
        return "D"
    if hand in ("pair 9", "pair 10"):
        return "P"
    return "R" if hand == "hard 17" and is_upper(threshold.side) else None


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
