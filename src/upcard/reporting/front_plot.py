"""Regret against lines, and what each further line is worth."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from upcard.reporting.drawing import colour
from upcard.reporting.front import Entry, gains_of, hourly_stake

_LEAST = 1e-3


def front_figure(entry: Entry) -> Figure:
    figure = Figure((9, 3.6), layout="constrained")
    by_regret, by_worth = figure.subplots(1, 2, sharex=True)
    front, per_point = entry["front"], hourly_stake(entry) / 100
    lengths = [one["lines"] for one in front]
    by_regret.plot(lengths, np.maximum([100 * one["regret"] for one in front], _LEAST), "o-", color=colour(0))
    by_worth.bar(lengths[1:], 100 * np.array(gains_of(front)), color=colour(1))
    for axes, title in ((by_regret, f"Regret (at least {_LEAST:g})"), (by_worth, "What the last line is worth")):
        axes.set(title=title, xlabel="lines", ylabel="points", ylim=(_LEAST / 1.3, 100), yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        money = axes.secondary_yaxis("right", functions=(lambda y: y * per_point, lambda y: y / per_point))
        money.set_ylabel(f"money an hour, {entry['rounds_per_hour']:g} bets of {entry['bet']:g}")
        for axis in (axes.yaxis, money.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
            axis.set_minor_formatter(NullFormatter())
    return figure
