"""Bins for balances."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def histogram(values: NDArray[np.float64], bins: int = 40) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """Bars are whole multiples of the step between balances, or some would hold more possible values than others."""
    distinct = np.unique(values[:100_000].round(6))
    step = float(np.diff(distinct).min()) if len(distinct) > 1 else 1.0
    width = step * max(np.ceil(np.ptp(values) / bins / step), 1)
    return np.histogram(values, values.min() - step / 2 + width * np.arange(np.ptp(values) // width + 3))
