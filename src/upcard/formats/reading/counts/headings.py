"""What a heading says of the index plays below it, and when other prose only seems to."""

import re
from typing import NamedTuple

from upcard.formats.reading.counts.thresholds import NUMBER, Side, is_upper, side_in
from upcard.formats.reading.labels import section_of
from upcard.formats.reading.plays import PLAY_WORD, meaning_of

_LEAD = r"(?:\W|\d|\b(?:hard|soft|pairs?|totals?|late|early|when|to|the|for|table|fab|ind\w+|deviations)\b)*"
_OPENS_WITH_PLAY = re.compile(rf"{_LEAD}({PLAY_WORD.pattern})(?!.*\b(?:after|dealer|deck|exposure)\b)")
_SIDE = re.compile(
    r"(?:[<>]=?|[≤≥])(?! ?[-+]?\d)(?= ?(?:the )?(?:index|number|$))|(?:or|and) (?:below|lower|less|above|higher|more)|"
    r"(?:below|above|under|over) (?:th\w+|its) (?:true|index|count)"
)


class Heading(NamedTuple):
    play: str | None = None
    side: Side | None = None
    section: str | None = None
    is_used: bool = False
    """Whether plays have been listed under it."""

    def after(self, text: str) -> "Heading":
        """The heading that holds below a line of prose. A title of any other kind ends one that has had its plays."""
        said = None if NUMBER.search(text) else _SIDE.search(text)
        side = said and side_in(said[0])
        if opening := _OPENS_WITH_PLAY.match(_as_verbs(text)):
            section = section_of(text, loosely=True) or (None if self.is_used else self.section)
            return Heading(meaning_of(opening[1].removesuffix("s")), side, section)
        if section := section_of(text):
            return self._replace(section=section, is_used=False)
        if re.fullmatch(r"(?:\W|hands?|player|totals?|dealer)*", text):
            return self
        kept = Heading(section=self.section) if self.is_used else self
        return kept._replace(side=side or kept.side)

    def side_for(self, play: str | None) -> Side | None:
        """A note that names no play may speak of either one, so it only gives a side that the play has by nature."""
        fits = play == self.play if self.play else is_upper(self.side) == (play in ("H", "N"))
        return self.side if fits else None


def _as_verbs(text: str) -> str:
    return re.sub(r"(split|hit|stand)t?ing", r"\1", text.replace("doubling", "double"))
