import warnings
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as check_for_sb3
from support import Z, random_chart_for, random_rules

import upcard
from upcard.env.kernels import ASK_NOTHING, QUESTION

ID, V1 = "upcard/Blackjack-v0", "upcard/Blackjack-v1"
IDS = [name for name in gymnasium.registry if name.startswith("upcard/")]
COUNTING = [{"count": "hi-lo", "bets": [1, 4, 12]}, {"composition": True}]


def test_every_shipped_game_has_an_id():
    assert sum(name.endswith("-v1") for name in IDS) == len(upcard.catalogue().games) + 1
    assert gymnasium.make("upcard/SingleDeck-v0", soft_17="stand").unwrapped.rules == upcard.game(
        "single-deck", soft_17="stand"
    )


@pytest.mark.parametrize(
    ("name", "options"), [*((name, {}) for name in IDS if "Sutton" not in name), *product((ID, V1), COUNTING)]
)
def test_both_checkers_pass_without_warnings(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*-v0 is out of date")
        check_env(gymnasium.make(name, **options).unwrapped)
        check_for_sb3(gymnasium.make(name, **options), skip_render_check=False)


def test_a_chart_earns_its_exact_ev_in_the_single_environment():
    env, policy = gymnasium.make(ID, strict=True), upcard.chart_policy("wizard")
    env.reset(seed=1)
    results = []
    for _ in range(20_000):
        (seen, info), over = env.reset(), False
        while not over:
            seen, reward, over, _, info = env.step(policy(seen, info["action_mask"]))
        results.append(reward)
    assert abs(np.mean(results) - upcard.evaluate("wizard").ev) < Z * np.std(results) / len(results) ** 0.5


@pytest.mark.parametrize("seed", range(6))
def test_a_chart_earns_its_exact_ev_in_the_vector_environment(seed):
    rules = random_rules(seed)
    chart = random_chart_for(rules, seed)
    envs, policy = gymnasium.make_vec(V1, 4096, game=rules, strict=True), upcard.chart_policy(chart, rules)
    seen, info = envs.reset(seed=seed)
    finished, results = np.zeros(4096), []
    while finished.min() < 100:
        assert envs.observation_space.contains(seen)
        seen, rewards, ended, _, info = envs.step(policy(seen, info["action_mask"]))
        results += rewards[ended & (finished < 100)].tolist()
        finished += ended
    assert abs(np.mean(results) - upcard.exact_ev(chart, rules)) < Z * np.std(results) / len(results) ** 0.5


@pytest.mark.parametrize("seed", range(6))
def test_a_policy_is_scored_and_read_out_as_its_chart(seed):
    rules = random_rules(10 + seed)
    chart = random_chart_for(rules, seed)
    policy, exact = upcard.chart_policy(chart, rules), upcard.exact_ev(chart, rules)
    assert upcard.exact_ev(upcard.policy_chart(policy, rules), rules) == pytest.approx(exact, abs=1e-12)
    scored = upcard.score_policy(policy, rules, rounds=300_000, seed=seed)
    assert abs(scored.value - exact) < Z * scored.stderr


def test_a_natural_takes_one_forced_step_and_then_the_episode_is_over():
    env = gymnasium.make(ID, render_mode="ansi")
    _, info = next(
        found
        for seed in range(200)
        if (found := env.reset(seed=seed))[0][QUESTION] == ASK_NOTHING and found[0][0] == 21
    )
    assert info["action_mask"].tolist() == [1, 0, 0, 0, 0, 0, 0]
    assert env.step(0)[1:3] == (1.5, True)
    assert "Result: +1.5" in env.render()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_an_illegal_surrender_stands_or_in_strict_mode_raises():
    def result(action, **options):
        env = gymnasium.make(ID, insurance=False, **options)
        return [(env.reset(seed=seed), env.step(action))[1][1] for seed in range(30)]

    assert result(4) == result(0)
    with pytest.raises(upcard.InputError, match="not legal"):
        result(4, strict=True)


def test_the_hole_card_is_not_rendered():
    env = gymnasium.make(ID, render_mode="ansi")
    next(seed for seed in range(9) if env.reset(seed=seed)[0][QUESTION] != ASK_NOTHING)
    assert sum(env.render().splitlines()[0].count(suit) for suit in "♠♥♦♣") == 1


def test_a_lasting_shoe_shows_its_count_and_bets_scale_rewards():
    def play(bet):
        env = gymnasium.make(ID, decks=2, count="hi-lo", bets=[1, 4], composition=True)
        env.reset(seed=1)
        counts, rewards = set(), []
        for _ in range(200):
            seen, info = env.reset()
            assert info["action_mask"].tolist() == [0] * 7 + [1, 1]
            assert seen["shoe"].sum() == pytest.approx(1)
            counts.add(int(seen["hand"][-1]))
            step = env.step(bet)
            while not step[2]:
                step = env.step(0)
            rewards.append(step[1])
        return counts, np.array(rewards)

    (counts, small), (_, large) = play(7), play(8)
    assert len(counts) > 8
    np.testing.assert_array_equal(4 * small, large)
