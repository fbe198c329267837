"""Charts with qualified rows, as Upcard writes them and as people type them."""

import json

import pytest
from support import random_chart_for, random_rules

import upcard
from upcard.formats.chart_csv import chart_csv, chart_rows
from upcard.formats.reading.entries import Reading
from upcard.formats.reading.reader import parse_strategy
from upcard.reporting.export import in_format
from upcard.strategy.chart import compact, fitted, with_rows

WIZARD = upcard.load_strategy("wizard").chart
PLAIN = chart_csv(WIZARD)
HEADER, *ROWS = chart_rows(WIZARD)
ALL_HIT = ",H" * 10


def read(data, name="chart.csv", rules=None, **reading):
    data = data.encode() if isinstance(data, str) else data
    return parse_strategy(data, name, rules or upcard.game(), Reading.parse(reading))


def with_row(hand, code, dealers=WIZARD.columns, chart=WIZARD):
    for dealer in dealers:
        chart = chart.with_cell(hand, dealer, code)
    return chart


def sparse_chart(rules, seed):
    """With few qualified rows, so that its cells fold."""
    chart = random_chart_for(rules, seed)
    return with_rows(chart, (*chart.hands[:38], *chart.hands[38 + seed % 3 :: 3]))


@pytest.mark.parametrize("seed", range(8))
def test_every_format_reads_back_in_drawn_games(seed):
    rules = random_rules(seed)
    chart = (sparse_chart if seed % 4 else random_chart_for)(rules, seed)
    for suffix in (".csv", ".tsv", ".json", ".xlsx", ".md", ".html", ".tex"):
        found = read(in_format(upcard.Strategy(chart), rules, suffix), f"chart{suffix}", rules)
        assert (found.chart == chart, found.assumptions) == (True, ()), suffix
        assert (fitted(found.chart, rules).codes == fitted(chart, rules).codes).all()


def test_a_free_row_that_repeats_the_plain_one_still_counts():
    by_cards = with_row("hard 14 (4+ cards)", "H")
    shielded = read(f"{PLAIN}hard 14 (4+ cards){ALL_HIT}\nfree hard 14,S,S,S,S,S,H,H,H,H,H").chart
    assert [chart["free hard 14 (4+ cards)", 2] for chart in (by_cards, shielded, compact(shielded))] == ["H", "S", "S"]
    assert shielded != by_cards


@pytest.mark.parametrize(
    ("typed", "hand"),
    [
        *(
            (typed, "hard 14 (4+ cards)")
            for typed in (
                "Hard 14 (4+ Cards)",
                "HARD 14 4+",
                "hard 14 (4+)",
                "14 (4+ cards)",
                "h14 (4+ cards)",
                "hard_14_4+_cards",
                "hard 14 with four or more cards",
                "4+ card hard 14",
                "hard 14 (≥4 cards)",
            )
        ),
        ("A7 (3+ cards)", "soft 18 (3+ cards)"),
        ("Free Hard 14", "free hard 14"),
        ("hard 14 (free)", "free hard 14"),
        ("free bet soft 18 (3+ cards)", "free soft 18 (3+ cards)"),
        ("doubled hard 14", "doubled 14"),
        ("14 after doubling", "doubled 14"),
        ("Doubled Soft 14", "doubled soft 14"),
        ("doubled free 14", "free doubled 14"),
    ],
)
@pytest.mark.parametrize("separator", [",", " "])
def test_a_row_is_named_as_people_type_it(typed, hand, separator):
    lines = [HEADER, *ROWS, [typed, *["Rs"] * 10]]
    assert read("\n".join(map(separator.join, lines))).chart == with_row(hand, "Rs")


@pytest.mark.parametrize("cells", [",,,H,,,,,,,", ",-,-,H,-,-,-,-,-,-,-", ",,,H"])
def test_a_partial_row_follows_where_it_has_gaps(cells):
    found = read(f"{PLAIN}hard 14 (4+ cards){cells}\n", fill="Dh")
    assert found.chart == with_row("hard 14 (4+ cards)", "H", [4])


