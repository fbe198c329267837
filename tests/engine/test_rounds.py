"""Rounds on a stacked shoe. Cards go: player, dealer, player, hole card (if any), then each draw."""

import pytest

import upcard
from upcard import Action, Hand, Player, Table
from upcard.games.cards import to_byte
from upcard.games.squares import HANDS


def dealt(cards, bet=10, **rules):
    player = Player("Ada", None, balance=1000)
    table = Table([player], upcard.game(**rules), seed=1)
    table.shoe.stack(cards)
    table.deal({player: bet})
    return table


NO_HOLE = {"hole_card": "none"}
FREE = {"free_double": "9-11", "free_split": "all-but-tens"}
SEVENS = {"bonuses": [{"ranks": [7, 7, 7], "pays": 3}, {"total": 21, "cards": 3, "pays": 2}]}
ROUNDS = {
    "a Charlie wins at once": ("2 T 3 T 4", "hit", {"charlie": 3}, 1),
    "a doubled Charlie wins twice": ("2 T 3 T 4", "double", {"charlie": 3}, 2),
    "a bust is no Charlie": ("T T 6 T T", "hit", {"charlie": 3}, -1),
    "a Charlie loses to a natural found last": ("2 T 3 4 A", "hit", {**NO_HOLE, "charlie": 3}, -1),
    "a dealer's 22 pushes": ("T T 2 6 6", "stand", {"dealer_22": "push"}, 0),
    "a dealer's 23 does not": ("T T 2 6 7", "stand", {"dealer_22": "push"}, 1),
    "21 wins before the dealer can tie it": ("T T 5 6 6 5", "hit", {"player_21": "wins"}, 1),
    "or push it with 22": ("T T 5 6 6 6", "hit", {"player_21": "wins", "dealer_22": "push"}, 1),
    "a free double is paid on a win": ("6 T 5 7 9", "double", FREE, 2),
    "and is never lost": ("6 T 5 T 2", "double", FREE, -1),
    "a soft hand doubles with its own money": ("A T 9 T 2", "double", FREE, -2),
    "a free split risks only the first hand": ("8 T 8 T 9 9", "split stand stand", FREE, -1),
    "its free hand is paid on a win": ("9 T 9 8 2 T", "split stand stand", FREE, 0),
    "a free hand that is resplit stays free": ("8 T 8 T 9 8 9 9", "split stand split stand stand", FREE, -1),
    "a free hand may double with its own money": ("8 T 8 T 9 4 2", "split stand double", FREE, -2),
    "tens are split with the player's money": ("T T T T 9 9", "split stand stand", FREE, -2),
    "a rescue costs one bet": ("6 T 5 T 2", "double surrender", {"double_rescue": True}, -1),
    "a double need not be rescued": ("6 T 5 T 2", "double stand", {"double_rescue": True}, -2),
    "a double to 21 is not asked": ("6 T 5 T T", "double", {"double_rescue": True}, 2),
    "the best bonus is paid": ("7 T 7 T 7", "hit", SEVENS, 3),
    "a doubled hand gets no bonus": ("7 T 7 T 7", "double", SEVENS, 2),
    "a split hand does": ("7 T 7 T 4 T T", "split hit stand", SEVENS, 1),
    "a bonus hand that ties is a push": ("7 T 7 6 7 5", "hit", SEVENS, 0),
    "a bonus may ask for a face": ("A 9 J 9", "", {"bonuses": [{"ranks": ["A", "J"], "pays": 10}]}, 10),
    "which another ten lacks": ("A 9 K 9", "", {"bonuses": [{"ranks": ["A", "J"], "pays": 10}]}, 1.5),
    "split aces that draw tens make plain 21s": ("A 9 A T T T", "split", {}, 2),
    "split aces stop after one card": ("A 9 A T 2 3", "split", {}, -2),
    "a natural is paid before the dealer can draw to 21": ("A 7 T 4 T", "", {}, 1.5),
    "a drawn 21 loses to a natural found last": ("7 A 4 T T", "decline hit", NO_HOLE, -1),
    "two naturals push": ("A A T T", "decline", {}, 0),
    "insurance makes up for a dealer natural": ("T A 9 T", "insure", {}, 0),
    "an insured natural wins one against a natural": ("A A T T", "insure", {}, 1),
    "an insured natural wins one against anything else": ("A A T 5", "insure", {}, 1),
    "the peek leaves a pair no decision": ("8 A 8 T", "decline", {}, -1),
    "a natural found last takes a double": ("6 T 5 9 A", "double", NO_HOLE, -2),
    "or only the original bet": ("6 T 5 9 A", "double", {**NO_HOLE, "natural_takes": "original"}, -1),
    "a natural found last takes both split hands": ("8 T 8 T T A", "split stand stand", NO_HOLE, -2),
    "late surrender saves half": ("T T 6 9", "surrender", {"surrender": "late"}, -0.5),
    "late surrender saves nothing from a natural found last": (
        "T T 6 A",
        "surrender",
        {**NO_HOLE, "surrender": "late"},
        -1,
    ),
    "early surrender comes before insurance and the peek": (
        "T A 6 T",
        "surrender",
        {"surrender": "early"},
        -0.5,
    ),
    "early-ten is not offered against an ace": ("T A 6 T", "decline", {"surrender": "early-ten"}, -1),
    "the dealer may win ties": ("T T 9 9", "stand", {"ties": "dealer"}, -1),
    "the player may win tied naturals": ("A T T A", "", {"tied_blackjack": "player"}, 1.5),
    "a natural may pay six to five": ("A 7 T 4", "", {"blackjack_pays": "6:5"}, 1.2),
    "an exposed natural ends the round at once": (
        "T A 6 T",
        "",
        {"hole_card": "exposed", "surrender": "early"},
        -1,
    ),
    "the dealer hits a soft 17 of three cards": ("T A 8 A 5 4", "decline stand", {"soft_17": "hit"}, -1),
    "or stands on it": ("T A 8 A 5 4", "decline stand", {}, 1),
    "aces may be resplit": ("A 9 A T A 9 9 9", "split split", {"resplit_aces": True}, 3),
    "split aces that may be hit may double": (
        "A 9 A T 2 7 9",
        "split double stand",
        {"hit_split_aces": True},
        3,
    ),
    "three cards may double where the rules say so": (
        "2 9 3 T 6 T",
        "hit double",
        {"double_after_hit": True},
        2,
    ),
    "a pair may be split into four hands": ("8 9 8 T 8 8 8 T T T", "split split split stand stand stand stand", {}, -4),
    "the dealer draws however many cards it takes": ("T 2 T 2 2 2 2 2 2 2 5", "stand", {}, -1),
    "a king and a jack are a pair": ("K 9 J T T T", "split stand stand", {"max_hands": 2}, 2),
}


