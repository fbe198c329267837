"""From results by count to a ramp: in units for the best SCORE, and in chips for a bankroll."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.games.rules import MAX_BET, Rules
from upcard.games.tables import compiled
from upcard.learn.counting.settings import CountingSettings
from upcard.simulation.ledger import AT_NET, AT_ROUNDS, AT_SQUARES
from upcard.simulation.ramps import best_ramp, kelly_ramp, rising
from upcard.simulation.ruin import bankroll_for, ruin_for_ever
from upcard.strategy.bets import Bet, bet
from upcard.strategy.indices import COUNT_RANGE

Floats = NDArray[np.float64]

_MARGIN = 2
"""Standard errors taken off a ramp's EV before it is trusted to beat the house, or to keep the risk."""


def widest_spread(settings: CountingSettings, rules: Rules) -> float:
    return min(settings.spread, (rules.table_max or MAX_BET) / rules.table_min)


class ResultsByCount:
    """A simulation's ledger by count, and the ramp of units that has the best SCORE by it."""

    def __init__(self, ledger: Floats, rules: Rules, settings: CountingSettings) -> None:
        ticks = compiled(rules).ticks
        self.rules, self.settings, self.spread = rules, settings, widest_spread(settings, rules)
        self.rounds = max(ledger[:, AT_ROUNDS].sum(), 1)
        self.net, self.squares = ledger[:, AT_NET] / ticks, ledger[:, AT_SQUARES] / ticks**2
        self.units = best_ramp(ledger[:, AT_ROUNDS], self.net, self.squares, self.spread, settings.sit_out)
        self.beats_the_house = self.ev_and_variance(self.units, _MARGIN)[0] > 0
        if not self.beats_the_house:
            self.units = np.ones(len(self.units))

    def ev_and_variance(self, bets: Floats, margin: float = 0) -> tuple[float, float]:
        ev, second = float(bets @ self.net / self.rounds), float(bets**2 @ self.squares / self.rounds)
        variance = max(second - ev**2, 1e-12)
        return ev - margin * math.sqrt(variance / self.rounds), variance

    def risk(self, bets: Floats, margin: float = 0) -> float:
        return ruin_for_ever(*self.ev_and_variance(bets, margin), self.settings.bankroll)

    def in_units(self) -> Bet:
        return _ramp(self.units.round(2), None)

    def in_chips(self) -> tuple[Bet, Floats]:
        """The largest bets, in whole chips, that keep the risk; or the safest, if none does."""
        if not self.beats_the_house:
            return Bet(), self.rules.table_min * self.units
        tried = []
        for least, units in self._ever_smaller_ramps():
            chip = self.settings.chip
            top = max(math.floor(least * self.spread / chip + 1e-9) * chip, least)
            bets = np.where(units, ((least * units / chip).round() * chip).clip(least, top), 0)
            if self.risk(bets, _MARGIN) <= self.settings.risk:
                break
            tried.append((least, bets))
        else:
            least, bets = min(tried, key=lambda ramp: self.risk(ramp[1], _MARGIN))
        return _ramp(bets / least, least), bets

    def _ever_smaller_ramps(self) -> Iterator[tuple[float, Floats]]:
        """Least bets and units: the best ramp on the way down to the table minimum, and there ever flatter ones."""
        settings, rules = self.settings, self.rules
        needed = bankroll_for(*self.ev_and_variance(self.units, _MARGIN), settings.risk)
        most = min(settings.bankroll / needed + settings.chip, (rules.table_max or MAX_BET) / self.spread)
        for chips in range(math.floor(most / settings.chip), math.floor(rules.table_min / settings.chip), -1):
            yield chips * settings.chip, self.units
        yield rules.table_min, self.units
        edges = rising(self.net / np.maximum(self.squares, 1e-12), self.squares)
        for scale in np.geomspace(1e5, 10, 400):
            yield rules.table_min, np.minimum(kelly_ramp(edges, scale, self.spread, settings.sit_out), self.units)


def _ramp(units: Floats, amount: float | None) -> Bet:
    changes: Any = np.append(units[0] != 1, np.diff(units) != 0)
    steps = dict(zip(COUNT_RANGE[changes].tolist(), units[changes].tolist(), strict=True))
    if len(steps) > 1 and units[0] == 0:
        steps = {list(steps)[1] - 1: 0, **dict(list(steps.items())[1:])}
    return bet(ramp=steps, amount=amount)
