"""Functions as strategies for variant games, and charts that meet a game that they weren't made for."""

import warnings

import pytest

import upcard
from upcard.strategy.chart import compact

WIZARD = upcard.load_strategy("wizard").chart
VARIANT = upcard.game(decks="infinite", charlie=5, double_rescue=True, surrender="late", free_split="all-but-tens")


def warnings_of(source, rules):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        upcard.load_strategy(source, rules)
    return " ".join(str(one.message) for one in caught)


def test_a_function_of_the_number_of_cards_gives_rows_by_cards():
    def chase(hand, dealer):
        return hand.total < (18 if len(hand) >= 4 else 17)

    chart = compact(upcard.chart_of(chase, VARIANT))
    assert chart.hands[38:] == ("hard 17 (4+ cards)", "soft 17 (4+ cards)")
    assert [chart[hand, 6] for hand in ("hard 17", "free hard 17 (4+ cards)", "hard 20")] == ["S", "H", "S"]
    with pytest.raises(upcard.InputError, match="not a chart"):
        upcard.chart_of(chase)


@pytest.mark.parametrize("game", [VARIANT, upcard.game(deck={"2": 0, "4": 0}, charlie=4, free_double="9-11")])
def test_a_function_that_gives_a_charts_codes_gives_that_chart(game):
    def by_the_book(hand, dealer):
        return WIZARD[f"{'soft' if hand.soft else 'hard'} {hand.total}", dealer.cards[0].rank]

    chart = compact(upcard.chart_of(by_the_book, game))
    assert chart.hands == WIZARD.hands
    assert (chart.codes[:28] == WIZARD.codes[:28]).all()


def test_a_fallback_for_two_cards_is_not_the_play_with_three():
    def sixteen(hand, dealer):
        return ("Rh" if len(hand) == 2 else "S") if hand.total == 16 else hand.total < 17

    chart = upcard.chart_of(sixteen, VARIANT)
    assert (chart["hard 16", 10], chart["hard 16 (3+ cards)", 10]) == ("Rh", "S")


def test_only_a_function_that_takes_legal_is_asked_about_rescue():
    def timid(hand, dealer, legal):
        return "surrender" if upcard.Action.SURRENDER in legal and hand.total == 15 else "stand"

    assert upcard.chart_of(timid, VARIANT)["doubled 15", 10] == "Rs"
    assert upcard.chart_of(lambda hand, dealer: "Rs", VARIANT)["doubled 15", 10] == "S"


@pytest.mark.parametrize(
    ("hand", "code", "game", "warns"),
    [
        ("hard 16 (3+ cards)", "S", "standard", True),
        ("free hard 16", "S", "standard", True),
        ("doubled 16", "Rs", "standard", True),
        ("hard 16 (3+ cards)", "Dh", "standard", False),
        ("hard 6 (4+ cards)", "S", "standard", False),
        ("hard 16 (3+ cards)", "S", VARIANT, False),
        ("hard 16 (6+ cards)", "S", VARIANT, False),
        ("doubled 4", "Rs", VARIANT, False),
    ],
)
def test_rows_that_the_game_lacks_are_named_if_they_would_matter(hand, code, game, warns):
    said = warnings_of(WIZARD.with_cell(hand, 10, code), game)
    assert f"no row for {hand}," in said if warns else said == ""


def test_a_rescue_is_not_a_surrender(tmp_path):
    rules = upcard.game(double_rescue=True)
    assert (
        warnings_of(upcard.export(WIZARD.with_cell("doubled 16", 10, "Rs"), tmp_path / "a.csv", rules).path, rules)
        == ""
    )


def test_a_plain_built_in_chart_is_valid_in_a_variant():
    assert [warnings_of("wizard", game) for game in ("spanish-21", "free-bet")] == ["", ""]


def test_the_other_games_rules_are_put_in_words():
    rules = upcard.game(decks="infinite", deck={"K": 0, "Q": 0}, bonuses=[{"total": 21, "cards": 5, "pays": "3:1"}])
    said = warnings_of(upcard.load_strategy("basic", rules), upcard.game(decks="infinite"))
    assert "(deck=Qx0 Kx0, bonuses=1 hand)" in said


def test_the_insurance_index_is_off_with_another_deck():
    assert "these are off: insure" in warnings_of(upcard.load_strategy("hi-lo"), upcard.game(deck="spanish"))
