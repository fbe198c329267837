import numpy as np
import pytest
from scipy import stats

import upcard
from upcard.engine.random import random_bits, stream_of

# Each of these would fail by chance once in 10,000 seeds.
UNLIKELY = 1e-4


def orders(count, seed=1, **rules):
    shoe = upcard.Shoe(upcard.game(**rules), seed)
    found = []
    for _ in range(count):
        shoe.shuffle()
        found.append(shoe._own["cards"][:52].copy())
    return np.unique(found, return_inverse=True)[1].reshape(count, 52)


def test_the_generator_is_splitmix64():
    """The first outputs of Vigna's splitmix64.c for the seed 1234567."""
    assert [random_bits(np.uint64(1234567), n) for n in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_every_card_is_equally_likely_in_every_place():
    cards = orders(30_000, decks=1)
    assert (np.sort(cards) == np.arange(52)).all()
    table = np.array([np.bincount(cards[:, place], minlength=52) for place in range(52)])
    # Each shoe puts one card in each place and each card in one place, which scales the statistic by 52 / 51.
    assert stats.chi2.sf(stats.chi2_contingency(table).statistic * 51 / 52, 51**2) > UNLIKELY


@pytest.mark.parametrize("decks", [8, "infinite"])
def test_draws_are_uniform_and_shoes_independent(decks):
    first = orders(60_000, decks=decks)[:, 0]
    other_seed = orders(60_000, seed=2, decks=decks)[:, 0]
    assert stats.chisquare(np.bincount(first)).pvalue > UNLIKELY
    assert stats.chisquare(np.bincount(52 * first[::2] + first[1::2], minlength=52**2)).pvalue > UNLIKELY
    assert stats.chisquare(np.bincount(52 * first + other_seed, minlength=52**2)).pvalue > UNLIKELY


def test_the_cut_is_drawn_anew_within_its_range():
    shoe, cuts = upcard.Shoe("standard", 1), []
    for _ in range(3000):
        shoe.shuffle()
        cuts.append(shoe.cut / shoe.size)
    assert (min(cuts), max(cuts)) == pytest.approx((0.7, 0.9), abs=1 / 416)


def test_each_use_of_a_seed_has_its_own_stream():
    assert len({stream_of(seed, use, n) for seed in range(20) for use in ("a", "b") for n in range(20)}) == 800