@pytest.mark.parametrize("bet", [5, 35])
@pytest.mark.parametrize("name", ROUNDS)
def test_round(name, bet):
    cards, actions, rules, result = ROUNDS[name]
    table = dealt(cards, bet, **rules)
    for action in actions.split():
        table.act(action)
    assert table.turn is None
    assert table.players[0].balance == pytest.approx(1000 + bet * result, abs=1e-9)


@pytest.mark.parametrize(("suits", "pays"), [("♠♥♠", 1.5), ("♥♥♥", 2), ("♠♠♠", 3)])
def test_six_seven_eight_is_paid_by_its_suits(suits, pays):
    table = dealt("6 T 7 T 8", base="spanish-21")
    hand, shoe = table._table["seats"][0]["hands"][0], table._table["shoe"]
    hand["cards"][0], hand["cards"][1], shoe["cards"][shoe["position"]] = map(to_byte, map(upcard.Card, "678", suits))
    table.act("hit")
    assert table.players[0].balance == 1000 + 10 * pays


def test_totals():
    assert (Hand("T,A,A").total, Hand("T,A,A").soft) == (12, False)
    assert (Hand("A,A,A,6").total, Hand("A,A,A,6").soft) == (19, True)


@pytest.mark.parametrize(("cards", "row"), [("A 9 A 8", "soft 12"), ("J 9 K 8", "hard 20")])
def test_a_pair_that_may_not_be_split_plays_its_total(cards, row):
    assert HANDS[dealt(cards, max_hands=1)._table["row"]] == row


def test_the_dealer_draws_nothing_when_no_hand_is_left():
    table = dealt("T 6 6 5 T")
    table.act("hit")
    assert table.dealer.values == (6, 5)


def test_legal_actions_follow_the_rules():
    assert Action.DOUBLE not in dealt("A 5 8 9", double="9-11").legal
    table = dealt("8 5 8 9 3", double_after_split=False, surrender="late")
    table.act("split")
    assert table.legal == (Action.STAND, Action.HIT)
    with pytest.raises(upcard.InputError, match="Choose from: stand, hit"):
        table.act("double")


@pytest.mark.parametrize("seed", range(20))
def test_a_shoe_that_runs_out_goes_on_with_its_discards(seed):
    table = Table([Player(str(seat), "mimic-dealer") for seat in range(6)], upcard.game(decks=1, penetration=1), seed)
    while table.shoe.dealt < 39:
        table.shoe.draw()
    table.play()
    on_table = [card for player in table.players for card in player.hands[0].hand.cards] + list(table.dealer.cards)
    assert len(set(on_table)) == len(on_table) > 13
    assert sum(table.shoe.seen.values()) == len(on_table) - 13
    assert table.shoe.spent


def test_a_round_ends_even_if_it_takes_more_cards_than_the_shoe_has():
    chart = upcard.load_strategy("always-hit").chart
    for rank in ("2", "3", "4", "5", "6", "7", "8", "9", "10", "A"):
        for dealer in chart.columns:
            chart = chart.with_cell(f"pair {rank}", dealer, "P")
    game = upcard.game(decks=1, burn_cards=48, hit_split_aces=True)
    assert upcard.bankroll(chart, game, players=60, rounds=200).strategies[0].hands["lost"] > 9000
