import numpy as np
import pytest
from learning import regret_of, taught
from support import Z

import upcard
from upcard.games.actions import DOUBLE, HIT, SPLIT, STAND
from upcard.games.squares import HANDS
from upcard.learn.tally.kernels import classic_insures, classic_play, classic_splits
from upcard.tallies.record import TallyRecord
from upcard.tallies.recording import LOST, WON

ROW, PAIR = HANDS.index("hard 11"), HANDS.index("pair 8")
ANY_PLAY = 0b111


def tallied(*rounds):
    table = upcard.Table([upcard.Player("Ada", None)], seed=1)
    for cards, actions in rounds:
        table.shoe.stack(cards)
        table.deal()
        for action in actions.split():
            table.act(action)
    return table.tally


def counts(tally):
    return {
        (one["hand"], one["action"]): found
        for one in tally.records()
        if any(found := (one["won"], one["lost"], one["tied"]))
    }


def book_with(**plays):
    tally = TallyRecord(upcard.game(), traced=False)
    for play, outcomes in plays.items():
        tally.counts["plays"][0, ROW, 0, upcard.Action[play.upper()]] = outcomes
        tally.counts["visits"][0, ROW, 0] += sum(outcomes)
    return tally


def test_a_result_is_credited_to_every_decision_in_the_hand():
    assert counts(tallied(("A 8 3 9 T 6", "hit hit stand"))) == {
        ("soft 14", "hit"): (1, 0, 0),
        ("hard 14", "hit"): (1, 0, 0),
        ("hard 20", "stand"): (1, 0, 0),
    }


def test_a_split_is_credited_with_the_hands_that_came_of_it():
    assert counts(tallied(("8 T 8 T 9 T", "split stand stand"))) == {
        ("pair 8", "split"): (0, 2, 0),
        ("hard 17", "stand"): (0, 1, 0),
        ("hard 18", "stand"): (0, 1, 0),
    }
    # The hands end 19, 17 and 18 against 18. The first split made all three, and the resplit the first and last.
    assert counts(tallied(("8 T 8 8 8 A 9 T", "split split stand stand stand")))["pair 8", "split"] == (2, 1, 2)


def test_insurance_has_five_outcomes_each_at_its_own_payoff():
    rounds = [
        ("T A 9 T", "insure"),
        ("T A 9 7", "insure stand"),
        ("T A 9 9", "insure stand"),
        ("T A 9 8", "insure stand"),
        ("T A 9 7", "insure stand"),
    ]
    tally = tallied(*rounds, ("A A T T", "insure"))
    insured = tally.only(square="hard 19 vs insure").records()[1]
    assert [insured[name] for name in ("won", "lost", "tied", "dealer_natural")] == [2, 1, 1, 1]
    assert insured["gain"] == pytest.approx((0 + 0.5 - 1.5 - 0.5 + 0.5) / (5 * 1.5))
    assert tally.only(square="soft 21 vs insure").records()[1]["gain"] == pytest.approx(1 / 1.5)


def test_doubling_counts_twice_and_shares_its_frequency_with_the_fallback():
    tally = book_with(stand=(30, 70, 0), hit=(60, 30, 10), double=(60, 40, 0))
    tally.counts["could_double"][0, ROW, 0] = 225
    view = tally.classic()
    assert view.gains[ROW, 0, :3] == pytest.approx([-0.4, 0.3, 0.2])
    assert upcard.CODES[view.codes()[ROW, 0]] == "Dh"
    assert view.frequencies()[ROW, 0, :3] == pytest.approx([0, 0.25, 0.75])
    assert view.winning()[0][ROW, 0] == pytest.approx(0.75 * 0.2 + 0.25 * 0.3)


def test_an_untried_action_ranks_above_a_losing_one_but_has_no_winning_percentage():
    view = book_with(stand=(30, 70, 0), double=(40, 60, 0)).classic()
    assert view.best_plays()[0][ROW, 0] == HIT
    assert view.winning()[0][ROW, 0] == pytest.approx(-0.4)
    assert np.isnan(view.winning()[0][ROW, 1])


