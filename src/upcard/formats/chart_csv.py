"""The chart file that Upcard writes."""

from upcard.games.actions import CODES
from upcard.storage.files import csv_text
from upcard.strategy.chart import Chart, compact
from upcard.strategy.markup import INSURE


def chart_rows(chart: Chart) -> list[list[str]]:
    """A header, and then each hand with its likeliest codes. A qualified row is there only if it says something new."""
    chart = compact(Chart.from_codes(chart.codes, chart.insure, chart.hands))
    insures = bool((chart.insure > 0.5).any())
    shares = [*chart.insure, *[0] * (len(chart.hands) - len(chart.insure))]
    return [["hand", *chart.columns, *[INSURE] * insures]] + [
        [hand, *(CODES[code] for code in codes), *["Y" if share > 0.5 else "N"] * insures]
        for hand, codes, share in zip(chart.hands, chart.codes, shares, strict=True)
    ]


def chart_csv(chart: Chart) -> str:
    return csv_text(chart_rows(chart))
