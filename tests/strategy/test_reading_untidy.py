"""Legends, letters' case, merged cells, workings, and files with several charts."""

import io
import json

import pytest
from layouts import as_html
from openpyxl import Workbook
from support import reference_chart

import upcard
from upcard.formats.chart_csv import chart_csv, chart_rows

TEXTBOOK = reference_chart("textbook-s17.csv")
CSV, (HEADER, *ROWS) = chart_csv(TEXTBOOK), chart_rows(TEXTBOOK)
OTHER = TEXTBOOK.with_cell("hard 11", "A", "Dh")
SMALL_H = CSV.replace("hard 16,S,S,S,S,S,H,H,H,H,H", "hard 16,S,S,S,S,S,H,H,H,h,H")


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def lines(rows):
    return "".join(",".join(row) + "\n" for row in rows)


def test_a_letter_in_both_cases_may_be_two_codes(read):
    with pytest.raises(upcard.InputError, match=r"line 14: 'h' and 'H' both appear.*--codes h=H"):
        read(SMALL_H)
    surrenders = TEXTBOOK.with_cell("hard 16", 10, "Rh")
    assert read(SMALL_H, codes="h=Rh").chart == read(SMALL_H + "h = surrender, else hit").chart == surrenders
    assert read(SMALL_H, codes="h=H").chart == read(CSV, codes="h=Rh").chart == TEXTBOOK
    assert read(CSV.replace("Ds", "B"), codes="b=Ds").chart == TEXTBOOK


@pytest.mark.parametrize(
    "legend",
    [
        "D = double else hit",
        "Key: H = hit, S = stand, D = double if allowed, otherwise hit",
        "D,Double / hit",
        "H,Hit,D,Double else hit,S,Stand",
        "D: double on the first two cards, otherwise hit",
        "* **D** \u2013 double, else hit",
    ],
)
def test_a_legend_outranks_the_usual_meaning(read, legend):
    bare = CSV.replace("Dh", "D").replace("Ds", "D")
    assert read(bare).chart["soft 18", 3] == "Ds"
    assert read(bare + legend).chart["soft 18", 3] == "Dh"


def test_a_legend_may_stand_beside_the_chart_or_outside_its_table(read):
    rows = [[cell.replace("Ds", "B") for cell in row] for row in chart_rows(TEXTBOOK)]
    page = f"<nav><p>Pairs</p></nav>{as_html(rows, True)}<dl><dt>B</dt><dd>double, else stand</dd></dl>"
    rows[3] += ["", "B", "Double or stand"]
    assert read(lines(rows)).chart == read(page, "chart.html").chart == TEXTBOOK


@pytest.mark.parametrize(
    ("legend", "cause"),
    [("S = stand\nS = split", "both P and S"), ("H = surrender this hand if you can", "usually H")],
)
def test_a_doubtful_legend_is_refused(read, legend, cause):
    with pytest.raises(upcard.InputError, match=cause):
        read(CSV + legend)


def test_a_legend_that_is_not_understood_is_said_to_be(read):
    assert read(CSV + "P = teilen").assumptions == ("P is P, as the legend's 'teilen' is not understood",)


def test_a_cell_merged_downwards_covers_its_rows_and_no_other_table(read):
    def row(cells):
        return "<tr>" + "".join(f"<td>{cell}" for cell in cells)

    top = "<tr><td>hard 4<td colspan=10 rowspan=99>H" + "".join(row([f"hard {n}"]) for n in range(5, 9))
    page = f"<table>{row(HEADER)}{top}</table><table>{''.join(map(row, ROWS[5:]))}</table>"
    assert read(page, "chart.html").chart == TEXTBOOK


@pytest.mark.parametrize(
    ("label", "hands"),
    [
        ('"A,8-9"', ["soft 19", "soft 20"]),
        ("A8-10", ["soft 19", "soft 20", "soft 21"]),
        ("9/19", ["soft 19"]),
        ("19-Sep", ["soft 19"]),
        ("8-Apr", ["hard 4", "hard 5", "hard 6", "hard 7", "hard 8"]),
        ("10-Oct", ["pair 10"]),
    ],
)
def test_more_names_for_hands(read, label, hands):
    chart = read(CSV + label + ",Rs" * 10, prefer="last").chart
    assert [hand for hand in chart.hands if chart[hand, 2] == "Rs"] == hands


