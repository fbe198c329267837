"""What every layout is reduced to, and the options that settle what a file leaves open."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from upcard.errors import InputError, quoted
from upcard.settings import Settings, Word


def _code_pairs(given: object) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {str(code): str(meaning) for code, meaning in given.items()}
    pairs = [pair.partition("=") for pair in re.split(r"[,;]", str(given)) if pair.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError(f"write each code and its meaning, as in X=Rh,B=Ds, not {quoted(given)}")
    return {code.strip(): meaning.strip() for code, _, meaning in pairs}


class Reading(Settings):
    """How to read a chart file that could mean more than one thing."""

    codes: Annotated[dict[str, str], BeforeValidator(_code_pairs)] = Field(default_factory=dict)
    """Meanings for a file's own codes, as `X=Rh,B=Ds`."""
    columns: str | None = None
    """The dealer's cards in order, for a file with no header, as `A,2-10`."""
    rows: str | None = None
    """The hands in order, in place of the file's labels, as `hard 5-21, soft 13-21, pair 2-A`."""
    fill: str | None = None
    """A code for every cell that the file leaves out."""
    prefer: Annotated[Literal["first", "last"], Word] | None = None
    """Which of two rows that disagree to keep: `first` or `last`."""
    sheet: str | None = None
    """The one sheet of a workbook to read."""


class Text(NamedTuple):
    """A cell of a file, and where to tell the user to look for it."""

    text: str
    where: str


class Entry(NamedTuple):
    section: str | None
    label: str
    dealers: tuple[str, ...]  # chart columns, or INSURE
    code: str
    where: str


@dataclass
class Findings:
    entries: list[Entry] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    sections: dict[str, str] = field(default_factory=dict)
    """The parts that the file announces, and where. One that gives no entries was not understood."""

    numbers_count_cards: bool = False
    """Whether the file's legend says so of cells such as `S4`."""

    def assume(self, assumption: str) -> None:
        if assumption not in self.assumptions:
            self.assumptions.append(assumption)
