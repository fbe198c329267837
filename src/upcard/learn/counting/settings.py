"""The counting learner's settings."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from upcard.games.rules import Money
from upcard.learn.protocol import LearnerSettings
from upcard.settings import Positive, Share, Whole, parse_ratio
from upcard.strategy.count import Count, count

_TWO_BETS = re.compile(r"([\d.]+)\s*(?:to|[-\u2013:])\s*([\d.]+)")


def _parse_spread(given: object) -> float:
    """A number, or two bets in either order: counters write 1 to 12, or 1-12."""
    if bets := _TWO_BETS.fullmatch(str(given).strip()):
        least, greatest = sorted(bets.groups(), key=parse_ratio)
        given = f"{greatest}:{least}"
    return float(parse_ratio(given))


class CountingSettings(LearnerSettings):
    rounds: Positive = 1_000_000_000
    """Rounds to play in all, replays included."""
    count: Annotated[Count | None, BeforeValidator(lambda given: given and count(given))] = None
    """A count to keep, such as `hi-lo`. By default the values are evolved from random ones."""
    max_value: Positive = Field(default=2, le=4)
    """The largest value, either way, that an evolved count may give a card."""
    balanced: bool = True
    """Whether an evolved count's values must add up to zero over a deck."""
    max_complexity: Positive | None = Field(default=None, ge=2)
    """A limit on the sum of the sizes of its ten values. Hi-Lo's is 7."""
    generations: Positive = 80
    """Generations of the search for values."""
    max_indices: Annotated[Whole, Field(ge=0)] | None = None
    """Keep only so many index plays, those worth most."""
    risk_averse: bool | None = None
    """Set indices for the best SCORE, and not the best EV as published ones are.

    By default, only for an evolved count.
    """
    spread: Annotated[float, BeforeValidator(_parse_spread)] = Field(default=12, ge=1, le=1000)
    """A ceiling on the greatest bet over the least. The risk or the table's limits may keep the ramp narrower."""
    sit_out: bool = False
    """Whether rounds at low counts may go by without a bet."""
    bankroll: Money = 20_000
    """The money that the bets are sized for."""
    risk: Share = Field(default=0.05, gt=0, lt=1)
    """The accepted chance of ever losing all of it."""
    chip: Money = 5
    """Bets are whole multiples of this."""
