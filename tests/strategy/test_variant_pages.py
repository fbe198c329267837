"""How a chart with qualified rows is shown."""

import upcard
from upcard.reporting.views import game_grid
from upcard.strategy.page import page_grid

WIZARD = upcard.load_strategy("wizard").chart
CHARLIE = upcard.game(decks="infinite", charlie=7, double_rescue=True)


def changed(*cells):
    chart = WIZARD
    for hand, dealer, code in cells:
        chart = chart.with_cell(hand, dealer, code)
    return chart


def lines(grid):
    return {hand: [one.text for one in squares] for hands in grid.parts.values() for hand, squares in hands.items()}


def test_rows_by_cards_fold_into_numbers():
    chart = changed(("soft 18 (4+ cards)", 4, "S"), ("soft 18 (6+ cards)", 4, "H"), ("hard 16 (3+ cards)", 9, "S"))
    grid = page_grid(chart)
    assert list(lines(grid)) == list(WIZARD.hands)
    assert (lines(grid)["soft 18"][2], lines(grid)["hard 16"][7]) == ("Ds4S6", "H3S")
    assert [square.text for square, _ in grid.notes] == ["H3S", "Ds4S6"]
    assert ">Ds4S6<" in chart._repr_html_()


def test_a_probability_is_not_taken_for_a_number_of_cards():
    mixed = ("hard 16", 9, {"H": 0.76, "S": 0.24})
    assert lines(page_grid(changed(mixed)))["hard 16"][7] == "H76"
    shown = lines(page_grid(changed(mixed, ("hard 14 (4+ cards)", 2, "H"), ("hard 16 (4+ cards)", 9, "S"))))
    assert (shown["hard 14"][0], shown["hard 16"][7], shown["hard 16 (4+ cards)"][7]) == ("S4", "H76%", "S")


def test_equal_rows_merge_only_over_consecutive_totals():
    chart = changed(*((f"doubled {total}", 10, "Rs") for total in (12, 13, 14, 16)), ("free hard 8", 2, "H"))
    assert list(lines(page_grid(chart)))[38:] == ["doubled 12-14", "doubled 16"]


def test_a_game_hides_what_makes_no_difference_in_it():
    chart = changed(("hard 11 (3+ cards)", 6, "H"), ("free hard 11", 6, "S"))
    assert lines(page_grid(chart))["hard 11"][4] == "Dh3"
    assert lines(game_grid(chart, CHARLIE)) == lines(game_grid(WIZARD, CHARLIE))


def test_a_wrong_qualified_cell_is_shaded_where_it_is_read():
    wrong = upcard.evaluate(WIZARD, CHARLIE).wrong_cells
    grid = game_grid(WIZARD, CHARLIE, wrong=wrong)
    assert "H with hard 16 (6+ cards)" in grid.parts["hard"]["hard 16"][0].tip
    rescues = next(squares for hand, squares in grid.parts["doubled"].items() if hand.endswith("16"))
    assert [(rescues[n].text, rescues[n].marked) for n in (4, 8)] == [("S", False), ("S", True)]
