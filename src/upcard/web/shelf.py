"""The data folder's strategies, and sections as the pages take them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from upcard.api.result import sections_of
from upcard.api.tally import Tally
from upcard.errors import InputError, unknown
from upcard.formats.document import to_document
from upcard.games.rules import Rules
from upcard.games.squares import HANDS
from upcard.loading.library import built_in_strategies, strategy_for
from upcard.reporting.sections import Section, TextTable
from upcard.storage.files import safe_name, write_json
from upcard.strategy.chart import Chart, fitted, locate
from upcard.strategy.markup import BLANK, COLOURS, INSURE, Square, chart_grid, code_square
from upcard.strategy.strategy import Strategy


class Shelf:
    """A strategy's id is a built-in name, or its path within the data folder."""

    def __init__(self, data: Path) -> None:
        self.data = data

    def ids(self) -> list[str]:
        own = [
            *sorted(self.data.glob("strategies/*.json")),
            *sorted(path.parent for path in self.data.glob("runs/*/*/strategy.json")),
        ]
        return [*built_in_strategies(), *(path.relative_to(self.data).as_posix() for path in own)]

    def load(self, name: object, rules: Rules) -> Strategy:
        if name not in self.ids():
            raise unknown("strategy", name, self.ids())
        return strategy_for(str(name) if name in built_in_strategies() else self.data / str(name), rules)

    def add(self, strategy: Strategy, name: str) -> str:
        """Under a new file name, so that nothing is overwritten."""
        stem = safe_name(name, [path.stem for path in self.data.glob("strategies/*.json")])
        write_json(self.data / "strategies" / f"{stem}.json", to_document(replace(strategy, name=name[:60])))
        return f"strategies/{stem}.json"


def edited(chart: Chart, rules: Rules, edits: Iterable[Mapping[str, Any]]) -> Chart:
    """Each edit is a hand, a dealer column or `insure`, and a code. It changes no other square of the editor's."""
    chart = fitted(chart, rules)
    for edit in edits:
        hand, dealer, code = (str(edit.get(key)) for key in ("hand", "dealer", "code"))
        if dealer != INSURE:
            chart = chart.with_cell(hand, dealer, code)
        elif code in ("Y", "N"):
            insure = chart.insure.copy()
            insure[locate(hand, "A", False)[0]] = code == "Y"
            chart = Chart(chart.probabilities, insure, chart.hands)
        else:
            raise InputError("insurance is Y or N")
    return chart


def editable_grid(chart: Chart, rules: Rules, title: str) -> dict[str, Any]:
    """With every row of the game, and an insurance column wherever it has insurance."""
    grid = chart_grid(fitted(chart, rules), title)
    if rules.offers_insurance and INSURE not in grid.columns:
        parts = {
            part: {
                hand: [*squares, code_square("N") if hand in HANDS else Square("", BLANK)]
                for hand, squares in hands.items()
            }
            for part, hands in grid.parts.items()
        }
        grid = replace(grid, columns=(*grid.columns, INSURE), parts=parts)
    # Rows by cards held have long names, which would push the plain ones off a phone's screen.
    tables: dict[str, dict[str, list[Square]]] = {}
    for qualified in (False, True):
        for part, hands in grid.parts.items():
            if rows := {hand: squares for hand, squares in hands.items() if hand.endswith("cards)") == qualified}:
                tables[part + " by cards" * qualified] = rows
    return {
        **section_json(replace(grid, parts=tables)),
        "colours": COLOURS,
        "fixed": [hand for hand in HANDS if hand.endswith(" 21")],
    }


def sections_json(sections: Iterable[Section]) -> dict[str, Any]:
    return {"sections": [section_json(section) for section in sections]}


def tally_json(tally: Tally) -> dict[str, Any]:
    """Without its opening line, as the page shows the rules already."""
    return sections_json(sections_of(tally)[1:])


def section_json(section: Section) -> dict[str, Any]:
    if isinstance(section, str):
        return {"kind": "text", "text": section}
    if isinstance(section, TextTable):
        return {"kind": "table", **asdict(section)}
    return {
        "kind": "grid",
        "title": section.title,
        "columns": section.columns,
        "headings": section.headings,
        "parts": [
            [
                [hand, [[one.text, one.colour, one.ink, one.marked, one.tip] for one in squares]]
                for hand, squares in hands.items()
            ]
            for hands in section.parts.values()
        ],
        "legend": [[square.text, square.colour, square.ink, meaning] for square, meaning in section.legend],
    }
