"""Don Schlesinger's Illustrious 18 and Fab 4, second-hand, as quoted in github.com/rtveli-rivera/shoe-school."""

import pytest

import upcard

# The action, the hand, cards that make it, the dealer's card, the index, and what is done one below it.
ILLUSTRIOUS_18 = [
    ("insure", None, "10 9", "A", 3, "decline"),
    ("split", "pair 10", "10 10", "5", 5, "stand"),
    ("split", "pair 10", "10 10", "6", 4, "stand"),
    ("stand", "hard 16", "10 6", "10", 0, "hit"),
    ("stand", "hard 16", "10 6", "9", 5, "hit"),
    ("stand", "hard 15", "10 5", "10", 4, "hit"),
    ("stand", "hard 13", "10 3", "2", -1, "hit"),
    ("stand", "hard 13", "10 3", "3", -2, "hit"),
    ("stand", "hard 12", "10 2", "2", 3, "hit"),
    ("stand", "hard 12", "10 2", "3", 2, "hit"),
    ("stand", "hard 12", "10 2", "4", 0, "hit"),
    ("stand", "hard 12", "10 2", "5", -2, "hit"),
    ("stand", "hard 12", "10 2", "6", -1, "hit"),
    ("double", "hard 11", "7 4", "A", 1, "hit"),
    ("double", "hard 10", "7 3", "10", 4, "hit"),
    ("double", "hard 10", "7 3", "A", 4, "hit"),
    ("double", "hard 9", "7 2", "2", 1, "hit"),
    ("double", "hard 9", "7 2", "7", 3, "hit"),
]
FAB_4 = [
    ("surrender", "hard 14", "10 4", "10", 3, "hit"),
    ("surrender", "hard 15", "10 5", "10", 0, "hit"),
    ("surrender", "hard 15", "10 5", "9", 2, "hit"),
    ("surrender", "hard 15", "10 5", "A", 1, "hit"),
]


@pytest.mark.parametrize(("name", "published"), [("illustrious-18", ILLUSTRIOUS_18), ("fab-4", FAB_4)])
def test_the_shipped_indices_are_the_published_ones(name, published):
    assert set(upcard.indices(name)) == {
        upcard.Index(action=action, hand=hand, dealer=hand and dealer, at=at)
        for action, hand, _, dealer, at, _ in published
    }


@pytest.mark.filterwarnings("ignore:.*were made for")  # the count is rigged to start where it is wanted
@pytest.mark.parametrize(("action", "hand", "cards", "dealer", "at", "otherwise"), ILLUSTRIOUS_18 + FAB_4)
def test_each_is_played_at_its_count_and_not_one_below(action, hand, cards, dealer, at, otherwise):
    game = upcard.game(decks=6, surrender="late" if action == "surrender" else "none", insurance=action == "insure")
    shown = cards.replace(" ", f" {dealer} ")
    dealt = sum(upcard.count("hi-lo").values[value - 2] for value in upcard.Hand(shown).values)

    def first_play(count):
        undivided = {"base": "hi-lo", "true_count": False, "start": count - dealt}
        table = upcard.Table([upcard.Player("Ada", upcard.load_strategy("hi-lo", game, count=undivided))], game, seed=1)
        table.shoe.stack(f"{shown} 8")
        table.play()
        return " ".join(table.log).partition("The dealer shows")[2].partition("Ada ")[2]

    assert first_play(at).startswith(action)
    assert first_play(at - 1).startswith(otherwise)