@pytest.mark.parametrize(
    ("plays", "legal", "expected"),
    [
        ({"stand": (0, 9, 0)}, ANY_PLAY, STAND),
        ({"stand": (6, 4, 0)}, ANY_PLAY, STAND),
        ({"stand": (4, 6, 0)}, ANY_PLAY, DOUBLE),
        ({"stand": (4, 6, 0)}, 0b11, HIT),
        ({"stand": (4, 6, 0), "double": (6, 4, 0)}, ANY_PLAY, DOUBLE),
        ({"stand": (4, 6, 0), "double": (4, 6, 0)}, ANY_PLAY, HIT),
        ({"stand": (2, 8, 0), "double": (4, 6, 0), "hit": (3, 6, 1)}, ANY_PLAY, HIT),
    ],
)
def test_the_classic_agent_tries_each_play_in_turn(plays, legal, expected):
    assert classic_play(book_with(**plays).counts, ROW, 0, legal, 10) == expected


@pytest.mark.parametrize(
    ("declined", "accepted", "expected"),
    [
        ((0, 9), (0, 0), False),
        ((6, 4), (0, 0), False),
        ((4, 6), (0, 9), True),
        ((4, 6), (3, 7), False),
        ((2, 8), (6, 4), True),
    ],
)
def test_it_declines_then_accepts_then_plays_the_better(declined, accepted, expected):
    tally = TallyRecord(upcard.game(), traced=False).counts
    tally["plays"][0, PAIR, 0, HIT, [WON, LOST]] = tally["declined"][0, PAIR, [WON, LOST]] = declined
    tally["plays"][0, PAIR, 0, SPLIT, [WON, LOST]] = 2 * np.array(accepted)
    tally["insured"][0, PAIR, [WON, LOST]] = accepted
    tally["visits"][0, PAIR, 0] = sum(declined) + sum(accepted)
    assert classic_splits(tally, PAIR, 0, 10) == classic_insures(tally, PAIR, 10) == expected


def test_stages_and_erasing(tmp_path):
    def tries(action):
        return sum(sum(found) for (_, named), found in counts(upcard.tally(tmp_path)).items() if named == action)

    agent = {"agent": "classic", "rounds": 60_000, "tries": 5, "splitting": False, "insurance": False}
    upcard.run({"learners": {"tally": agent}, "score": {"rounds": 10}}, tmp_path)
    assert tries("split") == tries("insure") == 0 < tries("double")
    assert "H" in {
        upcard.load_strategy(tmp_path / "tally").chart["pair A", dealer][-1].upper() for dealer in range(2, 11)
    }
    declined = tries("decline")
    upcard.resume(
        tmp_path,
        changes={"learners.tally.splitting": True, "learners.tally.insurance": True, "learners.tally.rounds": 78_000},
    )
    assert min(tries("split"), tries("insure")) > 0 and tries("decline") < declined
    upcard.resume(tmp_path, changes={"learners.tally.erase": ["double", "hard 16 vs 10"]})
    assert tries("double") == 0 < tries("hit")
    assert not counts(upcard.tally(tmp_path).only(square="hard 16 vs 10"))


def test_the_classic_agent_learns():
    """Standing on everything loses 15 points, and playing as the dealer does 5."""
    agent = taught("tally", upcard.game(), agent="classic", rounds="2M")
    chart = agent.strategy()
    assert (chart["hard 11", 6], chart["hard 12", 8], chart["hard 19", 10], chart["pair 8", 6]) == ("Dh", "H", "S", "P")
    assert regret_of(agent) < 2.5


def test_the_better_agent_learns_and_its_intervals_hold_the_truth(tmp_path):
    game = upcard.game(penetration=0)
    run = upcard.run({"game": game, "learners": {"tally": {"rounds": "1M"}}, "score": {"rounds": 10}}, tmp_path)
    assert run.summary["learners"]["tally"]["regret"] < 0.0003
    truth = {(one["hand"], one["dealer"]): one for one in upcard.squares(game).records()}
    records = [one for one in upcard.tally(tmp_path).records() if "value" in one]
    errors = np.array(
        [abs(one["value"] - truth[one["hand"], one["dealer"]][one["action"]]) / one["stderr"] for one in records]
    )
    inside = errors < 1.96
    # Squares of one column share their tries, so it is the ten columns that are independent.
    by_column = [
        np.mean([ok for ok, one in zip(inside, records, strict=True) if one["dealer"] == dealer])
        for dealer in upcard.squares(game).dealers
    ]
    assert np.mean(by_column) > 0.95 - Z * np.std(by_column, ddof=1) / 10**0.5
    # Intervals that were merely wide would pass that. For true ones, the median miss is 0.67 standard errors.
    assert np.median(errors) > 0.67 / 2
    assert 0 < np.mean([one["undecided"] for one in records]) < 0.3
