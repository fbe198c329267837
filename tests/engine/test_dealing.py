import numpy as np
import pytest

import upcard
from upcard import Player, Table
from upcard.practice.shoe import restore_shoe, shoe_document, tables_of
from upcard.simulation.dealing import ComparisonJob, Simulator
from upcard.simulation.ledger import FIELDS, ROUNDS


@pytest.mark.parametrize(
    ("typed", "ends"),
    [
        *((one, (0.75, 0.75)) for one in ("1.5 decks cut off", "78 Cards cut-off", "4.5 decks dealt", "3/2 deck cut")),
        *((span, (0.5, 0.75)) for span in ("1.5 to 3 decks cut off", "78-156 cards cut off", [3, "4.5 decks dealt"])),
    ],
)
def test_a_penetration_may_be_decks_or_cards(typed, ends):
    assert upcard.game(penetration=typed, decks=6).penetration == ends


def test_cards_cut_off_follow_the_deck():
    assert upcard.Shoe(upcard.game("spanish-21", penetration="50 cards cut off")).cut == 6 * 48 - 50
    assert upcard.Shoe("double-deck").cut == 104 - 36


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"penetration": "1.5 decks"}, "'1.5 decks cut off' or '1.5 decks dealt'"),
        ({"penetration": "9 decks cut off"}, "shoe's 8 decks"),
        ({"penetration": "some cards cut off"}, "not a number"),
        ({"penetration": "1 deck cut off", "decks": 0}, "decks: must be"),
        ({"rounds_per_shoe": 0}, "from 1 to 1,000 rounds"),
    ],
)
def test_a_cut_that_makes_no_sense_is_refused(rules, cause):
    with pytest.raises(upcard.InputError, match=cause):
        upcard.game(**rules)


def test_a_new_penetration_takes_the_place_of_rounds_per_shoe():
    game = upcard.game(rounds_per_shoe=3)
    assert game.replace(penetration=0.5) == upcard.game(game, penetration=0.5) == upcard.game(penetration=0.5)
    assert game.replace(decks=2).rounds_per_shoe == 3


@pytest.mark.parametrize("rounds", [1, 2, 5])
def test_a_shoe_lasts_its_rounds_whatever_the_penetration(rounds):
    game = upcard.game(decks=2, rounds_per_shoe=rounds, penetration=0.01)
    charts = tuple(upcard.load_strategy(name, game) for name in ("never-bust", "mimic-dealer"))
    for neighbours in ((), charts):
        assert set(Simulator(charts[0], game, 1, neighbours).play(0, 200)[:, ROUNDS]) == {rounds}
    compared = ComparisonJob(charts, game, 1, 1000)(0)
    assert (compared["shoes"][0], compared["sums"][FIELDS + ROUNDS]) == (1000 // rounds, 1000)


def test_a_shoe_that_runs_out_before_its_rounds_is_shuffled():
    game = upcard.game(decks=1, rounds_per_shoe=1000)
    assert Simulator(upcard.load_strategy("never-bust"), game, 1).play(0, 200)[:, ROUNDS].max() <= 13


def test_a_saved_shoe_remembers_its_rounds():
    first, second = (Table([Player("Ada", "never-bust")], upcard.game(rounds_per_shoe=3), seed=1) for _ in range(2))
    first.play(2)
    restore_shoe(tables_of(second.shoe)["shoe"][0], shoe_document(tables_of(first.shoe)["shoe"][0]))
    assert not second.shoe.spent
    second.play()
    assert second.shoe.spent


def seen(table):
    return " ".join(" ".join([rank] * n) for rank, n in table.shoe.seen.items() if n)


@pytest.mark.parametrize(
    ("cards", "actions", "expected"),
    [
        ("", ["stand"], "2 3 7"),
        ("4", ["hit", "stand"], "2 3 4 7"),
        ("10", ["hit"], "2 3 6 6 7 10"),
        ("4", ["double"], "2 3 4 6 6 7"),
        ("", ["surrender"], "2 3 6 6 7"),
        ("4 5", ["split", "stand", "stand"], "2 3 4 5 6 6 7"),
    ],
)
def test_cards_dealt_face_down_are_counted_when_shown(cards, actions, expected):
    table = Table([Player("Ada", None), Player("Bo", None)], upcard.game(cards_face="down", surrender="late"), seed=1)
    table.shoe.stack(f"6 2 7 6 3 10 {cards}")
    table.deal()
    assert seen(table) == "6 6 7"
    for action in actions:
        table.act(action)
    assert (table.turn.name, seen(table)) == ("Bo", expected)
    table.act("stand")
    assert sum(table.shoe.seen.values()) == table.shoe.dealt


@pytest.mark.parametrize(("indices", "others", "alike"), [(True, 0, True), (False, 2, True), (True, 2, False)])
def test_the_face_of_the_cards_bears_only_on_play_beside_other_seats(indices, others, alike):
    def played(face):
        game = upcard.game(decks=2, cards_face=face)
        plays = [{"action": "stand", "hand": "hard 16", "dealer": 10, "at": 0}] * indices
        strategy = upcard.load_strategy("wizard", game, count="hi-lo", bet="1:4", indices=plays)
        return Simulator(strategy, game, 1, (upcard.load_strategy("never-bust"),) * others, 1 + others).play(0, 500)

    assert np.array_equal(played("up"), played("down")) == alike


def test_a_player_remembers_the_first_of_two_spots():
    table = Table([Player("Ada", None, bet={"spots": 2})], upcard.game(cards_face="down"), seed=1)
    table.shoe.stack("6 2 7 6 3 10")
    table.deal()
    assert seen(table) == "6 6 7"
    table.act("stand")
    assert seen(table) == "2 3 6 6 7"
