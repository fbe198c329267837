"""A chart as a grid of coloured cells, which the terminal, HTML, plots and spreadsheets all draw from."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from upcard.games.actions import CODES, MEANINGS
from upcard.games.squares import HANDS, PARTS, short_column

# Tints of Okabe and Ito's palette, which people with any common colour blindness can tell apart.
COLOURS = {
    "H": "#f4f4f1",
    "S": "#f7e96b",
    "D": "#8ccbf0",
    "P": "#66c9a5",
    "R": "#e0aecb",
    "Y": "#66c9a5",
    "N": "#f4f4f1",
}
BLANK = "#ffffff"
INSURE = "insure"
_COST_SHADES = {"under 0.001": "#f3b48a", "to 0.01": "#e07b39", "to 0.1": "#a83c00", "over 0.1": "#4d1a00"}


class Cells(Protocol):
    """What is drawn of a chart."""

    probabilities: NDArray[np.float64]
    insure: NDArray[np.float64]

    @property
    def columns(self) -> tuple[str, ...]: ...

    @property
    def codes(self) -> NDArray[np.uint8]: ...


class Square(NamedTuple):
    text: str
    colour: str
    marked: bool = False
    tip: str = ""

    @property
    def ink(self) -> str:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return "#111111" if 0.3 * red + 0.59 * green + 0.11 * blue > 125 else "#ffffff"


@dataclass(frozen=True)
class Grid:
    title: str
    columns: tuple[str, ...]
    parts: dict[str, dict[str, list[Square]]]  # by part and hand
    legend: list[tuple[Square, str]]

    @property
    def headings(self) -> list[str]:
        return ["ins" if name == INSURE else short_column(name) for name in self.columns]


def grid_of(
    title: str,
    columns: Iterable[str],
    square: Callable[[int, int], Square],
    legend: list[tuple[Square, str]],
    rows: Iterable[int] = range(len(HANDS)),
) -> Grid:
    names, shown = tuple(columns), set(rows)
    parts = {
        part: {HANDS[row]: [square(row, column) for column in range(len(names))] for row in members if row in shown}
        for part, members in PARTS.items()
    }
    return Grid(title, names, {part: hands for part, hands in parts.items() if hands}, legend)


def code_square(code: str, tip: str = "") -> Square:
    return Square(code, COLOURS[code[0]], tip=tip)


def code_legend(used: Iterable[str]) -> list[tuple[Square, str]]:
    present = set(used)
    return [(code_square(code), meaning) for code, meaning in MEANINGS.items() if code in present]


def chart_grid(
    chart: Cells,
    title: str = "",
    wrong: Mapping[tuple[str, str], tuple[str, float]] | None = None,
    rows: Iterable[int] = range(len(HANDS)),
) -> Grid:
    """`wrong` gives, by hand and dealer, the right code and what the chart's own costs. Those cells are shaded."""
    columns = (*chart.columns, *([INSURE] if chart.insure.any() else []))
    shades = list(_COST_SHADES.values())

    def square(row: int, column: int) -> Square:
        if columns[column] == INSURE:
            code, share = ("Y", chart.insure[row]) if chart.insure[row] > 0.5 else ("N", 1 - chart.insure[row])
        else:
            code, share = CODES[chart.codes[row, column]], chart.probabilities[row, column].max()
        plain = (
            code_square(code)
            if share == 1
            else code_square(f"{code}{min(round(100 * share), 99)}", f"{code} {share:.1%} of the time")
        )
        if not wrong or (HANDS[row], columns[column]) not in wrong:
            return plain
        right, cost = wrong[HANDS[row], columns[column]]
        shade = shades[min(max(math.floor(math.log10(max(cost, 1e-9))) + 6, 0), len(shades) - 1)]
        return Square(plain.text, shade, True, f"basic strategy: {right}; costs {100 * cost:.4f} points")

    legend = code_legend(CODES[code] for code in chart.codes.flat)
    if wrong:
        legend += [(Square("", shade, True), f"wrong, {cost} points") for cost, shade in _COST_SHADES.items()]
    return grid_of(title, columns, square, legend, rows)


STYLE = (
    ".upcard-grid{display:flex;flex-wrap:wrap;gap:4px 18px;align-items:flex-start;font:13px/1.25 system-ui,sans-serif}"
    ".upcard-grid table{border-collapse:collapse;margin:0;width:auto}"
    ".upcard-grid td{min-width:22px;padding:1px 2px;text-align:center;border:1px solid #fff}"
    ".upcard-grid th{font-weight:500;padding:1px 5px;text-align:center;white-space:nowrap;border:0}"
    ".upcard-grid tbody th{text-align:right}"
    ".upcard-grid .marked{font-weight:700;outline:2px solid #111;outline-offset:-2px}"
    ".upcard-key{font:12px/1.9 system-ui,sans-serif;margin:6px 0}.upcard-key>span{white-space:nowrap;margin-right:10px}"
    ".upcard-key b{display:inline-block;min-width:20px;line-height:16px;text-align:center;border:1px solid #ccc}"
)


def grid_html(grid: Grid) -> str:
    def cell(tag: str, square: Square) -> str:
        extras = ' class="marked"' * square.marked + f' title="{escape(square.tip)}"' * bool(square.tip)
        text = escape(square.text) or "&nbsp;"
        return f'<{tag} style="background:{square.colour};color:{square.ink}"{extras}>{text}</{tag}>'

    def line(hand: str, squares: list[Square]) -> str:
        return f'<tr><th scope="row">{hand}</th>{"".join(cell("td", one) for one in squares)}</tr>\n'

    head = "".join(f'<th scope="col">{name}</th>' for name in grid.headings)
    bodies = ("".join(line(*row) for row in hands.items()) for hands in grid.parts.values())
    tables = [f"<table><thead><tr><th></th>{head}</tr></thead><tbody>{body}</tbody></table>" for body in bodies]
    key = " ".join(f"<span>{cell('b', square)} {escape(meaning)}</span>" for square, meaning in grid.legend)
    return f'<div class="upcard-grid">{"".join(tables)}</div><p class="upcard-key">{key}</p>'
