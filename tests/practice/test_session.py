import json
import random

import pytest
from support import random_rules

import upcard
from upcard.practice.saves import game_document, session_from
from upcard.practice.session import Session
from upcard.practice.view import table_view


def dealt(cards, **preferences):
    session = Session(upcard.game(), seed=1)
    session.set_preferences(preferences)
    session.table.shoe.stack(cards)
    session.deal()
    return session


@pytest.mark.parametrize("seed", range(5))
def test_a_game_reopened_at_any_moment_goes_on_the_same(seed):
    chance, session = random.Random(seed), Session(random_rules(seed, penetration=1), seed=seed)
    session.set_seats(
        [
            {"kind": kind, "style": style}
            for kind, style in zip(
                ["human", "computer", "empty"] * 2,
                ["flat", "aggressive", "flat", "martingale", "moderate", "flat"],
                strict=True,
            )
        ]
    )
    session.set_preferences({"drills": ["pairs", "soft"] * (seed % 2)})
    for _ in range(25):
        twin = session_from(json.loads(json.dumps(game_document(session))), "twin")
        assert table_view(twin) == table_view(session)
        action = chance.choice(table_view(session)["legal"]) if session.playing else None
        for one in (session, twin):
            one.act(action) if action else one.deal()
        assert game_document(twin) == game_document(session)


def test_only_the_first_wrong_try_is_stopped_and_it_is_costed():
    session = dealt("T 6 6 T 2")
    assert session.act("hit").play == "stand" and len(session.table.hand) == 2
    assert session.act("hit") is None and len(session.table.hand) == 3
    values = upcard.advise("10,6", 6).actions
    assert [(one.hand, one.times, one.cost) for one in session.mistakes] == [
        ("hard 16", 1, pytest.approx(5 * (values["stand"] - values["hit"])))
    ]


def test_drills_deal_their_hands_and_the_dearest_mistakes():
    session = dealt("T 6 6 T T", checking="off")
    session.act("hit")
    for drill, fits in {
        "pairs": lambda hand, up: hand.pair,
        "soft": lambda hand, up: hand.soft,
        "insurance": lambda hand, up: up == 11,
        "mistakes": lambda hand, up: (hand.total, up) == (16, 6),
    }.items():
        session.set_preferences({"drills": [drill]})
        for _ in range(10):
            session.deal()
            assert fits(session.players[0].hands[0].hand, session.table.dealer.values[0])
            while session.playing:
                session.act(session.coach.play(session.table))


def test_bets_are_built_and_refused_with_the_reason():
    session = Session(upcard.game(table_max=400))
    for change, amount, expected in [
        ("add", 25, 30),
        ("double", 0, 60),
        ("minus", 10, 50),
        ("half", 0, 25),
        ("all", 0, 400),
        ("clear", 0, 0),
    ]:
        session.change_bet(0, change, amount)
        assert session.seats[0].bet == expected
    with pytest.raises(upcard.InputError, match="maximum of 400"):
        session.change_bet(0, "add", 500)
    with pytest.raises(upcard.InputError, match="minimum of 5"):
        session.deal()


def test_new_values_recount_the_shoe_so_far():
    session = dealt("7 7 7 T")
    assert table_view(session)["counts"]["running"] == 0
    session.set_preferences({"count": "zen"})
    assert table_view(session)["counts"]["running"] == 3


def test_nothing_shown_depends_on_an_unseen_card():
    assert table_view(dealt("T 9 6 2 3")) | {"seats": 0} != table_view(dealt("T 8 6 2 3")) | {"seats": 0}
    one, other = dealt("T 9 6 2 3"), dealt("T 9 6 7 4")
    assert (table_view(one), one.hint()) == (table_view(other), other.hint())


@pytest.mark.parametrize(("hole", "net"), [("K", 5), ("9", -2.5)])
def test_insurance_has_its_own_result(hole, net):
    session = dealt(f"T A 9 {hole}", checking="off")
    session.act("insure")
    if session.playing:
        assert table_view(session)["seats"][0]["insurance_net"] is None
        session.act("stand")
    assert table_view(session)["seats"][0]["insurance_net"] == net


def test_the_count_shown_is_the_strategys():
    session = dealt("J 3 4 9")
    assert table_view(session)["counts"]["running"] == 1
    session.set_strategy(upcard.load_strategy("ace-five"))
    assert table_view(session)["counts"]["running"] == 0


def test_the_tally_names_only_plays_that_were_tried():
    session = dealt("T T 9 T  6 T 5 T 2  T A T 9 T", checking="off")
    session.act("stand")
    for actions in (["double"], ["insure", "hit"]):
        session.deal()
        for action in actions:
            session.act(action)
    best = {(one["hand"], one["dealer"]): one["best"] for one in session.table.tally.records()}
    squares = [("hard 19", "10"), ("hard 11", "10"), ("pair 10", "A"), ("pair 10", "insure"), ("hard 5", "2")]
    assert [best[square] for square in squares] == ["S", "D", "N", "Y", ""]
    session.table.tally_record.played_by = True
    assert "Best play: H." in str(session.table.tally.only(square="hard 19 vs 10"))


def test_a_strategy_tests_tally_names_only_plays_that_were_tried():
    records = upcard.bankroll("never-hit", players=1, rounds=200).tally.records()
    assert {one["best"] for one in records} == {"S", "N", ""}


def test_a_strategy_that_new_rules_cannot_play_gives_way_with_a_word():
    session = Session(upcard.game(), upcard.load_strategy("hi-lo"))
    session.set_rules(upcard.game(decks="infinite"))
    assert session.strategy.name == "basic" and "hi-lo can't be played" in session.take_remarks()[0]


def test_a_minimum_above_the_balance_brings_a_loan():
    session = Session(upcard.game(), seed=1)
    session.set_seats([{"balance": 30}, *[{}] * 5])
    session.set_rules(upcard.game(table_min=50))
    assert (session.seats[0].balance, session.seats[0].debt, session.seats[0].bet) == (530, 500, 50)
