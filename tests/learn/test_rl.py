from pathlib import Path

import numpy as np
import pytest
import torch
from support import Z

import upcard
from upcard.env.batch import Batch
from upcard.learn.rl.baseline import Baseline
from upcard.learn.rl.masked_dqn import legal_actions


def baseline(start=None, folder=Path(), **settings):
    small = {"envs": 256, "batch_size": 1024, "network_rounds": 100_000, "buffer_size": 20_000}
    return Baseline(
        Baseline.Settings.parse(small | settings), upcard.Context(upcard.game(), 1, start, map, None, folder)
    )


@pytest.mark.parametrize("algorithm", ["ppo", "dqn"])
def test_it_learns_and_resumes_exactly(algorithm):
    learner = baseline(algorithm=algorithm, steps=5 * 2**15)
    for _ in range(4):
        learner.advance()
    resumed = baseline(algorithm=algorithm, steps=5 * 2**15)
    resumed.restore(learner.save())
    learner.advance()
    resumed.advance()
    np.testing.assert_equal(learner.save(), resumed.save())
    assert upcard.evaluate(learner.strategy()).regret < upcard.evaluate("mimic-dealer").regret


def test_dqn_reads_the_environments_mask_from_the_observation():
    batch = Batch(4096, surrender="early", resplit_aces=True, bets=[1, 2])
    batch.rebuild(1)
    seen = batch.begin()
    for actions in np.random.default_rng(1).choice([1, 3, 3, 6], (30, 4096)):
        np.testing.assert_array_equal(legal_actions(torch.as_tensor(seen), 9), batch.masks)
        seen = batch.step(actions, restart=True)[0]


def test_it_starts_from_a_chart_and_scores_its_own_network():
    learner = baseline(upcard.load_strategy("mimic-dealer").chart)
    expected = upcard.evaluate("mimic-dealer").ev
    assert upcard.evaluate(learner.strategy()).ev == pytest.approx(expected)
    assert abs(learner.details()["network_ev"] - expected) < Z * learner.details()["network_stderr"]
    assert learner.probabilities().mixed


def test_it_logs_to_tensorboard_and_can_bet(tmp_path):
    learner = baseline(folder=tmp_path, steps=4096, tensorboard=True, count="hi-lo", composition=True, bets=[2, 8])
    learner.advance()
    assert next((tmp_path / "tensorboard").glob("events.*")).stat().st_size > 200
    assert {step.units for step in learner.strategy().bet.ramp} in ({2}, {8}, {2, 8})
    assert 0 < learner.rounds < 4096 / 2  # a bet and, nearly always, a play


@pytest.mark.parametrize(("envs", "batch_size"), [(5, 4), (7, 2), (3, 2)])
def test_ppo_never_has_a_last_minibatch_of_one_step(envs, batch_size):
    learner = baseline(envs=envs, n_steps=1, batch_size=batch_size, steps=2 * envs)
    assert np.isfinite(learner.advance()["loss"])
