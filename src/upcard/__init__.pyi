from .api.bankroll import Bankroll, bankroll
from .api.charts import catalogue, export, show
from .api.comparison import Comparison, compare
from .api.exact import Advice, Evaluation, Solution, advise, evaluate, exact_ev, solve
from .api.policies import chart_policy, policy_chart, score_policy
from .api.runs import Run, open_run, parents, report, resume, run, tally
from .api.simulation import Simulation, simulate
from .api.studies import bankroll_study
from .api.tables import DealerOutcomes, RemovalEffects, Squares, dealer_outcomes, removal_effects, squares
from .api.tally import Tally
from .errors import InputError, UpcardWarning
from .games.actions import CODES, Action
from .games.cards import Card, Hand
from .games.presets import game
from .games.rules import Rules
from .learn.protocol import Context, Learner, LearnerSettings
from .loading.functions import chart_of
from .loading.library import load_strategy
from .practice.shoe import Shoe
from .practice.table import Player, Table
from .simulation.estimates import Estimate
from .strategy.bets import Bet, bet
from .strategy.chart import Chart
from .strategy.count import Count, count
from .strategy.indices import Index, indices
from .strategy.strategy import Strategy

__version__: str
__all__ = [
    "CODES",
    "Action",
    "Advice",
    "Bankroll",
    "Bet",
    "Card",
    "Chart",
    "Comparison",
    "Context",
    "Count",
    "DealerOutcomes",
    "Estimate",
    "Evaluation",
    "Hand",
    "Index",
    "InputError",
    "Learner",
    "LearnerSettings",
    "Player",
    "RemovalEffects",
    "Rules",
    "Run",
    "Shoe",
    "Simulation",
    "Solution",
    "Squares",
    "Strategy",
    "Table",
    "Tally",
    "UpcardWarning",
    "advise",
    "bankroll",
    "bankroll_study",
    "bet",
    "catalogue",
    "chart_of",
    "chart_policy",
    "compare",
    "count",
    "dealer_outcomes",
    "evaluate",
    "exact_ev",
    "export",
    "game",
    "indices",
    "load_strategy",
    "open_run",
    "parents",
    "policy_chart",
    "removal_effects",
    "report",
    "resume",
    "run",
    "score_policy",
    "show",
    "simulate",
    "solve",
    "squares",
    "tally",
]
