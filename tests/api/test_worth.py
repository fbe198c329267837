import pytest

import upcard


def test_a_rules_worth_and_the_cells_that_it_changes(cli):
    answer = cli("worth", "--try", "soft_17=H17", "--json").json()
    (change,) = answer["changes"]
    assert (change["key"], change["value"]) == ("soft_17", "hit")
    assert change["worth"] == pytest.approx(upcard.solve(upcard.game(soft_17="hit")).ev - answer["ev"])
    assert {(cell["hand"], cell["dealer"], cell["reference"]) for cell in change["cells"]} == {
        ("hard 11", "A", "Dh"),
        ("soft 18", "2", "Ds"),
        ("soft 19", "6", "Ds"),
    }


@pytest.mark.parametrize(("cards", "worth"), [(5, 1.58), (6, 0.16), (7, 0.01)])
def test_charlies_are_worth_what_the_reference_says(cards, worth):
    (change,) = upcard.rule_worth(upcard.game(decks="infinite"), {"charlie": cards}).changes
    assert 100 * change.worth == pytest.approx(worth, abs=0.005)
    assert change.cells[0].hand.endswith("+ cards)")


def test_every_rule_that_matters_is_tried():
    result = upcard.rule_worth(upcard.game(decks=1, max_hands=1, deck={2: 0, 3: 0, 4: 0, "A": 1}))
    tried = {(change.key, str(change.value)): change for change in result.changes}
    assert tried["dealer_22", "push"].worth < 0 < tried["free_double", "9-11"].worth
    assert tried["hole_card", "exposed"].cells is None
    assert ("resplit_aces", "True") not in tried
    assert "bonuses: 9 hands" in str(result)


def test_an_unknown_rule_is_named(cli):
    assert "Did you mean 'charlie'" in cli("worth", "--try", "charly=5").err
