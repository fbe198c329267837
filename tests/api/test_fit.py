import warnings
from dataclasses import replace

import pytest

import upcard
from upcard.practice.session import Session
from upcard.practice.view import table_view

H17 = upcard.game(soft_17="hit")


def warned(call, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call(*arguments, **options)
    return "\n".join(str(one.message) for one in caught)


@pytest.mark.parametrize(
    ("rules", "parts", "message"),
    [
        ({"soft_17": "hit"}, {}, "double hard 11 against A"),
        ({"decks": 1}, {}, "With decks=1 these are off: insure"),
        ({"hole_card": "none"}, {}, "double hard 10 against 10"),
        ({"surrender": "early"}, {}, "surrender hard 15 against A"),
        ({"blackjack_pays": "6:5"}, {}, "rise at too low a count"),
        ({}, {"count": "zen"}, "index plays and bets of hi-lo were made for the count hi-lo, not for zen"),
        ({}, {"count": "ko", "indices": upcard.indices("fab-4"), "bet": 5}, "not for the count ko"),
        ({}, {"count": upcard.count("hi-lo", true_count=False)}, "Hi-Lo true count"),
    ],
)
def test_hi_lo_says_what_it_was_not_made_for(rules, parts, message):
    assert message in warned(upcard.load_strategy, upcard.load_strategy("hi-lo"), upcard.game(**rules), **parts)


@pytest.mark.parametrize(
    ("rules", "parts"),
    [
        ({}, {}),
        ({"base": "vegas-strip"}, {}),
        ({"decks": 4, "double_after_split": False, "max_hands": 2, "table_min": 25, "penetration": 0.5}, {}),
        ({"hole_card": "none", "natural_takes": "original"}, {}),
        ({}, {"count": upcard.count("1 1 1 1 1 0 0 0 -1 -1", decks_left="half")}),
        ({"soft_17": "hit"}, {"indices": "fab-4"}),
        ({"soft_17": "hit"}, {"indices": [{"action": "insure", "at": 3}]}),
        ({"blackjack_pays": "6:5"}, {"bet": "4:2,6:8"}),
        ({}, {"count": "zen", "indices": [{"action": "insure", "at": 5}], "bet": "2:2"}),
    ],
)
def test_there_is_no_alarm_where_all_suits(rules, parts):
    assert warned(upcard.load_strategy, "hi-lo", upcard.game(rules), **parts) == ""


def test_a_chart_is_out_of_place_only_where_the_best_chart_differs():
    basic = upcard.solve().strategy
    assert warned(upcard.evaluate, basic, upcard.game(decks=6, resplit_aces=True, insurance=False)) == ""
    assert "another game (soft_17=stand), which leaves 3 cells wrong" in warned(upcard.evaluate, basic, H17)


def test_a_systems_own_indices_and_ramp_keep_their_game():
    plays = [
        {"action": "double", "hand": "hard 11", "dealer": "A", "at": 2},
        {"action": "stand", "hand": "hard 16", "dealer": 10, "at": 1},
    ]
    own = upcard.load_strategy("basic", count="zen", indices=plays, bet="10@2:2,6:20")
    assert warned(upcard.show, own, upcard.game(decks=6)) == ""
    assert warned(upcard.show, own, H17).endswith("these are off: double hard 11 against A")
    assert "table limits" in warned(upcard.show, own, upcard.game(table_max=100))
    assert "decks=8" in warned(upcard.show, replace(own, count=upcard.count("ko")), upcard.game(decks=6))


@pytest.mark.parametrize(
    "call",
    [
        lambda one: upcard.simulate(one, H17, rounds=100),
        lambda one: upcard.compare([one, "basic"], H17, rounds=100),
        lambda one: upcard.bankroll(one, H17, players=1, rounds=1),
        lambda one: upcard.evaluate(one, H17),
        lambda one: upcard.Table([upcard.Player("Ada", one)], H17).play(),
    ],
)
def test_every_call_warns(call):
    assert "published indices were made for another game" in warned(call, upcard.load_strategy("hi-lo"))


def test_the_table_shows_that_its_hints_were_made_for_another_game():
    session = Session(upcard.game(), upcard.load_strategy("basic", indices="illustrious-18"))
    assert table_view(session)["warnings"] == []
    session.set_rules(H17)
    assert "published indices were made for another game" in " ".join(table_view(session)["warnings"])


def test_a_command_warns_once(cli):
    assert (
        cli("export", "basic", "--indices", "illustrious-18", "--out", "mine.json", "--rule", "soft_17=hit").err.count(
            "published indices"
        )
        == 1
    )


def test_indices_for_one_dealer_card_are_refused_where_both_show():
    with pytest.raises(upcard.InputError, match="made for another game: in this one both dealer cards show"):
        upcard.load_strategy("never-hit", "classroom", indices="fab-4")


def test_a_setting_changes_the_strategys_own_count_or_bets(cli):
    done = cli("export", "ace-five", "--count-set", "decks_left=half", "--bet-set", "amount=25", "--out", "mine.json")
    changed = upcard.load_strategy("mine.json")
    assert (changed.count, changed.bet) == (upcard.count("ace-five", decks_left="half"), upcard.bet("25@2:2"))
    assert "Warning" not in done.err
