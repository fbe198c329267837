"""The fast path is held to the engine, card for card, on drawn games."""

import random

import numpy as np
import pytest
from support import on_the_engine, random_chart_for, random_rules

import upcard
from upcard.simulation.bankrolls import BankrollJob
from upcard.simulation.dealing import ComparisonJob, Simulator
from upcard.simulation.ledger import AT_ROUNDS, ROUNDS
from upcard.strategy.count import COUNT_LIMIT

pytestmark = pytest.mark.filterwarnings("ignore::upcard.UpcardWarning")


def chart_player(rules, seed, mixed=False, **settings):
    return upcard.load_strategy(random_chart_for(rules, seed, mixed), rules, **settings)


def counter(rules, seed, bet="-3:0,0:1,2:5"):
    dealers = ["hard 12", "soft 13"] if rules.exposed else ["6", "10", "A"]
    plays = [("stand", "hard 16"), ("double", "hard 9"), ("split", "pair 10"), ("surrender", "hard 15")]
    count = upcard.count(
        ("halves", "ko", "hi-opt-ii")[seed % 3],
        ace_side_count=seed % 4 // 2,
        decks_left=("exact", "half", "up")[seed // 2 % 3],
    )
    indices = [{"action": "insure", "at": 1}] + [
        {"action": action, "hand": hand, "dealer": dealer, "at": n - 1}
        for n, dealer in enumerate(dealers)
        for action, hand in plays
    ]
    return chart_player(rules, seed, count=count, indices=indices, bet=bet)


def assert_plays_as_the_engine(*arguments):
    fast = Simulator(*arguments)
    with on_the_engine():
        engine = Simulator(*arguments)
    assert fast.tables.players["folded"].all() and not engine.tables.players["folded"].any()
    for rounds in (10**9, 1001, 1):
        np.testing.assert_array_equal(fast.play(7, 1003, rounds), engine.play(7, 1003, rounds))
    np.testing.assert_array_equal(fast.ledgers["totals"], engine.ledgers["totals"])
    return fast


def assert_totals_as_the_engine(job):
    fast = job(0)
    with on_the_engine():
        np.testing.assert_equal(fast, job(0))


@pytest.mark.parametrize("seed", range(50))
def test_drawn_games(seed):
    """Each is played by one seat in lanes, by single rounds, and at a full table."""
    cut = ([0.5, 1], 1, 0.75, [0, 0.3], [0.7, 0.9])[seed % 5]
    rules = random_rules(seed, decks=(1, 2, 6)[seed % 3], penetration=cut)
    strategy = counter(rules, seed) if seed % 2 else chart_player(rules, seed)
    assert assert_plays_as_the_engine(strategy, rules, seed).automaton.entries.size
    if seed % 4 == 0:
        fresh = rules.replace(penetration=0, burn_cards=0, decks="infinite" if seed % 8 else rules.decks)
        assert assert_plays_as_the_engine(strategy, fresh, seed).one_round

    chance = random.Random(seed)
    others, neighbour = chance.randint(0, 4), chart_player(rules, seed + 1, mixed=seed % 4 == 3)
    bets = ["1:2x1,3:2x4", "-30:leave,-29:1"] if seed % 2 else ["aggressive", "martingale", {"spots": 2}]
    strategy = (counter if seed % 2 else chart_player)(rules, seed, bet=chance.choice(bets))
    rules = rules.replace(rounds_per_shoe=3) if seed % 7 == 0 else rules
    assert_plays_as_the_engine(strategy, rules, seed, (neighbour,) * others, chance.randint(1, others + 1))


@pytest.mark.parametrize("seed", range(12))
def test_comparisons_and_bankrolls_with_their_tally(seed):
    rules = random_rules(seed, decks=(1, 2, 6)[seed % 3])
    charts = chart_player(rules, seed), chart_player(rules, seed + 1, mixed=seed % 2)
    assert_totals_as_the_engine(ComparisonJob(charts, rules, seed, 5000))
    players = (counter(rules, seed, "-2:1,2:2x3"), *charts)
    assert_totals_as_the_engine(BankrollJob(players, rules, seed, 21 * 400, 7, 400, 200, 100 * (seed % 2), 6))


@pytest.mark.parametrize("others", [0, 2])
def test_a_player_who_leaves_gets_a_fresh_shoe(others):
    rules = upcard.game(decks=2)
    staying, leaving = (
        assert_plays_as_the_engine(
            upcard.load_strategy("wizard", rules, count="hi-lo", bet=bet), rules, 1, (chart_player(rules, 0),) * others
        )
        for bet in ("0:1", "-2:leave,-1:1")
    )
    by_count = leaving.ledgers["totals"][0, :, AT_ROUNDS]
    assert np.flatnonzero(by_count)[0] == COUNT_LIMIT - 1
    shorter = staying.play(0, 500)[:, ROUNDS] - leaving.play(0, 500)[:, ROUNDS]
    assert shorter.min() == 0 < shorter.max()


def test_in_a_bankroll_a_player_who_leaves_sits_out_or_has_the_shoe_changed():
    leaver = upcard.load_strategy("wizard", count="hi-lo", bet="-1:leave,0:1")
    alone, beside = (upcard.bankroll(listed, players=2, rounds=300) for listed in ([leaver], [leaver, "wizard"]))
    assert [one["rounds"] for one in alone.strategies[0].players] == [300, 300]
    assert beside.strategies[0].players[0]["rounds"] < beside.strategies[1].players[0]["rounds"] == 300
