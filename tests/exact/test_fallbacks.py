import pytest

import upcard


@pytest.mark.parametrize(
    "rules",
    [
        {"surrender": "late", "soft_17": "hit"},
        {"surrender": "early"},
        {"surrender": "early-ten"},
        {"surrender": "early", "hole_card": "none"},
    ],
)
def test_a_surrendered_pair_falls_back_on_its_play_without_surrender(rules):
    chart, plain = (upcard.solve(upcard.game(**rules | change)).chart for change in ({}, {"surrender": "none"}))
    pairs = [(hand, dealer) for hand in chart.hands if "pair" in hand for dealer in chart.columns]
    surrendered = {square: chart[square] for square in pairs if chart[square][0] == "R"}
    assert surrendered
    assert surrendered == {square: "R" + plain[square].lower() for square in surrendered}


def test_eights_against_an_ace_surrender_or_else_split():
    assert upcard.solve(upcard.game(surrender="late", soft_17="hit")).chart["pair 8", "A"] == "Rp"
