"""The environments as Gymnasium's and Stable-Baselines3's own tools use them."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import upcard
from upcard.engine.view import Scene, ShownHand
from upcard.env.picture import picture_of

ID = "upcard/Blackjack-v0"
SIZE = 5


def native_and_wrapped(mode, **options):
    return (
        gymnasium.make_vec(ID, SIZE, autoreset_mode=mode, **options),
        gymnasium.make_vec(ID, SIZE, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options),
    )


@pytest.mark.parametrize("options", [{}, {"count": "hi-lo", "bets": [1, 4], "composition": True}])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_environment_answers_as_sync_vector_env_does(mode, options):
    native, wrapped = native_and_wrapped(mode, **options)
    np.testing.assert_equal(native.reset(seed=3), wrapped.reset(seed=3))
    chance = np.random.default_rng(1)
    for step in range(120):
        actions = chance.integers(native.single_action_space.n, size=SIZE)
        ours, theirs = native.step(actions), wrapped.step(actions)
        np.testing.assert_equal(*(list(answer[4].pop("final_obs", [])) for answer in (ours, theirs)))
        np.testing.assert_equal(ours, theirs)
        chosen = (ours[2] & (mode == AutoresetMode.DISABLED)) | (chance.random(SIZE) < 0.1)
        if chosen.any():
            seed = [None, step, [step, None, 7, None, 9], [None] * SIZE][step % 4]
            ours, theirs = (envs.reset(seed=seed, options={"reset_mask": chosen}) for envs in (native, wrapped))
            np.testing.assert_equal(ours[0], theirs[0])
            np.testing.assert_equal(ours[1]["action_mask"], wrapped.call("action_masks"))


def test_the_vector_environment_draws_each_table():
    native, wrapped = native_and_wrapped(AutoresetMode.NEXT_STEP, render_mode="rgb_array")
    native.reset(seed=np.int64(3))
    wrapped.reset(seed=3)
    frames = native.render()
    np.testing.assert_array_equal(frames, wrapped.render())
    assert (np.shape(frames), frames[0].dtype) == ((SIZE, 400, 640, 3), np.uint8)
    assert len({frame.tobytes() for frame in frames}) == SIZE


def test_a_picture_shows_all_that_the_text_does():
    eights = ShownHand(upcard.Hand("8,3"))
    scene = Scene("Choose: stand, hit", upcard.Hand("6"), True, (eights, eights))
    others = [
        {"caption": "Result: +1"},
        {"dealer": upcard.Hand([upcard.Card("6", "♥")])},
        {"hole_hidden": False},
        {"hands": (eights, ShownHand(upcard.Hand("9,2")))},
        {"hands": (eights, eights._replace(note="doubled"))},
        {"hands": (eights, eights._replace(marked=True))},
        {"dealer": None, "hands": ()},
    ]
    scenes = [scene, *(scene._replace(**change) for change in others)]
    assert len({picture_of(one).tobytes() for one in scenes}) == len({str(one) for one in scenes}) == len(scenes)


def test_stable_baselines_takes_the_id():
    assert PPO("MlpPolicy", ID, n_steps=8, batch_size=8, n_epochs=1).learn(8).num_timesteps == 8
    envs = make_vec_env(ID, 2)
    envs.reset()
    assert envs.render().shape == (800, 640, 3)
