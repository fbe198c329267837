"""The figure of a table of ramps."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from upcard.games.wording import rule_text
from upcard.reporting.drawing import colour, label
from upcard.reporting.ramp_views import describe_choice
from upcard.simulation.estimates import Z_95


def ramps_figure(rows: Sequence[Any]) -> Figure:
    """The first key that varies runs across, and each choice of the rest has a line. No bets leave a gap."""
    across, *others = rows[0].varied
    ticks = list(dict.fromkeys(rule_text(row.varied[across]) for row in rows))
    lines: dict[str, list[Any]] = {}
    for row in rows:
        lines.setdefault(describe_choice({key: row.varied[key] for key in others}), []).append(row)
    figure = Figure((10, 4.2), layout="constrained")
    for axes, (name, title) in zip(
        figure.subplots(1, 2), (("score", "SCORE"), ("ev_per_hour", "EV per hour")), strict=True
    ):
        for number, (choice, line) in enumerate(lines.items()):
            places = [ticks.index(rule_text(row.varied[across])) for row in line]
            values, margins = (
                [getattr(row, name) for row in line],
                [Z_95 * getattr(row, f"{name}_stderr") for row in line],
            )
            axes.errorbar(places, values, margins, marker="o", capsize=3, color=colour(number), label=label(choice))
        axes.set_xticks(range(len(ticks)), [label(tick) for tick in ticks])
        axes.set(title=f"{title}, with 95% intervals", xlabel=across, xlim=(-0.3, len(ticks) - 0.7), ylim=(0, None))
    if not all(row.bet for row in rows):
        figure.supxlabel("A point is missing where there is no clear advantage, or too small a bankroll.", size="small")
    if others:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    return figure
