import random

import numpy as np
import pytest
from support import Z

import upcard
from upcard import Player, Table


def test_the_log_tells_the_round():
    table = Table([Player("Ada", bet=10)], seed=1)
    table.shoe.stack("8 6 8 K 3 9 Q 7")
    assert table.play() == {"Ada": [500, 530]}
    assert ["".join(letter for letter in line if letter not in "♠♥♦♣") for line in table.log] == [
        "Round 1",
        "Ada bets 10 and has 8 8 (16).",
        "The dealer shows 6 (6).",
        "Ada splits: 8 3 (11).",
        "Ada doubles: 8 3 9 (20).",
        "Ada's next hand is 8 Q (18).",
        "Ada stands.",
        "The dealer has 6 K 7 (23) and is bust.",
        "Ada: won, won, +30. Balance 530.",
    ]


@pytest.mark.parametrize("rules", [{}, {"resplit_aces": True, "hole_card": "none"}, {"hit_split_aces": True}])
def test_the_log_shows_every_hand_as_it_ended(rules):
    def splitter(hand, dealer, legal):
        return "split" if upcard.Action.SPLIT in legal else "decline" if upcard.Action.INSURE in legal else "Dh"

    table = Table([Player("Ada", splitter), Player("Bo")], upcard.game(decks="infinite", **rules), seed=1)
    for cards in ("A A 6 A A", "8 8 7 8 8", "T 9 5 T 9", "A 8 6 A 8 A A") * 10:
        table.log.clear()
        table.shoe.stack(cards)
        table.deal()
        hands = [str(played.hand) for player in table.players for played in player.hands]
        assert len(hands) > 2
        assert [hand for hand in hands if hand not in " ".join(table.log)] == []


def test_a_random_function_plays_like_its_chart():
    chance = random.Random(1)
    table = Table([Player("Ada", lambda hand, dealer: hand.total < 17 and chance.random() < 0.76)], "classroom", seed=1)
    results = np.diff(table.play(6000)["Ada"])
    expected = upcard.evaluate(lambda hand, dealer: {"H": 0.76, "S": 0.24} if hand.total < 17 else "S", "classroom").ev
    assert abs(results.mean() - expected) < Z * results.std() / len(results) ** 0.5


def test_a_function_of_totals_becomes_a_chart():
    def careful(hand, dealer, legal):
        if upcard.Action.SPLIT in legal and hand.values[0] == 8:
            return "split"
        return "double" if hand.total == 11 and upcard.Action.DOUBLE in legal else hand.total < 17

    chart = upcard.chart_of(careful)
    assert [chart[hand, 5] for hand in ("hard 11", "hard 16", "pair 8", "pair 9", "hard 4")] == [
        "Dh",
        "H",
        "P",
        "S",
        "H",
    ]


def test_a_function_of_more_than_totals_is_refused_as_a_chart():
    with pytest.raises(upcard.InputError, match="not a chart"):
        upcard.chart_of(lambda hand, dealer: hand.total < 17 and len(hand) < 5)


@pytest.mark.parametrize(
    ("play", "reason"),
    [
        (lambda hand, dealer: 1 / 0, "raised ZeroDivisionError"),
        (lambda hand, dealer: "split", "not legal"),
        (lambda hand, dealer: None, "not legal"),
    ],
)
def test_a_faulty_function_is_reported_with_its_hand(play, reason):
    table = Table([Player("Ada", play)], seed=1)
    table.shoe.stack("9 5 7 8")
    with pytest.raises(upcard.InputError, match=rf"9. 7. \(16\) against 5. \(5\).*{reason}"):
        table.play()


def test_a_player_who_runs_out_borrows():
    table = Table([Player("Ada", "always-hit", balance=3)], seed=1)
    table.play()
    assert table.players[0].debt == 500


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (lambda: Table(Player("Ada")), "list of players"),
        (lambda: Table(["basic"]), "list of players"),
        (lambda: Table([Player("Ada"), Player("Ada")]), "same name"),
        (lambda: Table([Player("Ada")]).deal({"Ada": 10}), "Player objects"),
        (lambda: Table([Player("Ada")]).play("many"), "rounds"),
        (lambda: Player("Ada", balance="rich"), "not a number"),
    ],
)
def test_a_mistaken_call_names_its_cause(mistake, reason):
    with pytest.raises(upcard.InputError, match=reason):
        mistake()
