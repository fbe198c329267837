from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from support import Z

import upcard
from upcard.env.batch import Batch
from upcard.env.kernels import FREE, HANDS
from upcard.env.questions import questions
from upcard.learn.rl.baseline import Baseline
from upcard.learn.rl.masked_dqn import legal_actions


def baseline(start=None, folder=Path(), game="standard", **settings):
    small = {"envs": 256, "batch_size": 1024, "network_rounds": 100_000, "buffer_size": 20_000}
    return Baseline(
        Baseline.Settings.parse(small | settings), upcard.Context(upcard.game(game), 1, start, map, None, folder)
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


@pytest.mark.parametrize("algorithm", ["ppo", "dqn"])
def test_it_learns_the_rows_of_a_variant_game_within_a_budget_of_rounds(algorithm):
    learner = baseline(game="free-bet", algorithm=algorithm, steps=1, rounds="80k")
    while learner.progress < 1:
        learner.advance()
    assert 80_000 <= learner.rounds < 80_000 + 256 * learner.settings.n_steps
    chart = learner.strategy()
    assert "free hard 14" in chart.hands
    assert upcard.evaluate(chart, "free-bet").regret < upcard.evaluate("mimic-dealer", "free-bet").regret / 2


def test_a_network_is_not_fed_the_other_hands():
    learner = baseline(game={"charlie": 5, "deck": {"5": 0}}, count="hi-lo", composition=True, bets=[1, 2])
    _, seen, masks = questions(learner.network.observer)
    chances = learner.network.action_probabilities(seen, masks)
    assert np.isfinite(chances).all()
    for entries, matter in [(slice(HANDS, None), False), (FREE, True)]:
        changed = seen.copy()
        changed[:, entries] = 1
        assert (learner.network.action_probabilities(changed, masks) != chances).any() == matter
    assert learner.strategy().bet.ramp


def test_running_once_for_each_distinct_observation_changes_nothing():
    network = baseline(game="spanish-21").network
    policy, seen, masks = network.model.policy, torch.as_tensor(network.tables.reset()), network.tables.action_masks()
    with network.seeded("test"):
        torch.nn.init.normal_(policy.action_net.weight)
        actions, values, log_chances = policy(seen.repeat(200, 1), action_masks=np.tile(masks, (200, 1)))
    actions = actions.reshape(200, -1)
    theirs = MaskableActorCriticPolicy.evaluate_actions(policy, seen, actions[0], masks)
    for own, their in zip(policy.evaluate_actions(seen, actions[0], masks), theirs, strict=True):
        torch.testing.assert_close(own, their.flatten())
    torch.testing.assert_close((values[: len(seen)], log_chances[: len(seen)]), (theirs[0].flatten(), theirs[1]))
    assert masks[range(len(seen)), actions].all()
    chances = policy.get_distribution(seen, masks).distribution.probs.detach()
    surplus = torch.nn.functional.one_hot(actions, 7).sum((0, 1)) - 200 * chances.sum(0)
    assert (surplus.abs() <= Z * (200 * chances * (1 - chances)).sum(0).sqrt()).all()