def test_working_sheets_are_set_aside(read):
    figures = [HEADER, *([hand, *[-1] * 9, 0.25] for hand, *_ in ROWS)]
    flags = [HEADER, *([hand, *[1] * 10] for hand, *_ in ROWS)]
    found = read(workbook(EV=figures, Checked=flags, Chart=[HEADER, *ROWS]), "book.xlsx")
    assert found.chart == TEXTBOOK
    assert found.assumptions == ("the figures at book.xlsx, sheet EV, row 2 and elsewhere are not part of the chart",)
    with pytest.raises(upcard.InputError, match="holds figures, not plays"):
        read(workbook(EV=figures), "book.xlsx")


BOTH = {"S17": chart_rows(TEXTBOOK), "H17": chart_rows(OTHER)}
TWO_CHARTS = {
    "stacked.csv": "".join(f"{name}\nDealer's card\n{lines(rows)}" for name, rows in BOTH.items()),
    "by parts.csv": "".join(
        f"{name}\n{lines([HEADER, *rows[part]])}"
        for part in (slice(1, 19), slice(19, 39))
        for name, rows in BOTH.items()
    ),
    "touching.csv": ",S17" + "," * 10 + "H17\n" + lines(a + b[1:] for a, b in zip(*BOTH.values(), strict=True)),
    "cells.csv": "rules,hand,dealer,action\n"
    + lines([name, row[0], HEADER[n], row[n]] for name in BOTH for row in BOTH[name][1:] for n in range(1, 11)),
    "sheets.xlsx": workbook(**BOTH),
    "rows.json": json.dumps({name: {hand: codes for hand, *codes in rows[1:]} for name, rows in BOTH.items()}),
    "tables.json": json.dumps(BOTH),
}


@pytest.mark.parametrize("name", TWO_CHARTS)
def test_two_charts_are_named_and_either_can_be_picked(read, name):
    with pytest.raises(upcard.InputError, match=r"2 charts: 1 'S17', 2 'H17'\. Pick one with --chart"):
        read(TWO_CHARTS[name], name)
    assert [read(TWO_CHARTS[name], name, chart=pick).chart for pick in (1, "h17")] == [TEXTBOOK, OTHER]


def test_a_chart_given_twice_is_one_and_a_wrong_pick_is_refused(read):
    assert read(CSV + CSV).chart == TEXTBOOK
    with pytest.raises(upcard.InputError, match="'17' picks no one chart"):
        read(TWO_CHARTS["stacked.csv"], chart="17")


NUMBERED = CSV.replace("hard 14,S,S", "hard 14,S4,S5*").replace("hard 10,Dh", "hard 10,D3")


@pytest.mark.parametrize(
    ("legend", "codes", "more"),
    [
        ("S4 = stand, but hit with 4 or more cards", "", 0),
        ("S4: Stand, except hit with four or more cards", "", 0),
        ("S4 - stand unless you have 4+ cards", "", 0),
        ("S4 = stand with fewer than 4 cards, otherwise hit", "", 0),
        ("Sn = stand, but hit with n or more cards", "", 0),
        ("S4 = stand with up to 4 cards, otherwise hit", "", 1),
        ("S4 = hit with more than 4 cards, else stand", "", 1),
        ("", "S4=S4", 0),
        ("S4 = stand, but hit with 4 or more cards", "S4=S5", 1),
    ],
)
def test_a_number_counts_cards_as_the_legend_or_the_user_says(read, legend, codes, more):
    expected = TEXTBOOK
    for hand, dealer, cards in (("hard 14", 3, 5), ("hard 14", 2, 4), ("hard 10", 2, 3)):
        for held in range(cards + more, 8):
            expected = expected.with_cell(f"{hand} ({held}+ cards)", dealer, "H")
    assert read(NUMBERED + legend, game="spanish-21", codes=codes).chart == expected


@pytest.mark.parametrize(
    ("legend", "game", "cause"),
    [
        ("", "spanish-21", "unknown codes 'D3'.*'S4'.*S4=S4 means"),
        ("S4 = stand at a true count of 4 or more", "spanish-21", "unknown codes 'D3'.*'S4'"),
        ("S4 = stand, but hit with 4 or more cards", "standard", "'D3' turns on the number of cards.*--game"),
    ],
)
def test_a_number_is_never_guessed(read, legend, game, cause):
    with pytest.raises(upcard.InputError, match=cause):
        read(NUMBERED + legend, game=game)
