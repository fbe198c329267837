"""From results by count to a ramp: in units for the best SCORE, and in chips for a bankroll."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.engine.state import ticks_per_bet
from upcard.learn.counting.settings import CountingSettings
from upcard.rules import MAX_BET, Rules
from upcard.simulation.figures import bankroll_for
from upcard.simulation.ledger import AT_NET, AT_ROUNDS, AT_SQUARES
from upcard.simulation.ramps import best_ramp
from upcard.strategy.bets import Bet, bet
from upcard.strategy.indices import COUNT_RANGE

Floats = NDArray[np.float64]

_SURE_ADVANTAGE = 2
"""Standard errors by which a ramp must beat the house before more than the minimum is bet."""


class Results:
    """A simulation's ledger by count, and the ramp of units that has the best SCORE by it."""

    def __init__(self, ledger: Floats, rules: Rules, spread: float, sit_out: bool) -> None:
        ticks = ticks_per_bet(rules)
        self.rules, self.spread = rules, spread
        self.rounds, self.net, self.squares = (
            ledger[:, AT_ROUNDS],
            ledger[:, AT_NET] / ticks,
            ledger[:, AT_SQUARES] / ticks**2,
        )
        self.units = best_ramp(self.rounds, self.net, self.squares, spread, sit_out)
        ev, variance = self.ev_and_variance(self.units)
        self.beats_the_house = ev > _SURE_ADVANTAGE * math.sqrt(variance / max(self.rounds.sum(), 1))
        if not self.beats_the_house:
            self.units = np.ones(len(self.units))

    def ev_and_variance(self, bets: Floats) -> tuple[float, float]:
        ev, second = (float(total / max(self.rounds.sum(), 1)) for total in (bets @ self.net, bets**2 @ self.squares))
        return ev, max(second - ev**2, 1e-12)

    def in_units(self) -> Bet:
        return _ramp(self.units.round(2), None)

    def in_chips(self, settings: CountingSettings) -> tuple[Bet, Floats]:
        """The largest bets, in whole chips, that keep the risk; or the table's least, if none does."""
        chip, most = settings.chip, self.rules.table_max or MAX_BET
        if not self.beats_the_house:
            return Bet(), self.rules.table_min * self.units
        needed = bankroll_for(*self.ev_and_variance(self.units), settings.risk)
        for chips in range(math.floor(min(settings.bankroll / needed, most / self.spread) / chip) + 1, -1, -1):
            least = max(chips * chip, self.rules.table_min)
            top = max(math.floor(min(least * self.spread, most) / chip) * chip, least)
            bets = np.where(self.units, ((least * self.units / chip).round() * chip).clip(least, top), 0)
            keeps_spread = least * self.spread <= most
            if keeps_spread and bankroll_for(*self.ev_and_variance(bets), settings.risk) <= settings.bankroll:
                break
        return _ramp(bets / least, least), bets


def _ramp(units: Floats, amount: float | None) -> Bet:
    changes: Any = np.append(units[0] != 1, np.diff(units) != 0)
    steps = dict(zip(COUNT_RANGE[changes].tolist(), units[changes].tolist(), strict=True))
    if len(steps) > 1 and units[0] == 0:
        steps = {list(steps)[1] - 1: 0, **dict(list(steps.items())[1:])}
    return bet(ramp=steps, amount=amount)
