import numpy as np
import pytest
from support import Z

import upcard
from upcard.simulation.ramps import best_ramp, rising

GAME = {"decks": 2, "surrender": "late", "penetration": 0.75}


def learn(folder, game, **settings):
    run = upcard.run({"game": game, "learners": {"counting": settings}, "score": {"rounds": "10M"}}, folder)
    return run.summary["learners"]["counting"], run.strategy("counting")


def test_a_system_is_learned_from_random_values(tmp_path):
    entry, strategy = learn(tmp_path, GAME, rounds="40M", generations=25, max_indices=20, spread=8, chip=5)
    assert strategy.count.imbalance == 0 and max(map(abs, strategy.count.values)) <= 2
    assert entry["betting_correlation"] > 0.9
    assert (entry["ev"], len(strategy.indices), strategy.indices[0].action) == (None, 20, "insure")
    assert entry["score_ratio"] > 1 - Z * entry["score_ratio_stderr"]
    assert [one["score"] for one in entry["front"]] == sorted(one["score"] for one in entry["front"])
    bets = [strategy.bet.cents(step.units, strategy.rules) for step in strategy.bet.ramp]
    assert all(cents % 500 == 0 for cents in bets) and max(bets) <= 8 * strategy.bet.least_cents(strategy.rules)
    assert entry["risk_of_ruin"] <= 0.05
    assert strategy.with_best_indices(3).indices == strategy.indices[:3]


@pytest.mark.parametrize("game", [{"penetration": 0}, {"decks": "infinite"}])
def test_where_counting_cannot_help_it_warns_and_bets_the_minimum(tmp_path, game):
    with pytest.warns(upcard.UpcardWarning, match="can't help|no advantage"):
        entry, strategy = learn(tmp_path, game, rounds="4M", generations=2)
    assert strategy.bet == upcard.bet() and not entry["advantage_found"]


def test_a_spread_beyond_the_limits_is_refused(tmp_path):
    with pytest.raises(upcard.InputError, match="limits are 5 to 50"):
        learn(tmp_path / "run", {"table_max": 50})
    assert not (tmp_path / "run").exists()


def test_the_best_ramp_is_in_proportion_to_the_edge():
    rounds, edges = np.array([70.0, 20, 7, 3]), np.array([-0.005, 0.005, 0.01, 0.02])
    ramp = best_ramp(rounds, rounds * edges, rounds, spread=1000, sit_out=True)
    assert ramp / ramp[1] == pytest.approx([0, 1, 2, 4])
    assert best_ramp(rounds, -rounds * abs(edges), rounds, 12).tolist() == [1] * 4
    assert rising(np.array([1.0, 3, 2, 9, 4]), np.array([1.0, 1, 1, 0, 1])).tolist() == [1, 2.5, 2.5, 2.5, 4]