def test_a_partial_free_row_follows_the_rows_by_cards_too():
    chart = read(f"{PLAIN}hard 14 (4+ cards){ALL_HIT}\nfree hard 14,Ds,,,,,,,,,").chart
    assert [chart["free hard 14 (4+ cards)", dealer] for dealer in (2, 3)] == ["Ds", "H"]


@pytest.mark.parametrize("rescue", ["R", "rescue", "Y"])
def test_rescues_come_in_ranges_and_words(rescue):
    expected = with_row("doubled 13", "Rs", [10, "A"], with_row("doubled 12", "Rs", [10, "A"]))
    assert read(f"{PLAIN}doubled 12-13,,,,,,,,,{rescue},{rescue}").chart == expected


def test_other_layouts_hold_qualified_rows():
    expected = with_row("free hard 14 (4+ cards)", "H", [2])
    nested = {hand: dict(zip(HEADER[1:], codes, strict=True)) for hand, *codes in ROWS}
    cells = [(hand, dealer, code) for hand, row in nested.items() for dealer, code in row.items()]
    files = {
        "nested.json": json.dumps({**nested, "Free hard 14 (4+ cards)": {"2": "H"}}),
        "bare.txt": "\n".join(map(" ".join, [*cells, ("free hard 14 (4+ cards)", "2", "H")])),
        "columns.csv": "\n".join(
            ["hand,dealer,action,cards,free", *(",".join(cell) + ",2,no" for cell in cells), "hard 14,2,H,4+,yes"]
        ),
        "turned.csv": "\n".join(map(",".join, zip(*chart_rows(expected), strict=True))),
    }
    assert [name for name, text in files.items() if read(text, name).chart != expected] == []
    rows = "hard 4-21, soft 12-21, pair 2-A, doubled 12"
    assert read(PLAIN + "x" + ",Rs" * 10, rows=rows).chart == with_row("doubled 12", "Rs")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (f"hard 14 (4 cards){ALL_HIT}", "4\\+ cards"),
        (f"h14 (4 cards){ALL_HIT}", "4\\+ cards"),
        (f"hard 14 (3-4 cards){ALL_HIT}", "4\\+ cards"),
        (f"hard 20 (10+ cards){ALL_HIT}", "4\\+ cards"),
        ("hard 14 (4 cards),H,H,,,,,,,,", "4\\+ cards"),
        (f"doubled 14 (4+ cards){ALL_HIT}", "not a hand"),
        (f"free pair 8{ALL_HIT}", "only hard and soft totals"),
        (f"free hard 24{ALL_HIT}", "only hard and soft totals"),
        ("hard 14 (4+ cards),H,H", "2 codes for 10"),
        ("hard 14 (4+ cards),H,H,H,H", "4 codes for 10"),
        (f"Free hands\nhard 14{ALL_HIT}", "free hard 14"),
        ("Surrender (after doubling)\n16" + ",Y" * 10, "doubled 14"),
        ("Soft\ndoubled 14" + ",Rs" * 10, "doubled soft"),
        ("free hard 14,S4" + ",H" * 9, "If a number counts cards"),
    ],
)
def test_a_row_that_cannot_be_placed_is_refused(lines, cause):
    with pytest.raises(upcard.InputError, match=cause):
        read(PLAIN + lines)


@pytest.mark.parametrize("more", [{"hard 14 (4 cards)": {"2": "H"}}, {"free": {"hard 14": {"2": "S"}}}])
def test_a_qualifying_key_is_not_passed_over(more):
    nested = {hand: dict(zip(HEADER[1:], codes, strict=True)) for hand, *codes in ROWS}
    with pytest.raises(upcard.InputError, match="is not a hand"):
        read(json.dumps(nested | more), "chart.json")


def test_titles_and_notes_are_not_rows():
    found = read(f"Free Bet Blackjack\n5 card Charlie\n{PLAIN}16 with 3+ cards,stand\n")
    assert found.chart == WIZARD
    assert found.assumptions == ("'16 with 3+ cards stand' (chart.csv, line 42) is a note, and not a row of the chart",)
