"""What the networks are fed. One-hot entries alone would hide that 13 is near 14, and a dealer's 5 near a 6."""

from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from upcard.env.kernels import COUNT, DEALER, TOTAL
from upcard.games.cards import DECK_SIZE, RANKS_PER_DECK


class Features(BaseFeaturesExtractor):
    """Each entry one-hot; for the total, the dealer's column and the count, every lower value is also half on."""

    def __init__(self, space: Any) -> None:
        self.with_shoe = isinstance(space, spaces.Dict)
        sizes = (space["hand"] if self.with_shoe else space).nvec.tolist()
        super().__init__(space, sum(sizes) + len(RANKS_PER_DECK) * self.with_shoe)
        blocks = [
            torch.eye(size)
            + (torch.ones(size, size).tril() - 0.5 if entry in (TOTAL, DEALER, COUNT) else torch.eye(size)) / 2
            for entry, size in enumerate(sizes)
        ]
        self.ordering: torch.Tensor = torch.block_diag(*blocks)  # type: ignore[no-untyped-call]
        self.fresh = torch.tensor(RANKS_PER_DECK) / DECK_SIZE

    def forward(self, one_hot: Any) -> torch.Tensor:
        if not self.with_shoe:
            return one_hot @ self.ordering  # type: ignore[no-any-return]
        return torch.cat([one_hot["hand"] @ self.ordering, 5 * (one_hot["shoe"] / self.fresh - 1)], 1)
