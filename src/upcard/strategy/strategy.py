"""A strategy: a chart, and optionally a count, index plays and a way of betting."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from upcard.errors import InputError
from upcard.games.rules import Rules
from upcard.settings import whole
from upcard.strategy.bets import Bet
from upcard.strategy.chart import Chart
from upcard.strategy.count import Count
from upcard.strategy.indices import Index


@dataclass(frozen=True)
class Strategy:
    """How to play and bet. Make one with `upcard.load_strategy`.

    It plays its `chart`, except where `indices` say otherwise at the `count`, and stakes as `bet` says. Reports call it
    by `name`, and `origin` says what made it.
    """

    chart: Chart
    count: Count | None = None
    indices: tuple[Index, ...] = ()
    bet: Bet = field(default_factory=Bet)
    name: str = field(default="strategy", compare=False)
    rules: Rules | None = field(default=None, compare=False)
    """The game that it was made for, where that is known."""
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    assumptions: tuple[str, ...] = field(default=(), compare=False)
    """What had to be assumed to read it from its file."""

    def __post_init__(self) -> None:
        if self.count is None and self.uses_count:
            raise InputError("index plays and bet ramps need a count")
        for index in self.indices:
            if index.action != "insure":
                index.square(self.chart.exposed)

    @property
    def uses_count(self) -> bool:
        """Whether any play or bet turns on the count. If so, there is no exact EV."""
        return bool(self.indices or self.bet.ramp)

    def with_best_indices(self, count: int) -> "Strategy":
        """Keep only `count` index plays: those worth most, where their worth was learned, or else the first."""
        kept = sorted(self.indices, key=lambda index: -(index.worth or 0))[: whole("the number of indices", count, 0)]
        return replace(self, indices=tuple(kept))

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.name)}</b></p>{self.chart._repr_html_()}"
