"""What people write beside a total to qualify it: the cards held, a free bet, or a double already made."""

import re
from typing import NamedTuple

QUALIFIER_HINT = "Write a qualified hand as in 'hard 14 (4+ cards)', 'free hard 14' or 'doubled 14'"
GAPS = ("", "-", "--", "\u2013", "\u2014", ".")
"""In a qualified row, such a cell plays as the row that it follows."""

_AT_LEAST = r"(?: ?\+| or more)"
_CARDS = re.compile(
    rf"(?:with )?(?<!\d)(?:([2-9]){_AT_LEAST}[ -]?cards?|([2-9])[ -]?cards?{_AT_LEAST}"
    r"|(?:>=|≥|at least) ?([2-9]) ?cards?)"
    r"|(?<=.)[(\[] ?([3-9]) ?\+ ?[)\]]"
    r"|(?:(?<=hard \d)|(?<=\D1[1-9])|(?<=\D20)|(?<=hard 10))[ ,]+([3-9])\+$"
)
_FREE = re.compile(r"\bfree(?:[ -]bet)?(?![a-z])")
_DOUBLED = re.compile(r"\b(?:doubled|after (?:a )?doubl(?:e|ing))(?![a-z])")
_QUALIFYING = re.compile(
    r"\b(?:free|doubled|doubling|rescued?)(?![a-z])|after (?:a )?double|\d\W{0,3}(?:or \w+ )?cards?\b"
)


class Qualifiers(NamedTuple):
    cards: int = 0
    free: bool = False
    doubled: bool = False


def split_qualifiers(text: str) -> tuple[str, Qualifiers] | None:
    """The rest of a lower-case label, and its qualifiers. None for any that no row has, such as exactly four cards."""
    text, free = _FREE.subn("", text)
    text, doubled = _DOUBLED.subn("", text)
    counted = _CARDS.search(text.rstrip())
    rest = text[: counted.start()] + " " + text[counted.end() :] if counted else text
    cards = int(counted[counted.lastindex or 0]) if counted else 0
    if re.search(r"(?<!\d)[2-9][ -]?cards?\b|\d\+ ?cards?\b", rest) or (doubled and cards):
        return None
    return rest, Qualifiers(cards * (cards > 2), bool(free), bool(doubled))


def seems_qualified(text: str) -> bool:
    """Whether a label may be meant for a qualified row, even if it can't be read as one."""
    return bool(_QUALIFYING.search(text[:200].lower().replace("_", " ")))
