"""A strategy on one printed page, which fits both A4 and Letter."""

import math
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from upcard.cards import RANK_NAMES
from upcard.reporting.drawing import canvas, draw_legend, draw_part
from upcard.reporting.sections import describe_rules, printable
from upcard.reporting.views import describe_count, game_grid, ramp_steps
from upcard.rules import Rules
from upcard.strategy.strategy import Strategy

_WIDTH, _HEIGHT, _MARGIN = 8.27, 11.0, 0.5


def card_figure(strategy: Strategy, rules: Rules) -> Figure:
    figure, axes = canvas(_WIDTH, _HEIGHT)
    grid = game_grid(strategy.chart, rules)
    notes = _notes(strategy)
    axes.text(_MARGIN, 0.6, printable(strategy.name)[:50], size=17, weight="bold", va="center")
    axes.text(_MARGIN, 0.8, textwrap.fill(describe_rules(rules), 120), size=8.5, color="#444444", va="top")
    inner = _WIDTH - 2 * _MARGIN
    beside = bool(notes) and not strategy.chart.exposed
    chart_width = 3.6 if beside else inner
    bottom = _HEIGHT - _MARGIN - (1.0 if beside else 0.6) - (2.4 if notes and not beside else 0)
    lines = sum(len(hands) + 1 for hands in grid.parts.values())
    cell = ((chart_width - 0.62) / len(grid.columns), min((bottom - 1.15 - 0.3) / lines, 0.3))
    top = 1.15
    for part in grid.parts:
        top = draw_part(axes, grid, part, _MARGIN, top, cell) + 0.1
    top = draw_legend(axes, grid.legend, _MARGIN, top + 0.05, max(chart_width, 3.7))
    left, top = (_MARGIN + chart_width + 0.3, 1.2) if beside else (_MARGIN, top + 0.1)
    _draw_notes(axes, strategy, notes, left, top)
    return figure


def _notes(strategy: Strategy) -> list[str]:
    notes = []
    if count := strategy.count:
        values = "   ".join(
            f"{rank}: {value:+g}" for rank, value in zip(RANK_NAMES, count.values, strict=True) if value
        )
        notes += [f"Count ({printable(count.name)[:30]})", f"{values}\n{describe_count(count)}"]
    if strategy.bet.ramp:
        title, steps = ramp_steps(strategy.bet)
        notes += [title, "   ".join(f"{count}: {amount}" for count, amount in steps)]
    return notes


def _draw_notes(axes: Axes, strategy: Strategy, notes: list[str], left: float, top: float) -> None:
    width = _WIDTH - _MARGIN - left
    for heading, body in zip(notes[::2], notes[1::2], strict=True):
        lines = [
            line for text in body.split("\n") for line in textwrap.wrap(text.replace(": ", ":\xa0"), int(16 * width))
        ]
        axes.text(left, top, heading, size=9.5, weight="bold", va="top")
        axes.text(left, top + 0.2, "\n".join(lines), size=8, va="top", linespacing=1.4)
        top += 0.35 + 0.155 * len(lines)
    if not strategy.indices:
        return
    axes.text(left, top, "Index plays: only at these counts", size=9.5, weight="bold", va="top")
    room = _HEIGHT - _MARGIN - top - 0.25
    size = 8.5
    while (down := int(room / (size / 55))) * (across := int(width / (size * 0.235))) < len(strategy.indices):
        size *= 0.95
    down = math.ceil(len(strategy.indices) / min(across, math.ceil(len(strategy.indices) / down)))
    for number, index in enumerate(
        sorted(
            strategy.indices,
            key=lambda index: (
                index.hand is not None,
                (index.hand or "")[:4],
                len(index.hand or ""),
                index.hand or "",
            ),
        )
    ):
        play = index.play if index.hand is None else f"{index.hand} v {index.dealer}: {index.action}"
        x, y = left + number // down * width / across, top + 0.25 + number % down * size / 55
        axes.text(x, y, f"{play} {'<' if index.below else '≥'} {index.at:+d}", size=size, va="top")
