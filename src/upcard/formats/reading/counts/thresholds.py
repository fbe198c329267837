"""What people write for the counts at which something holds: `3`, `>= +3`, `-2 or less`, `4+`, `2 to 3`."""

import re
from typing import Literal, NamedTuple

from upcard.errors import InputError, quoted
from upcard.formats.reading.labels import plain

Side = Literal[">=", ">", "<=", "<"]

NUMBER = re.compile(r"(?<![\d.])(?:(?<!\d)[-+] ?)?\d+(?:[.,]\d+)?")

_SIDES: dict[Side, str] = {
    ">=": r">=|=>|≥|\bgt?e\b|\b(?:or|and) (?:above|higher|more|over|up|greater|better)\b|"
    r"at least|\bfrom\b|\bmin\b|\d ?\+(?! ?\d)",
    "<=": r"<=|=<|≤|\blt?e\b|\b(?:or|and) (?:below|lower|less|under|down|worse)\b|at most|up to|\bmax\b|\d ?-(?! ?\d)",
    ">": r">|\b(?:gt|above|over|(?:more|greater|higher) than)\b",
    "<": r"<|\b(?:lt|below|under|(?:less|lower) than)\b",
}


class Threshold(NamedTuple):
    number: int
    side: Side | None

    @property
    def turn(self) -> int:
        """The lowest count on its upper side."""
        return self.number + (self.side in (">", "<="))


def is_upper(side: Side | None) -> bool:
    return side in ("<", "<=")


def side_in(text: str) -> Side | None:
    text = re.sub(r"-+>", " ", plain(text)).replace("&", "and").replace("or equal to", "=").replace("than =", "=")
    text = re.sub(r"(?:greater|more|higher) =", ">=", re.sub(r"(?:less|lower) =", "<=", text))
    return next((side for side, pattern in _SIDES.items() if re.search(pattern, text)), None)


def with_signs(text: str) -> str:
    return re.sub(r"\b(?:minus|negative) (?=\d)|(?<=[<>=≤≥]) ?- (?=\d)", "-", text)


def whole_count(text: str, where: str) -> int:
    number = float(text[:20].replace(" ", "").replace(",", "."))
    if number % 1:
        raise InputError(f"{where}: {quoted(text)} is not a whole count. Round it as you do at the table")
    if number and text.startswith("- "):
        raise InputError(f"{where}: {quoted(text)} could have a dash or a minus. Write {-number:+g} or {number:+g}")
    return int(number)
