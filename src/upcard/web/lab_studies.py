"""What the lab shows of a strategy test: from its checkpoint, or from what `upcard bankroll --out` wrote."""

import math
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from upcard.api.bankroll import Bankroll, StrategyResults, results_of
from upcard.api.result import plain, sections_of
from upcard.api.studies import STUDY, planned_study
from upcard.api.tally import Tally
from upcard.errors import InputError
from upcard.games.rules import Rules
from upcard.reporting.histogram import histogram
from upcard.simulation.bankrolls import STATISTICS, BankrollJob
from upcard.simulation.estimates import Estimate
from upcard.storage.checkpoints import load_checkpoint, newest_checkpoint
from upcard.storage.files import exists, read_json, read_text
from upcard.tallies.record import TallyRecord, record_from
from upcard.web.lab_folders import STUDY_RESULTS, until_changed
from upcard.web.lab_views import spaced
from upcard.web.shelf import section_json

_MOST_CURVES, _LARGEST_FILE = 24, 300_000_000


@until_changed(".", STUDY_RESULTS, most=8)
def study_view(folder: Path) -> dict[str, Any]:
    study, progress = (_saved(folder), 1.0) if exists(folder / STUDY_RESULTS) else _so_far(folder)
    if study is None:
        return {"strategies": [], "results": [], "progress": 0, "has_tally": False}
    kept = spaced(len(study.points))
    view = {
        "strategies": [
            {
                "name": one.name,
                "mean": one.mean_balance,
                "range": one.range,
                **dict(zip(("counts", "edges"), histogram(one.endings), strict=True)),
                "curves": one.curves[:_MOST_CURVES, kept],
                "mean_curve": None if math.isnan(one.mean_balance) else one.mean_curve[kept],
            }
            for one in study.strategies
        ],
        "points": study.points[kept],
        "start": study.balance,
        "progress": progress,
        "has_tally": newest_checkpoint(folder) is not None,
        "results": [section_json(section) for section in sections_of(study)[1:]],
    }
    return dict(plain(view))


def _so_far(folder: Path) -> tuple[Bankroll | None, float]:
    """As if it had only the players who have played, with their share of all."""
    totals = load_checkpoint(folder)
    if totals is None or not (played := totals["sums"][:, STATISTICS.index("players")].astype(int).tolist())[-1]:
        return None, 0
    strategies, rules, plan = planned_study(folder / STUDY, None, {})
    rounds, balance, loan = plan["rounds"], plan["balance"], 0 if plan["stop_at_ruin"] else plan["loan"]
    job = BankrollJob(tuple(strategies), rules, 0, 0, min(played), rounds, balance, loan, plan["seats"])
    totals["endings"] = totals["endings"][: sum(played)]
    results = tuple(results_of(replace(job, players=players), totals, kind) for kind, players in enumerate(played))
    tally = Tally(record_from(totals, rules))
    study = Bankroll(
        results, job.players, rounds, balance, loan, plan["seed"], totals["seconds"], rules, job.points, tally
    )
    return study, sum(played) / (plan["players"] * len(played))


def _saved(folder: Path) -> Bankroll:
    """Without its tally, or its players' own figures."""
    saved = read_json(folder / STUDY_RESULTS)
    try:
        rules, columns = Rules.parse(saved["rules"]), _columns(folder / "balances.csv")
        # Each strategy has its mean curve and then its players' own. The first ones may have one more of those.
        curves = np.array_split(columns[1:], len(saved["strategies"]))
        results = [
            _filled(StrategyResults, one, endings=endings, mean_curve=own[0], curves=own[1:])
            for one, endings, own in zip(saved["strategies"], _columns(folder / "endings.csv"), curves, strict=True)
        ]
        study: Bankroll = _filled(
            Bankroll,
            saved,
            strategies=results,
            rules=rules,
            points=columns[0],
            tally=Tally(TallyRecord(rules, traced=False)),
        )
    except (LookupError, ValueError) as error:
        raise InputError(f"the results in {folder} can't be read: {error}") from None
    return study


def _columns(path: Path) -> Any:
    rows = read_text(path, _LARGEST_FILE).splitlines()[1:]
    return np.array([[float(cell or "nan") for cell in row.split(",")] for row in rows]).T


def _filled(kind: Any, saved: Any, **others: Any) -> Any:
    """A result, from its JSON."""

    def value(field: Any) -> Any:
        found = saved[field.name] if field.repr else None
        return _filled(Estimate, found) if field.type is Estimate else math.nan if found is None else found

    return kind(**{field.name: value(field) for field in fields(kind)} | others)
