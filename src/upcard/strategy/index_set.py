"""Index plays that remember what they were made for."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from upcard.games.rules import Rules
from upcard.strategy.count import Count
from upcard.strategy.indices import Index


class CountHints(NamedTuple):
    """What a person's file says of its count: the `names` in it, and whether it has running counts alone."""

    source: str = ""
    names: tuple[str, ...] = ()
    is_running: bool = False


NO_HINTS = CountHints()


class IndexSet(tuple[Index, ...]):
    """A tuple of them, with their counting `system` and their game's `rules`, each where it is known."""

    system: Count | None
    rules: Rules | None
    hints: CountHints

    def __new__(
        cls,
        plays: Iterable[Index],
        system: Count | None = None,
        rules: Rules | None = None,
        hints: CountHints = NO_HINTS,
    ) -> Self:
        made = super().__new__(cls, plays)
        made.system, made.rules, made.hints = system, rules, hints
        return made
