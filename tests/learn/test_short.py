"""The search for strategies of a few lines."""

import json
import random
from itertools import combinations_with_replacement as spans
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from support import random_rules

import upcard
from upcard.exact.calculator import calculator
from upcard.games.actions import DH, DS, H, P, S
from upcard.games.squares import PARTS, ROWS
from upcard.learn.generators import seeded
from upcard.learn.short.guide import with_best_line
from upcard.learn.short.search import ShortSearch
from upcard.learn.short.tidying import tidied
from upcard.strategy.lines import Line, chart_of, codes_of


def search(rules=None, start=None, **settings):
    rules = rules or upcard.game()
    context = upcard.Context(rules, 1, start, map, None, Path(), calculator(rules).column_evs)
    return ShortSearch(ShortSearch.Settings.parse(settings), context)


def trained(learner):
    while learner.progress < 1:
        learner.advance()
    return learner


def regrets(learner):
    rules = learner.context.rules
    solver = calculator(rules)
    return {len(lines): 100 * (solver.basic_ev - solver.ev(chart_of(lines, rules))) for lines in learner.front()}


def test_the_search_beats_its_greedy_founders_and_a_local_search():
    founded = regrets(trained(search(generations=1, most_lines=8)))
    found = regrets(trained(search(generations=40, most_lines=8, population=100)))
    assert list(found) == list(range(1, 9))
    assert found[4] <= 0.86 and found[8] <= 0.22 < founded[8]


@pytest.mark.parametrize(("part", "place"), [("soft", 0), ("soft", 1), ("pairs", 3)])
def test_the_guide_finds_the_line_that_trying_every_one_would(part, place):
    worths, rows = np.random.default_rng(place).normal(size=(ROWS, 4, 8)), PARTS[part]
    lines = (Line(18, 22, 0, 1, S), Line(20, 27, 1, 3, DH), Line(36, 37, 2, 2, P), Line(30, 35, 0, 2, S))

    def worth(lines):
        return np.take_along_axis(worths, codes_of(lines, 4)[..., None], 2).sum()

    every = (Line(*down, *across, code) for down, across, code in product(spans(rows, 2), spans(range(4), 2), (S, H)))
    best = max(worth((*lines[:place], line, *lines[place:])) for line in every)
    assert worth(with_best_line(lines, place, rows, [S, H], worths)) == pytest.approx(best)


@pytest.mark.filterwarnings("ignore:with so few decks")
@pytest.mark.parametrize(
    "rules",
    [upcard.game("double-exposure", decks="infinite"), upcard.game("sutton-barto"), random_rules(1, decks="infinite")],
    ids=["exposed", "sutton-barto", "drawn"],
)
def test_fitness_is_the_exact_ev_in_any_game_and_each_further_line_gains(rules):
    learner = trained(search(rules, generations=3, most_lines=8, population=20))
    with seeded(1):
        children = [learner.breeder.child(*random.choices(learner.parents, k=2)) for _ in range(10)]
    evs = [calculator(rules).ev(chart_of(lines, rules)) for lines in children]
    np.testing.assert_allclose(np.array(learner.fitness.of_lines(children)) / 1e12, evs, atol=1e-10)
    found = list(regrets(learner).values())
    assert len(found) > 3 and all(shorter > longer > -1e-9 for shorter, longer in pairwise(found))


def test_it_resumes_exactly_and_leaves_the_callers_random_state_alone():
    state = random.getstate()
    first, second = (search(generations=4, population=30) for _ in range(2))
    first.advance()
    first.advance()
    second.restore(json.loads(json.dumps(first.save())))
    assert trained(first).save() == trained(second).save()
    assert random.getstate() == state


def test_lines_are_tidied_to_what_they_need_and_read_as_sense():
    fitness = search(upcard.game(double_after_hit=True, decks="infinite")).fitness
    stand_13_to_20, double_11_to_16, split_8s = Line(9, 16, 0, 9, S), Line(7, 12, 0, 8, DS), Line(34, 34, 0, 9, P)
    tidy = tidied((stand_13_to_20, double_11_to_16, split_8s), fitness)
    assert tidy == (split_8s, Line(7, 8, 0, 8, DH), Line(9, 17, 0, 9, S))


def test_a_start_is_among_the_founders():
    start = upcard.load_strategy("mimic-dealer").chart
    founders = search(start=start, lines=2, most_lines=2)._founders()
    assert start in [chart_of(lines, upcard.game()) for lines in founders]


def test_a_population_must_hold_the_front():
    with pytest.raises(upcard.InputError, match="can't hold each length from 0 to 30"):
        search(lines=30, population=25)


@pytest.mark.filterwarnings("error::upcard.UpcardWarning")
@pytest.mark.whole_report
def test_a_run_keeps_the_front_as_files_and_gives_the_card_of_a_chosen_length(tmp_path):
    settings = {"generations": 3, "lines": 4, "most_lines": 6, "population": 20, "bet": 25, "rounds_per_hour": 80}
    changes = {f"learners.short.{key}": value for key, value in settings.items()}
    run = upcard.run("short", tmp_path, changes={**changes, "score.rounds": 10}, workers=1)
    entry = run.summary["learners"]["short"]
    for length, one in enumerate(entry["front"], 1):
        kept = upcard.load_strategy(tmp_path / one["strategy"])
        assert one["lines"] == len(kept.origin["lines"]) == length
        assert one["regret"] == pytest.approx(upcard.evaluate(kept).regret, abs=1e-12)
    chosen = entry["front"][3]
    assert (length, entry["regret"]) == (6, chosen["regret"])
    for shown in (str(run), (tmp_path / "report.html").read_text()):
        assert f"{2000 * chosen['regret']:.2f}" in shown and chosen["words"][-1].split(" (")[0] in shown
    assert (tmp_path / "short/card.pdf").exists()

    del entry["front"][0]["regret"]
    (tmp_path / "summary.json").write_text(json.dumps(run.summary))
    with pytest.raises(upcard.InputError, match=r"front\.0\.regret is missing"):
        upcard.open_run(tmp_path)
    fewer = upcard.resume(tmp_path, changes={"learners.short.lines": 2, "learners.short.most_lines": 3}, workers=1)
    assert len(fewer.strategy("short").origin["lines"]) == 2
    assert len(list((tmp_path / "short/front").iterdir())) == 3
