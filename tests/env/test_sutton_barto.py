"""The exact figures come from a separate dynamic programme; see tests/reference/README.md."""

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import blackjack
from gymnasium.utils.env_checker import check_env

import upcard

OURS = "upcard/SuttonBarto-v1"


def sticks_on_20(observations, masks):
    return observations[:, 0] < 20


def test_the_reference_values():
    assert upcard.solve("sutton-barto").ev == pytest.approx(-0.043113105413, abs=1e-11)
    assert upcard.evaluate_policy(sticks_on_20, env="Blackjack-v1").ev == pytest.approx(-0.350111146088, abs=1e-11)
    assert upcard.state_values(sticks_on_20).v[13, 2, 1] == pytest.approx(-0.277204, abs=1e-6)


def test_the_best_policy_is_the_books():
    """Figure 5.2: the least total on which to stick, against an ace to a ten."""
    values = upcard.state_values()
    sticks = 12 + (values.hits[12:22, 1:] == 0).argmax(0)
    assert sticks.T.tolist() == [[17, 13, 13, 12, 12, 12, 17, 17, 17, 17], [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]]
    np.testing.assert_array_equal(values.v, values.q.max(3))


@pytest.mark.parametrize("keywords", [{}, {"sab": False}, {"sab": False, "natural": True}])
def test_it_plays_as_gymnasiums_does_card_for_card(keywords, monkeypatch):
    ours, theirs = gymnasium.make(OURS, **keywords), gymnasium.make("Blackjack-v1", **keywords)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    generator, cards, rewards = np.random.default_rng(1), [], set()
    monkeypatch.setattr(blackjack, "draw_card", lambda _: cards.pop(0) if cards else 10)
    ours.reset(seed=1)
    for _ in range(3000):
        actions, steps = [], [ours.reset()]
        while len(steps) == 1 or not steps[-1][2]:
            actions.append(int(generator.random() < 0.4))
            steps.append(ours.step(actions[-1]))
        player, dealer = ours.unwrapped.player, ours.unwrapped.dealer
        cards[:] = [*dealer[:2], *player, *dealer[2:]]
        assert steps == [theirs.reset(), *map(theirs.step, actions)]
        rewards.add(steps[-1][1])
    assert rewards == {-1, 0, 1, *[1.5] * ("natural" in keywords)}


def test_it_passes_gymnasiums_checks_and_starts_from_a_hand():
    env = gymnasium.make(OURS)
    check_env(env.unwrapped, skip_render_check=True)
    assert env.reset(options={"hand": "A,2", "dealer": "A"})[0] == (13, 1, 1)


def test_a_model_trained_on_gymnasiums_own_is_graded():
    from stable_baselines3 import DQN

    model = DQN("MlpPolicy", gymnasium.wrappers.FlattenObservation(gymnasium.make("Blackjack-v1")), seed=1)

    def by_hand(observations, masks):
        return model.predict(
            np.hstack([np.eye(n)[seen] for n, seen in zip((32, 11, 2), observations.T, strict=True)]),
            deterministic=True,
        )[0]

    assert upcard.evaluate_policy(model) == upcard.evaluate_policy(by_hand, env=OURS)


def test_learned_values_are_drawn_beside_the_exact(tmp_path):
    values = upcard.state_values()
    drawing = values.plot(tmp_path / "values.svg", {(13, 2, True): [0.1, 0.2]}).read_text()
    assert "Learned policy, usable ace" in drawing
    with pytest.raises(upcard.InputError, match="array of shape"):
        values.plot(tmp_path / "values.png", np.zeros(5))
    with pytest.raises(upcard.InputError, match="two actions"):
        upcard.state_values(game="standard")
