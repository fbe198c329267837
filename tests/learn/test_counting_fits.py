"""Indices and ramps from made-up tallies, whose truth is known."""

import math

import numpy as np
import pytest

import upcard
from upcard.games.actions import STAND
from upcard.games.squares import HANDS
from upcard.games.tables import compiled
from upcard.learn.counting.betting import ResultsByCount
from upcard.learn.counting.index_fit import fit_indices
from upcard.learn.counting.kernels import BET, BET_SQUARED, GAIN, GAIN_SQUARED, TALLIED_COUNTS, TIMES
from upcard.learn.counting.plays import Play
from upcard.learn.counting.settings import CountingSettings
from upcard.simulation.ledger import AT_NET, AT_ROUNDS, AT_SQUARES
from upcard.strategy.indices import COUNT_RANGE

COUNTS = np.arange(-TALLIED_COUNTS, TALLIED_COUNTS + 1)
CHART = upcard.load_strategy("wizard").chart


def shares(counts):
    weights = np.exp(-abs(counts) / 2.5)
    return weights / weights.sum()


def indices_from(gains, met, *, in_chart=False, noise=None):
    """For standing on 12 against 2, where one result has a variance of 1."""
    sums = np.zeros((len(COUNTS), 6))
    times = np.round(met * shares(COUNTS))
    sums[:, [TIMES, GAIN_SQUARED, BET, BET_SQUARED]] = times[:, None]
    sums[:, GAIN] = times * gains + (noise.normal(0, np.sqrt(times)) if noise else 0)
    return fit_indices([Play(HANDS.index("hard 12"), 0, STAND, in_chart)], sums[None], 100 * met, CHART, 0)


@pytest.mark.parametrize(
    ("slope", "crossing", "in_chart", "expected"),
    [
        (0.02, 2.5, False, "at or above +3"),
        (0.02, -2.5, True, "at or above -2"),
        (-0.02, -2.5, False, "below -2"),
        (-0.02, 2.5, True, "below +3"),
    ],
)
def test_with_much_data_an_index_is_where_the_plays_break_even(slope, crossing, in_chart, expected):
    [index] = indices_from(slope * (COUNTS - crossing), 10**7, in_chart=in_chart)
    assert str(index) == f"stand hard 12 against 2 {expected}"


def test_with_less_data_an_index_waits_for_a_higher_count_and_then_goes():
    found = [[index.at for index in indices_from(0.02 * (COUNTS - 2.5), met)] for met in (10**6, 10_000, 500)]
    assert found[0] == [3] and found[1][0] > 3 and found[2] == []


def test_a_line_never_overturns_what_the_tally_shows_at_a_count():
    gains = 0.02 * (COUNTS - 2.5)
    [index] = indices_from(np.where(COUNTS == 5, -0.03, gains), 10**7)
    assert index.at == 6


def test_a_play_that_loses_at_every_count_gets_no_index_from_noise():
    noise, gains = np.random.default_rng(1), -0.3 + 0.005 * COUNTS
    assert not [index for met in [100, 300, 1000, 3000] * 150 for index in indices_from(gains, met, noise=noise)]


def bets_and_risk(game, **settings):
    """The edge is half a point a count, from +1. The risk is worked out afresh, from the ramp as it is played."""
    rules, edges = upcard.game(**game), 0.005 * (COUNT_RANGE - 1)
    ledger, rounds, ticks = np.zeros((len(edges), 7)), 1e9 * shares(COUNT_RANGE), compiled(rules).ticks
    ledger[:, [AT_ROUNDS, AT_NET, AT_SQUARES]] = rounds[:, None] * np.c_[edges**0, edges * ticks, edges**0 * ticks**2]
    ramp, _ = ResultsByCount(ledger, rules, CountingSettings(**settings)).in_chips()
    bets = np.array([ramp.cents(ramp.step_at(count).units, rules) / 100 for count in COUNT_RANGE])
    ev = shares(COUNT_RANGE) @ (bets * edges)
    return bets, math.exp(-2 * ev * settings["bankroll"] / (shares(COUNT_RANGE) @ bets**2 - ev**2))


@pytest.mark.parametrize(("bankroll", "sit_out"), [(3500, False), (6000, False), (600, True), (1300, True)])
def test_the_spread_gives_way_to_the_risk_and_no_further(bankroll, sit_out):
    bets, risk = bets_and_risk({}, spread=100, bankroll=bankroll, sit_out=sit_out)
    assert 0.04 < risk <= 0.05
    assert not (bets % 5).any() and bets.max() <= 100 * bets[bets > 0].min()


def test_where_no_ramp_keeps_the_risk_a_wider_spread_is_no_riskier():
    risks = [bets_and_risk({}, spread=spread, bankroll=300)[1] for spread in (100, 12, 4)]
    assert 0.05 < risks[0] <= risks[1] <= risks[2]


def test_the_spread_gives_way_to_the_table_limits():
    bets, _ = bets_and_risk({"table_max": 50}, spread=12, bankroll=10**6)
    assert (bets.min(), bets.max()) == (5, 50)
