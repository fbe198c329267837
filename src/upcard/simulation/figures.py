"""A player's figures as functions of the sums over rounds, in units of the least bet."""

import math
from statistics import NormalDist
from typing import Any

from upcard.simulation.ledger import BET, NET, ROUNDS, SQUARES


def ev_of(sums: Any) -> float:
    return float(sums[NET] / sums[ROUNDS])


def ev_per_bet_of(sums: Any) -> float:
    return float(sums[NET] / sums[BET])


def variance_of(sums: Any) -> float:
    return max(float(sums[SQUARES] / sums[ROUNDS] - ev_of(sums) ** 2), 1e-300)


def stddev_of(sums: Any) -> float:
    return math.sqrt(variance_of(sums)) if sums[ROUNDS] > 1 else math.nan


def score_of(sums: Any) -> float:
    """A million times the squared ratio of EV to standard deviation; 0 without an advantage."""
    return 1e6 * max(ev_of(sums), 0) ** 2 / variance_of(sums)


def n0_of(sums: Any) -> float:
    """Rounds until the expected win equals one standard deviation."""
    return 1e6 / score if (score := score_of(sums)) else math.nan


def ruin_for_ever(ev: float, variance: float, bankroll: float) -> float:
    """This and the next treat the balance as a Brownian motion, which suits a bankroll of many bets."""
    return math.exp(-2 * max(ev, 0) * bankroll / variance)


def ruin_in_trip(ev: float, variance: float, bankroll: float, rounds: int) -> float:
    """The chance of being down by the bankroll at any time within so many rounds."""
    spread = math.sqrt(variance * rounds)
    ends_ruined = NormalDist().cdf((-bankroll - ev * rounds) / spread)
    recovers = math.erfc((bankroll - ev * rounds) / spread / math.sqrt(2)) / 2
    return min(ends_ruined + (math.exp(math.log(recovers) - 2 * ev * bankroll / variance) if recovers else 0), 1)


def bankroll_for(ev: float, variance: float, risk: float) -> float:
    return -variance * math.log(risk) / (2 * ev) if ev > 0 else math.nan
