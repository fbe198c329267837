"""Scoring a learned counting system beside Hi-Lo with the published indices, on the same fresh shoes."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from upcard.engine.random import stream_of
from upcard.exact.tables import correlation, removal_effects
from upcard.experiment.config import Config
from upcard.games.cards import TEN, VALUES
from upcard.learn.counting.betting import ResultsByCount
from upcard.loading.library import load_strategy
from upcard.simulation.dealing import ComparisonJob, SimulationJob
from upcard.simulation.figures import ev_of, score_of
from upcard.simulation.jobs import Compute, run_job
from upcard.simulation.ledger import FIELDS
from upcard.strategy.strategy import Strategy


def counting_figures(strategy: Strategy, settings: Any, config: Config, compute: Compute) -> dict[str, Any]:
    rules = config.rules
    job = ComparisonJob(
        (strategy, _baseline(settings, config, compute)),
        rules,
        stream_of(config.seed, "score"),
        config.score.rounds,
    )
    moments = job.moments(run_job(job, compute)[0])
    estimates = {
        "score": moments.estimate(score_of),
        "baseline_score": moments.estimate(lambda sums: score_of(sums[FIELDS:])),
        "score_ratio": moments.estimate(lambda sums: score_of(sums) / (score_of(sums[FIELDS:]) or math.nan)),
    }
    ev = moments.estimate(ev_of)
    figures: dict[str, Any] = {
        "simulated_ev": ev.value,
        "stderr": ev.stderr,
        "indices": len(strategy.indices),
    }
    for name, estimate in estimates.items():
        figures |= {name: estimate.value, f"{name}_stderr": estimate.stderr}
    if count := strategy.count:
        figures["betting_correlation"] = correlation(count.betting_values(), removal_effects(rules))
        figures["insurance_correlation"] = correlation(count.playing_values(), -1.0 * np.equal(VALUES, TEN))
    figures = {name: value if math.isfinite(value) else None for name, value in figures.items()}
    return {**figures, "values": count and list(count.values)}


def _baseline(settings: Any, config: Config, compute: Compute) -> Strategy:
    """Its ramp is fitted on as many rounds as the learner's, and is not rounded to chips."""
    rules = config.rules
    hi_lo = load_strategy("basic", rules, count="hi-lo", indices=() if rules.exposed else "illustrious-18,fab-4")
    job = SimulationJob((hi_lo,), rules, stream_of(config.seed, "baseline"), max(settings.rounds // 4, 1))
    ramp = ResultsByCount(run_job(job, compute)[0]["by_count"], rules, settings).in_units()
    return replace(hi_lo, bet=ramp)
