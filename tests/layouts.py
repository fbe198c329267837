"""Some millions of ways to write a chart down."""

import io
import json
from itertools import groupby

from openpyxl import Workbook

from upcard.formats.chart_csv import chart_rows
from upcard.games.actions import MEANINGS
from upcard.storage.yaml_files import dump_yaml

WORDS = {code: meaning.replace(", else ", "/") for code, meaning in MEANINGS.items()} | {"Ds": "double_else_stand"}
LETTERS = dict(zip(MEANINGS, "XHBDSUrW", strict=True))
TITLES = [
    "My chart for 6 decks, dealer hits soft 17",
    "6 decks, 3 to 2, split to 4 hands",
    "Seats 1 to 7, bets 10 to 500",
]
NOTES = ["Never take insurance. 21 always stands.", "21 after a split pays 1 to 1", "2 cards only for a double"]


def label(hand, style):
    kind, number = hand.split()
    soft = f"soft {number}" if number == "12" or kind != "soft" else f"A-{int(number) - 11}"
    both = kind == "soft" and f"{int(number) - 10}/{number}"
    return [
        hand,
        kind[0] + number,
        kind.capitalize() + "_" + number,
        {"hard": number, "soft": soft, "pair": f"{number}-{number}"}[kind],
        {"hard": number, "soft": f"{number}S", "pair": number * 2}[kind],
        {"hard": number, "soft": both, "pair": f"{number}/{number}"}[kind],
    ][style]


def laid_out(chart, chance, damage=lambda rows: rows, files=("text",)):
    """A file's content and name. `damage` may change the rows of cells before they are written."""
    header, *rows = chart_rows(chart)
    order = chance.choice([range(10), [9, *range(9)], range(9, -1, -1)])
    names = {"A": chance.choice(["A", "11", "Ace"]), "10": chance.choice(["10", "T"])}
    dealers = [names.get(header[1 + n], header[1 + n]) for n in order]
    spell, style = chance.choice([str, str.lower, str.upper, WORDS.get, LETTERS.get]), chance.randrange(6)
    joint = chance.choice([" = ", ": ", " - "])
    legend = {letter: MEANINGS[code] for code, letter in LETTERS.items() if spell == LETTERS.get}
    body = {row[0]: [spell(row[1 + n]) for n in order] for row in rows[:: chance.choice([1, -1])]}
    parts = {
        part: {hand.split()[1]: codes for hand, codes in body.items() if hand.startswith(part[:4])}
        for part in ("hard", "soft", "pairs")
    }
    layout = chance.choice(["grid", "grid", "sections", "turned", "records", "beside", "nested"])
    if layout == "nested":
        nested = {
            part: {hand: dict(zip(dealers, codes, strict=True)) for hand, codes in hands.items()}
            for part, hands in parts.items()
        }
        data = {"name": "mine", chance.choice(["strategy", "H17", "S17"]): nested, "legend": legend}
        return (dump_yaml(data), "chart.yaml") if chance.random() < 0.1 else (json.dumps(data), "chart.json")
    grid = [["hand", *dealers], *([label(hand, style), *codes] for hand, codes in body.items())]
    blocks = [[[part, *dealers], *([hand, *codes] for hand, codes in hands.items())] for part, hands in parts.items()]
    kind = chance.choice(files)
    separator = chance.choice([",", ";", "\t", " | ", ", ", *["   "] * (layout in ("grid", "sections"))])
    if layout == "sections":
        grid = [row for block in blocks for row in ([f"[{block[0][0]}]"], ["-", *dealers], *block[1:], [])]
    elif layout == "turned":
        grid = list(map(list, zip(*grid, strict=True)))
    elif layout == "records":
        cells = ([row[0], dealer, code] for row in grid[1:] for dealer, code in zip(dealers, row[1:], strict=True))
        grid = [["player_hand", "dealer_card", "action"], *cells]
    elif layout == "beside":
        grid = [
            [cell for block in blocks for cell in [*(block[n] if n < len(block) else [""] * 11), ""]] for n in range(19)
        ]
    else:
        grid = untidied(grid, chance, packs=bool(legend) and kind == "text")
    prose = [[f"{letter}{joint}{words}"] for letter, words in legend.items()] + [[chance.choice(NOTES)]]
    grid = [[chance.choice(TITLES)], []] * chance.randrange(2) + damage(grid) + [[], *prose]
    if kind != "text":
        return {"html": as_html, "xlsx": as_workbook}[kind](grid, layout != "records"), f"chart.{kind}"
    text = chance.choice(["\n", "\r\n", "\r"]).join(map(separator.join, grid))
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])), "chart.txt"


def untidied(grid, chance, packs):
    header, *rows = grid
    values = [header, *([row[0], *(f"{chance.uniform(-1, 1):.3f}" for _ in range(10))] for row in rows)]
    gap = chance.randrange(1, 11)
    ways = [
        grid,
        [*grid, header],
        [[*row, row[0]] for row in grid],
        [["", *row[:gap], "", *row[gap:]] for row in grid],
        [[*row, "", *figures] for row, figures in zip(grid, values, strict=True)],
        [[*row, *figures[1:]] for row, figures in zip(grid, values, strict=True)],
        [*values, [], *grid],
        [["# dealer: " + " ".join(header[1:])], *rows],
        *[[header, *([row[0], "".join(row[1:])] for row in rows)]] * 4 * packs,
    ]
    return chance.choice(ways)


def spans(row, merges):
    """Each cell, with its width: neighbours that are the same letter are merged."""
    runs = [(cell, len(list(run))) for cell, run in groupby(row)]
    return [one for cell, n in runs for one in ([(cell, n)] if merges and cell.isalpha() else [(cell, 1)] * n)]


def as_html(grid, merges):
    rows = ("".join(f'<td colspan="{n}">{cell}</td>' for cell, n in spans(row, merges)) for row in grid)
    return "<table>" + "\n".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def as_workbook(grid, merges):
    book, file = Workbook(), io.BytesIO()
    for number, row in enumerate(grid, 1):
        column = 1
        for cell, width in spans(row, merges):
            book.active.cell(number, column, int(cell) if cell.isdecimal() else cell)
            if width > 1:
                book.active.merge_cells(None, number, column, number, column + width - 1)
            column += width
    book.save(file)
    return file.getvalue()
