"""compare."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from upcard.api.result import Result
from upcard.api.simulation import DEFAULT_ROUNDS, checked_seed, explain_count, warn_of_rare_losses
from upcard.engine.random import stream_of
from upcard.errors import InputError
from upcard.exact.calculator import calculator
from upcard.exact.regret import Difference, differences
from upcard.experiment.library import StrategyLike, load_strategy
from upcard.games import Game, load_game
from upcard.reporting.sections import Section, Table, compact, describe_rules, percent, points, with_margin
from upcard.reporting.views import differences_table
from upcard.rules import Rules
from upcard.settings import whole
from upcard.simulation.dealing import ComparisonJob
from upcard.simulation.estimates import Estimate
from upcard.simulation.figures import ev_of, score_of
from upcard.simulation.jobs import Compute, Progress, run_job
from upcard.simulation.ledger import FIELDS, ROUNDS
from upcard.strategy.strategy import Strategy

MAX_STRATEGIES = 24


@dataclass(frozen=True)
class Standing:
    name: str
    ev: float | None
    regret: float | None
    simulated_ev: float
    stderr: float
    score: Estimate
    assumptions: tuple[str, ...]


@dataclass(frozen=True)
class Gap:
    """How far one strategy is ahead of another that ranks below it."""

    better: str
    worse: str
    exact: float | None
    simulated: float
    stderr: float
    interval: tuple[float, float]
    score: Estimate
    cells: tuple[Difference, ...]
    """Where the worse one's chart differs, and what each cell costs it."""


@dataclass(frozen=True)
class Comparison(Result):
    ranking: tuple[Standing, ...]
    differences: tuple[Gap, ...]
    """For every pair."""
    paired_by: str
    """`round` if each round starts from the same shoe; `shoe` if each shoe has the same order."""
    rounds: int
    seconds: float
    seed: int
    rules: Rules

    def _sections(self) -> list[Section]:
        scored = self.paired_by == "shoe"
        rows = [
            [
                one.name,
                percent(one.ev),
                points(one.regret),
                with_margin(Estimate(one.simulated_ev, one.stderr)),
                *[with_margin(one.score, "", False)] * scored,
            ]
            for one in self.ranking
        ]
        leads = [gap for gap in self.differences if gap.better == self.ranking[0].name]
        gaps = [
            [
                gap.worse,
                percent(gap.exact),
                with_margin(Estimate(gap.simulated, gap.stderr)),
                *[with_margin(gap.score, "")] * scored,
            ]
            for gap in leads
        ]
        return [
            describe_rules(self.rules),
            *(f"Assumed for {one.name}: {'; '.join(one.assumptions)}." for one in self.ranking if one.assumptions),
            Table("Ranking", ["Strategy", "Exact EV", "Regret", "Simulated EV", *["SCORE"] * scored], rows),
            Table(
                f"Lead of {self.ranking[0].name}",
                ["Over", "Exact", "On the same cards", *["SCORE"] * scored],
                gaps,
            ),
            *(
                section
                for gap in leads
                for section in differences_table(f"Where {gap.worse} differs", gap.cells, "Leader", 8)
            ),
            f"{compact(self.rounds)} rounds each, paired by {self.paired_by}, "
            f"seed {self.seed}. Margins are 95% intervals.",
        ]


def compare(
    strategies: Sequence[StrategyLike],
    game: Game = "standard",
    *,
    rounds: int | float | str = DEFAULT_ROUNDS,
    seed: int = 1,
    workers: int | None = None,
    cluster: str | None = None,
    checkpoint: str | Path | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Strategies ranked by exact EV, or by simulation where any uses a count, with paired differences."""
    check_list(strategies, least=2)
    rules = load_game(game)
    found = load_several(strategies, rules)
    job = ComparisonJob(found, rules, stream_of(seed := checked_seed(seed), "simulate"), whole("rounds", rounds))
    for one in found:
        warn_of_rare_losses(one, rules, job.rounds)
    totals, seconds = run_job(job, Compute(workers, cluster, checkpoint, progress))
    moments, solver = job.moments(totals), calculator(rules)

    def estimate(figure: Callable[[Any], float], first: int, less: int | None = None) -> Estimate:
        return moments.estimate(
            lambda sums: figure(sums[first * FIELDS :]) - (0 if less is None else figure(sums[less * FIELDS :]))
        )

    exact = [solver.ev(one.chart) if one.bet.flat and not one.uses_count else None for one in found]
    simulated = [estimate(ev_of, number) for number in range(len(found))]
    order = sorted(range(len(found)), key=lambda n: -(simulated[n].value if (ev := exact[n]) is None else ev))
    ranking = [
        Standing(
            found[n].name,
            ev,
            None if ev is None else solver.basic_ev - ev,
            simulated[n].value,
            simulated[n].stderr,
            estimate(score_of, n),
            found[n].assumptions,
        )
        for n in order
        for ev in [exact[n]]
    ]
    gaps = []
    for better, worse in combinations(order, 2):
        lead, (high, low) = estimate(ev_of, better, worse), (exact[better], exact[worse])
        cells = tuple(differences(solver, found[worse].chart, found[better].chart))
        exact_lead = None if high is None or low is None else high - low
        gaps.append(
            Gap(
                found[better].name,
                found[worse].name,
                exact_lead,
                lead.value,
                lead.stderr,
                lead.interval,
                estimate(score_of, better, worse),
                cells,
            )
        )
    return Comparison(
        tuple(ranking),
        tuple(gaps),
        "round" if job.by_round else "shoe",
        int(moments.sums[ROUNDS]),
        seconds,
        seed,
        rules,
    )


def check_list(strategies: object, least: int) -> None:
    if isinstance(strategies, str) or not (
        isinstance(strategies, Sized) and least <= len(strategies) <= MAX_STRATEGIES
    ):
        raise InputError(f"give a list of {least} to {MAX_STRATEGIES} strategies")


def load_several(strategies: Sequence[StrategyLike], rules: Rules, **changes: Any) -> tuple[Strategy, ...]:
    """With names made distinct."""
    found: list[Strategy] = []
    for source in strategies:
        strategy = load_strategy(source, rules, **changes)
        explain_count(strategy, rules)
        names = (strategy.name if n == 1 else f"{strategy.name} ({n})" for n in range(1, len(strategies) + 1))
        found.append(replace(strategy, name=next(name for name in names if all(name != other.name for other in found))))
    return tuple(found)
