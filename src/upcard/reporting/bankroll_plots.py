"""The figures of a bankroll study."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from upcard.reporting.drawing import colour, label
from upcard.reporting.histogram import histogram

_MOST_LINES = 36


def curves_figure(strategies: Sequence[Any], points: NDArray[np.int64], start: float) -> Figure:
    figure, panels = _panels(strategies)
    for number, (axes, one) in enumerate(zip(panels, strategies, strict=True)):
        axes.plot(points, one.curves[:_MOST_LINES].T, color=colour(number), alpha=0.35, linewidth=0.7)
        axes.plot(points, one.mean_curve, color="black", linewidth=2, label="mean of all players")
        axes.axhline(start, color="black", linestyle=":", linewidth=1, label="start")
        axes.set(xlabel="round", ylabel="balance, net of debt", xlim=(0, points[-1]))
    panels[0].legend()
    return figure


def endings_figure(strategies: Sequence[Any], start: float) -> Figure:
    figure, panels = _panels(strategies)
    for number, (axes, one) in enumerate(zip(panels, strategies, strict=True)):
        counts, edges = histogram(one.endings)
        axes.stairs(counts, edges, fill=True, color=colour(number), alpha=0.75)
        axes.axvline(start, color="black", linestyle=":", label=f"start, {start:,.10g}")
        if np.isfinite(one.mean_balance):
            axes.axvline(one.mean_balance, color="black", label=f"mean, {one.mean_balance:,.1f}")
        axes.set(xlabel="ending balance, net of debt", ylabel="players")
        axes.legend()
    return figure


def _panels(strategies: Sequence[Any]) -> tuple[Figure, list[Axes]]:
    across = min(len(strategies), 2)
    down = -(-len(strategies) // across)
    figure = Figure((9 if across == 1 else 11, 4.2 if down == 1 else 3.1 * down), layout="constrained")
    return figure, [
        figure.add_subplot(down, across, number, title=label(one.name)) for number, one in enumerate(strategies, 1)
    ]
