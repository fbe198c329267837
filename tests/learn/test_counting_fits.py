"""Indices and ramps from made-up tallies, whose truth is known."""

import numpy as np
import pytest

import upcard
from upcard.games.actions import STAND
from upcard.games.squares import HANDS
from upcard.learn.counting.index_fit import fit_indices
from upcard.learn.counting.kernels import BET, BET_SQUARED, GAIN, GAIN_SQUARED, RISK, TALLIED_COUNTS, TIMES
from upcard.learn.counting.plays import Play

COUNTS = np.arange(-TALLIED_COUNTS, TALLIED_COUNTS + 1)
CHART = upcard.load_strategy("wizard").chart


def shares(counts):
    weights = np.exp(-abs(counts) / 2.5)
    return weights / weights.sum()


def indices_from(gains, met, *, in_chart=False, noise=None, risk_aversion=0, bet=1):
    """For standing on 12 against 2, where one result has a variance of 1, and standing adds 1 to its square."""
    sums = np.zeros((len(COUNTS), 6))
    times = np.round(met * shares(COUNTS))
    sums[:, [TIMES, GAIN_SQUARED, RISK, BET, BET_SQUARED]] = np.outer(times, [1, 1, 1, bet, bet**2])
    sums[:, GAIN] = times * gains + (noise.normal(0, np.sqrt(times)) if noise else 0)
    return fit_indices([Play(HANDS.index("hard 12"), 0, STAND, in_chart)], sums[None], 100 * met, CHART, risk_aversion)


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


@pytest.mark.parametrize(
    ("crossing", "in_chart", "bet", "at"), [(2.5, False, 1, 4), (2.5, False, 3, 6), (-4.5, True, 2, -2)]
)
def test_a_risk_averse_index_waits_until_the_gain_pays_for_the_risk(crossing, in_chart, bet, at):
    """The risk costs 0.02 for each unit of bet, which is what one count gains."""
    [index] = indices_from(0.02 * (COUNTS - crossing), 10**7, in_chart=in_chart, risk_aversion=0.02, bet=bet)
    assert (index.at, index.below) == (at, False)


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
