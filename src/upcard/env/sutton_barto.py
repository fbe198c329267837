"""Gymnasium's Blackjack-v1 on Upcard's engine: its spaces, rewards and keywords."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from upcard.env.batch import Array, Batch, stream_from
from upcard.env.kernels import DEALER, SOFT, TOTAL
from upcard.env.observations import IDS as UPCARD_IDS
from upcard.env.single import RENDER_MODES, checked_render_mode
from upcard.errors import InputError, quoted
from upcard.games.actions import HIT, STAND
from upcard.games.cards import ACE, TEN, VALUE_BITS
from upcard.games.squares import UP_COLUMN

IDS = ("upcard/SuttonBarto-v1", "Blackjack-v1")
SHAPE = 32, 11, 2
"""Of the observations: the player's total, the dealer's card with the ace as 1, and whether an ace counts 11."""

Observation = tuple[int, int, int]


def observation_space() -> spaces.Space[Any]:
    return spaces.Tuple([spaces.Discrete(size) for size in SHAPE])


def dealer_card(column: Any) -> Any:
    """From a chart's column."""
    return (column - UP_COLUMN - 1) % TEN + 1


class SuttonBartoEnv(gymnasium.Env[Observation, int]):
    """Without `sab`, a natural is a plain 21, and with `natural` as well, it pays 3:2 if it wins."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 (Gymnasium's declaration)

    def __init__(self, render_mode: str | None = None, natural: bool = False, sab: bool = True) -> None:
        self._batch = Batch(1, "sutton-barto", env=UPCARD_IDS[1])
        self._hand = self._batch.episodes[0]["table"]["seats"][0]["hands"][0]
        self._plain_21 = self._batch.game.state_of([ACE, 5, 5])
        self._actions = np.array([[STAND], [HIT]])
        self._has_shoe = self._playing = False
        self.natural, self.sab, self.rules = natural, sab, self._batch.rules
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space, self.action_space = observation_space(), spaces.Discrete(2)  # type: ignore[assignment]

    @property
    def player(self) -> list[int]:
        return _values(self._hand)

    @property
    def dealer(self) -> list[int]:
        """The second card is drawn only when the player is done."""
        return _values(self._batch.episodes[0]["table"]["dealer"])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = self._batch.start_of(options)
        super().reset(seed=seed)
        if seed is not None or not self._has_shoe:
            self._batch.rebuild(stream_from(self.np_random))
        self._has_shoe = self._playing = True
        return self._observed(self._batch.begin(start=start)), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("The round is over, or has not begun: call reset() first.")
        if action not in (STAND, HIT):
            raise InputError(f"an action is 0 to stick or 1 to hit, not {quoted(action)}")
        old_style = not self.sab and action == STAND and self._batch.game.states[self._hand["state"]].natural
        if old_style:
            self._hand["state"] = self._plain_21
        seen, rewards, ended = self._batch.step(self._actions[int(action)])
        self._playing = not ended[0]
        reward = rewards.item() * (1.5 if old_style and self.natural else 1)
        return self._observed(seen), reward, not self._playing, False, {}

    def render(self) -> Any:
        return self._batch.render(0, self.render_mode)

    def _observed(self, observations: Array) -> Observation:
        if self.render_mode == "human":
            self.render()
        seen = observations[0].tolist()
        return seen[TOTAL] if seen[TOTAL] <= 21 else sum(self.player), dealer_card(seen[DEALER]), seen[SOFT]


def _values(hand: Any) -> list[int]:
    return [(card & VALUE_BITS) % ACE or 1 for card in hand["cards"][: hand["size"]].tolist()]
