"""What a user stored with format version 2 must always open. Never regenerate these samples."""

from pathlib import Path

from upcard.practice.saves import open_game


def test_a_game_saved_while_the_count_is_asked_for():
    session = open_game(Path(__file__).parent / "v2/saved-game.json")
    assert (session.rules.cards_face, session.table.rounds_of_shoe, session.seats[0].balance) == ("down", 1, 460)
    assert (session.scorecard.scores["bet"].errors, session.scorecard.countdowns[0].cards) == (1, 49)
    assert session.give_count(7, 0)
