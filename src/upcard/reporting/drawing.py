"""Figures: their common style, saving them, and drawing a chart."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from upcard.reporting.sections import printable
from upcard.strategy.markup import Grid, Square

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
"""Okabe and Ito's, for colour-blind readers."""

_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "upcard",
}


@contextmanager
def styled() -> Iterator[None]:
    """Figures are made and saved within this, where a user's dollar signs are not mathematics."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def rendered(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}.get(kind)
    figure.savefig(file, format=kind, dpi=130, metadata=undated)
    return file.getvalue()


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def label(name: str) -> str:
    """Matplotlib hides a label that starts with an underscore."""
    shown = textwrap.shorten(printable(name), 40, placeholder="…") if " " in name else printable(name)[:40]
    return f" {shown}" if shown.startswith("_") else shown


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """A page measured in inches from its top left corner."""
    figure = Figure((width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def draw_part(axes: Axes, grid: Grid, part: str, left: float, top: float, cell: tuple[float, float]) -> float:
    """Returns where it ends."""
    width, height = cell
    size = min(9, 46 * height, 34 * width)
    start = left + 0.62
    for column, name in enumerate(grid.headings):
        axes.text(
            start + (column + 0.5) * width,
            top + height / 2,
            name,
            ha="center",
            va="center",
            size=size,
            weight="bold",
        )
    squares = []
    for row, (hand, line) in enumerate(grid.parts[part].items(), 1):
        axes.text(start - 0.05, top + (row + 0.5) * height, hand, ha="right", va="center", size=min(9, 46 * height))
        squares += [(square, start + column * width, top + row * height) for column, square in enumerate(line)]
    _draw_squares(axes, squares, cell, size)
    return top + (len(grid.parts[part]) + 1) * height


def draw_legend(axes: Axes, legend: Sequence[tuple[Square, str]], left: float, top: float, width: float) -> float:
    across = max(int(width // 1.85), 1)
    places = [(left + number % across * 1.85, top + number // across * 0.24) for number in range(len(legend))]
    _draw_squares(axes, [(square, *place) for (square, _), place in zip(legend, places, strict=True)], (0.26, 0.19), 8)
    for (_, meaning), (x, y) in zip(legend, places, strict=True):
        axes.text(x + 0.32, y + 0.1, meaning, va="center", size=8)
    return top + -(-len(legend) // across) * 0.24


def grids_figure(grids: Sequence[Grid], subtitle: str) -> Figure:
    """One below another, each with hard hands on the left, and soft hands and pairs on the right."""
    first = grids[0]
    cell = (0.33 if len(first.columns) < 15 else 0.27, 0.24)
    block = 0.8 + cell[0] * max(len(first.columns), 10)
    sides = [
        side for on_left in (True, False) if (side := [part for part in first.parts if (part == "hard") == on_left])
    ]
    tallest = max((sum((len(first.parts[part]) + 1) * cell[1] + 0.15 for part in side) for side in sides), default=0)
    width = 2 * block + 0.3
    heights = [tallest + 1.05 + 0.24 * -(-len(grid.legend) // int((width - 0.4) // 1.85)) for grid in grids]
    figure, axes = canvas(width, sum(heights))
    for grid, start in zip(grids, accumulate(heights, initial=0.0), strict=False):
        axes.text(0.2, start + 0.3, printable(grid.title)[:80], size=14, weight="bold", va="center")
        axes.text(
            0.2,
            start + 0.62,
            textwrap.fill(subtitle, int(15 * width)),
            size=8.5,
            color="#444444",
            va="center",
        )
        for number, side in enumerate(sides):
            top = start + 0.8
            for part in side:
                top = draw_part(axes, grid, part, 0.2 + number * block, top, cell) + 0.15
        draw_legend(axes, grid.legend, 0.2, start + 0.9 + tallest, width - 0.4)
    return figure


def _draw_squares(
    axes: Axes, squares: Sequence[tuple[Square, float, float]], cell: tuple[float, float], size: float
) -> None:
    ordered = sorted(squares, key=lambda placed: placed[0].marked)
    axes.add_collection(
        PatchCollection(
            [Rectangle((x, y), *cell) for _, x, y in ordered],
            facecolors=[square.colour for square, _, _ in ordered],
            edgecolors=["#111111" if square.marked else "#d5d5d5" for square, _, _ in ordered],
            linewidths=[1.3 if square.marked else 0.4 for square, _, _ in ordered],
        ),
        autolim=False,
    )
    for square, x, y in ordered:
        weight = "bold" if square.marked else "normal"
        axes.text(
            x + cell[0] / 2,
            y + cell[1] * 0.54,
            square.text,
            ha="center",
            va="center",
            size=size,
            color=square.ink,
            weight=weight,
        )
