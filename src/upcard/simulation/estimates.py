"""Figures with their errors. Shoes are independent and their rounds are not, so errors come from sums by shoe."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.jit import kernel

Z_95 = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A simulated figure and its standard error, which is NaN where there was too little data for one."""

    value: float
    stderr: float

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval."""
        return self.value - Z_95 * self.stderr, self.value + Z_95 * self.stderr


@dataclass(frozen=True)
class Moments:
    """Sums over shoes of some quantities, and of their products with each other."""

    shoes: int
    sums: NDArray[np.float64]
    products: NDArray[np.float64]

    def estimate(self, figure: Callable[[Any], Any]) -> Estimate:
        """The delta method, for any figure of the sums that would not change if all of them were doubled."""
        value = float(np.real(figure(self.sums + 0j)))
        if self.shoes < 2:
            return Estimate(value, math.nan)
        step = 1e-30  # an imaginary step gives derivatives that are free of rounding error
        gradient = np.array(
            [np.imag(figure(self.sums + 1j * step * axis)) / step for axis in np.eye(len(self.sums))]
        )
        variance = (np.outer(gradient, gradient) * self.products).sum() * self.shoes / (self.shoes - 1)
        return Estimate(value, math.sqrt(max(variance, 0)))


def mean_of(values: NDArray[Any]) -> Estimate:
    """Of independent values."""
    spread = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    return Estimate(float(values.mean()), spread / math.sqrt(len(values)))


@kernel
def add_moments(rows: NDArray[np.float64], sums: NDArray[np.float64], products: NDArray[np.float64]) -> None:
    """In a fixed order, which a BLAS does not promise."""
    for row in range(len(rows)):
        for first in range(len(sums)):
            value = rows[row, first]
            sums[first] += value
            for second in range(len(sums)):
                products[first, second] += value * rows[row, second]
