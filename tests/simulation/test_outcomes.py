"""The shares of rounds won, lost, pushed and bust."""

from functools import cache

import pytest

import upcard
from upcard.simulation.outcomes import outcome_shares

ROUNDS = 400_000
MARGIN = 4 / ROUNDS**0.5  # at even money, a round's deviation is at most 1


@cache
def chance_to_bust(hard=0, ace=False):
    """Of drawing to 17 from an infinite shoe."""
    if hard + 10 * (ace and hard < 12) >= 17:
        return hard > 21
    return sum(chance_to_bust(hard + min(rank, 10), ace or rank == 1) for rank in range(1, 14)) / 13


def test_shares_agree_with_exact_values():
    rules = upcard.game(decks="infinite", blackjack_pays="1:1")
    strategy = upcard.load_strategy("mimic-dealer", rules)
    shares = outcome_shares(strategy, rules, 1, ROUNDS)
    assert shares["won"] + shares["lost"] + shares["pushed"] == pytest.approx(1)
    assert shares["won"] - shares["lost"] == pytest.approx(upcard.evaluate(strategy, rules).ev, abs=MARGIN)
    assert shares["pushed"] == pytest.approx(
        upcard.evaluate(strategy, rules).ev
        - upcard.evaluate(strategy, rules.replace(ties="dealer", tied_blackjack="dealer")).ev,
        abs=MARGIN / 2,
    )
    dealer_natural = 2 * 4 / 13**2
    assert shares["bust"] == pytest.approx(chance_to_bust() * (1 - dealer_natural), abs=MARGIN / 2)
