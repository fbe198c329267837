"""Index plays that remember what they were made for."""

from collections.abc import Iterable
from typing import Self

from upcard.games.rules import Rules
from upcard.strategy.count import Count
from upcard.strategy.indices import Index


class IndexSet(tuple[Index, ...]):
    """A tuple of them, with their counting `system` and their game's `rules`, each where it is known."""

    system: Count | None
    rules: Rules | None

    def __new__(cls, plays: Iterable[Index], system: Count | None = None, rules: Rules | None = None) -> Self:
        made = super().__new__(cls, plays)
        made.system, made.rules = system, rules
        return made
