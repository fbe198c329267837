import pytest
from support import random_chart_for, random_rules

import upcard
from upcard.exact.calculator import calculator
from upcard.games.actions import RP, P
from upcard.games.squares import FIRST_PAIR, ROWS


@pytest.mark.parametrize("seed", range(6))
def test_no_change_of_one_cell_improves_basic_strategy(seed):
    """Columns are games of their own, so a row can be changed in all of them at once."""
    solver = calculator(random_rules(100 + seed))
    best = solver.column_evs(solver.basic)
    for row in range(len(solver.basic.hands)):
        for code in range(len(upcard.CODES)):
            if FIRST_PAIR <= row < ROWS or code not in (P, RP):
                codes = solver.basic.codes.copy()
                codes[row] = code
                changed = upcard.Chart.from_codes(codes, solver.basic.insure, solver.basic.hands)
                assert (solver.column_evs(changed) <= best + 1e-13).all()


@pytest.mark.parametrize("seed", range(8))
def test_the_costs_of_wrong_cells_add_up_to_the_regret(seed):
    rules = random_rules(200 + seed)
    result = upcard.evaluate(random_chart_for(rules, seed), rules)
    costs = [cell.cost for cell in result.wrong_cells]
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == pytest.approx(result.regret, abs=1e-12)


def test_one_wrong_cell():
    result = upcard.evaluate(upcard.solve().chart.with_cell("hard 16", 7, "S"))
    (cell,) = result.wrong_cells
    squares = upcard.squares()
    row, column = squares.hands.index("hard 16"), squares.dealers.index("7")
    stand, hit = squares.values[row, column, :2]
    assert (cell.hand, cell.dealer, cell.plays, cell.reference) == ("hard 16", "7", "S", "H")
    assert cell.frequency == pytest.approx(squares.frequency[row, column])
    assert cell.cost == pytest.approx(result.regret) == pytest.approx(cell.frequency * (hit - stand))
    assert result.weighted_match < result.match < 1


def test_codes_that_play_alike_and_cells_out_of_reach_are_not_wrong():
    chart = (
        upcard.solve().chart.with_cell("hard 16", 10, "Rh").with_cell("soft 12", 2, "S").with_cell("pair 5", 6, "Ds")
    )
    assert upcard.evaluate(chart).match == 1


def test_nothing_is_kept_from_other_rules():
    evs = [upcard.solve(upcard.game(soft_17=rule)).ev for rule in ("stand", "hit", "stand")]
    assert evs[0] == evs[2] > evs[1]


def test_advice_from_a_depleted_shoe():
    game = upcard.game(decks=1)
    assert upcard.advise("10,6", "10", game).best == "hit"
    assert upcard.advise("10,6", "10", game, seen="4x4,5x4").best == "stand"
    # With only tens and eights left, all that can happen is plain.
    advice = upcard.advise("10,9", "8", game, seen="Ax4,2x4,3x4,4x4,5x4,6x4,7x4,9x3,8x3")
    assert advice.actions == pytest.approx({"stand": 1, "hit": -1, "double": -2})


def test_advice_is_unconditional_before_the_peek():
    late, early = (upcard.advise("10,6", "A", upcard.game(surrender=rule)) for rule in ("late", "early"))
    natural = (early.insurance + 0.5) / 1.5
    assert natural == pytest.approx(127 / 413)
    assert late.actions["surrender"] == pytest.approx(-0.5) == early.actions["surrender"]
    assert early.actions["hit"] == pytest.approx((1 - natural) * late.actions["hit"] - natural)


@pytest.mark.parametrize(
    ("hand", "dealer", "seen", "reason"),
    [
        ("10,10,5", "6", "", "bust"),
        ("10", "6", "", "at least two"),
        ("A,A,A,A", "A", "", "5 cards of rank A"),
        ("5,6", "5", "5x3", "5 cards of rank 5"),
        ("10,6", "5,5", "", "one dealer card"),
        ("10,X", "5", "", "not a card"),
        ("2,3", "2", "Tx16,9x4,8x4,7x4,6x4,5x4,4x4,3x3", "run out"),
    ],
)
def test_impossible_hands_are_refused(hand, dealer, seen, reason):
    with pytest.raises(upcard.InputError, match=reason):
        upcard.advise(hand, dealer, upcard.game(decks=1), seen=seen)


def test_the_dealers_outcomes():
    outcomes = upcard.dealer_outcomes(upcard.game(decks="infinite")).outcomes
    assert outcomes["A"]["blackjack"] == pytest.approx(4 / 13)
    standing = upcard.advise("10,6", "6", upcard.game(decks="infinite")).actions["stand"]
    assert standing == pytest.approx(2 * outcomes["6"]["bust"] - 1)


def test_removing_an_average_card_changes_nothing():
    effects = upcard.removal_effects(upcard.game(decks=2)).effects
    assert sum(effects.values()) + 3 * effects["10"] == pytest.approx(0, abs=1e-12)
    assert effects["5"] > 0 > effects["A"]


def test_insuring_every_hand_costs_what_its_odds_say():
    game, codes = upcard.game(decks=1), upcard.solve().chart.codes
    never, always = (upcard.exact_ev(upcard.Chart.from_codes(codes, insure), game) for insure in (0, 1))
    assert always - never == pytest.approx(4 / 52 * (16 / 51 - 35 / 51 / 2), abs=1e-12)
