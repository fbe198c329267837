"""Running a learner by itself, without a run's folder, scoring or report."""

from pathlib import Path

from upcard.exact.calculator import calculator
from upcard.learn.methods import learner_class
from upcard.learn.protocol import Context

FIVE_CARD = Path(__file__).parents[1] / "experiments/five-card.yaml"


def taught(method, rules, chart=None, **settings):
    kind = learner_class(method)
    learner = kind(kind.Settings(**settings), Context(rules, 1, chart, map, None, None))
    while learner.progress < 1:
        learner.advance()
    return learner


def regret_of(learner):
    """In points."""
    solver = calculator(learner.context.rules)
    return 100 * (solver.basic_ev - solver.ev(learner.strategy()))
