"""Sections in a terminal. Everything goes in as plain text, so that no user's words are read as markup."""

from collections.abc import Iterable, Mapping

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from upcard.games.squares import PARTS
from upcard.reporting.sections import Section, TextTable, printable
from upcard.strategy.markup import Grid, Square

_SHORT_KEY = 36


def show_sections(console: Console, sections: Iterable[Section]) -> None:
    after_text = True
    for number, section in enumerate(sections):
        if number and not (after_text and isinstance(section, str)):
            console.print()
        after_text = isinstance(section, str)
        if isinstance(section, str):
            console.print(Text(printable(section)), soft_wrap=not console.is_terminal)
            continue
        if section.title:
            console.print(Text(printable(section.title), "bold"))
        console.print(_grid(section) if isinstance(section, Grid) else _table(section))


def _table(table: TextTable) -> RichTable:
    drawn = RichTable(
        box=box.SIMPLE_HEAD if table.header else None,
        show_header=bool(table.header),
        show_edge=False,
        pad_edge=False,
        collapse_padding=bool(table.header),
    )
    for number, name in enumerate(table.header or [""] * len(table.rows[0])):
        drawn.add_column(
            Text(printable(name)), justify="left" if number < table.text_columns else "right", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    return drawn


def _grid(grid: Grid) -> RenderableType:
    squares = [square for hands in grid.parts.values() for row in hands.values() for square in row]
    width = max([2, *map(len, grid.headings), *(len(square.text) + square.marked for square in squares)]) + 1

    def drawn(square: Square) -> Text:
        return Text((square.text + "*" * square.marked).center(width), f"{square.ink} on {square.colour}")

    def block(hands: Mapping[str, list[Square]]) -> Text:
        margin = max(7, *map(len, hands)) + 1
        header = Text(" " * margin + "".join(name.center(width) for name in grid.headings), "bold")
        lines = (Text.assemble(hand.ljust(margin), *map(drawn, row)) for hand, row in hands.items())
        return Text("\n").join([header, *lines])

    blocks = [
        [block(hands) for part, hands in grid.parts.items() if (part in PARTS) == plain] for plain in (True, False)
    ]
    keys = [Text.assemble(drawn(square), f" {meaning}") for square, meaning in grid.legend]
    short, long = ([key for key in keys if (len(key) > _SHORT_KEY) == is_long] for is_long in (False, True))
    spaced = (one for parts in blocks if parts for one in (Columns(parts, padding=(1, 2)), Text()))
    return Group(*spaced, Columns(short, padding=(0, 2)), *long)
