"""A variant game's charts, as they were first stored, must always open. Never regenerate these samples."""

from pathlib import Path

import pytest

import upcard

STORED = Path(__file__).parent / "variants"


@pytest.mark.parametrize("name", ["chart.csv", "chart.md"])
def test_a_chart_is_still_its_games_best(name):
    found = upcard.evaluate(STORED / name, STORED / "game.yaml")
    assert (found.wrong_cells, found.assumptions) == ((), ())
    hands = ("hard 16", "hard 16 (4+ cards)", "free soft 19", "doubled 15", "free doubled 15")
    assert [found.strategy.chart[hand, 2] for hand in hands] == ["S", "H", "Ds", "S", "Rs"]


def test_a_strategy_keeps_its_rules_and_probabilities():
    strategy = upcard.load_strategy(STORED / "strategy.json", STORED / "game.yaml")
    assert strategy.rules == upcard.game(STORED / "game.yaml")
    assert strategy.chart["free hard 16 (4+ cards)", 10] == {"H": 0.75, "S": 0.25}
    assert strategy.bet == upcard.bet("1:1,3:4")
