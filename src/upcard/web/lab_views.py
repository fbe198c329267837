"""What the lab shows of a run, read from its folder as it stands."""

from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import numpy as np

from upcard.api.result import plain, sections_of
from upcard.api.runs import open_run, parents
from upcard.api.studies import STUDY, planned_study
from upcard.api.tally import Tally
from upcard.errors import InputError
from upcard.exact.calculator import calculator
from upcard.exact.regret import differences
from upcard.experiment.folder import CONFIG, SUMMARY, learner_folders, read_history, read_plan
from upcard.games.presets import load_game
from upcard.games.rules import Rules
from upcard.learn.methods import installed_class
from upcard.learn.protocol import PARTS
from upcard.loading.fit import misfits
from upcard.loading.library import strategy_for
from upcard.reporting.histogram import histogram
from upcard.reporting.sections import TextTable, describe_rules
from upcard.reporting.views import counting_sections, game_grid
from upcard.settings import whole
from upcard.simulation.bankrolls import STATISTICS, hand_counts, recorded_rounds
from upcard.simulation.rare_losses import NO_ESTIMATE, has_mean, worst_runs
from upcard.simulation.sessions import OUTCOMES
from upcard.storage.checkpoints import load_checkpoint
from upcard.storage.files import exists
from upcard.storage.yaml_files import read_yaml
from upcard.tallies.record import record_from
from upcard.web.chart_edits import editable_grid
from upcard.web.shelf import section_json, sections_json, tally_json

_MOST_POINTS, _MOST_CURVES, _MOST_PARENTS = 300, 24, 24


def outline(folder: Path) -> dict[str, Any]:
    """Read from the YAML as it is, which needs no learner's library."""
    is_test = exists(folder / STUDY)
    document = read_yaml(folder / (STUDY if is_test else CONFIG))
    rules = load_game(document.get("game", "standard"), folder)
    return {
        "name": folder.name,
        "is_test": is_test,
        "comparable": not (is_test or document.get("sweep")),
        "rules": rules,
        "rules_text": describe_rules(rules),
        "config": document,
    }


def run_view(folder: Path) -> dict[str, Any]:
    view = outline(folder)
    if view["is_test"]:
        return dict(plain({**view, **_test_view(folder)}))
    learners = {} if view["config"].get("sweep") else learner_folders(view["config"]["learners"])
    view["learners"] = [
        {
            "name": name,
            "id": f"runs/{folder.name}/{own}",
            "settings": view["config"]["learners"][name],
            "history": _thinned(read_history(folder / own)),
            "parts": [part for part, having in PARTS.items() if issubclass(kind, having)],
            "step_name": kind.step_name,
        }
        for name, own in learners.items()
        for kind in [installed_class((view["config"]["learners"][name] or {}).get("method", name))]
    ]
    view["results"] = (
        [section_json(section) for section in sections_of(open_run(folder))[1:-1]] if exists(folder / SUMMARY) else []
    )
    return dict(plain(view))


def learner_view(folder: Path, learner: str, part: str, square: str | None, tally_part: str | None) -> dict[str, Any]:
    """One of a learner's `settings`, `chart`, `parents` and `tally`."""
    if part == "settings":
        return _settings_help(folder, learner)
    view = outline(folder)
    rules: Rules = view["rules"]
    own = folder if view["is_test"] else folder / learner_folders(view["config"]["learners"]).get(learner, "unknown")
    state = load_checkpoint(own)
    if state is None or not (view["is_test"] or exists(own / "strategy.json")):
        return sections_json(["Nothing has been played yet."])
    if part == "chart":
        strategy, solver = strategy_for(own, rules), calculator(rules)
        grid = game_grid(strategy.chart, rules, "", differences(solver, strategy.chart, solver.basic))
        return {
            **sections_json([grid, *counting_sections(strategy, rules)]),
            "editable": editable_grid(strategy.chart, rules, learner, strategy.indices),
        }
    if part == "parents":
        charts = parents(folder, learner)[:_MOST_PARENTS]
        return sections_json(game_grid(chart, rules, f"Parent {number}") for number, chart in enumerate(charts, 1))
    if part == "tally" and (view["is_test"] or "tally_counts" in state):
        played_by = not view["is_test"] and read_plan(folder, learner).kind.plays_by_tally
        return tally_json(Tally(record_from(state, rules, played_by), tally_part, square))
    raise InputError(f"this learner has no {part}")


def parent_to_edit(folder: Path, learner: str, number: int) -> dict[str, Any]:
    charts = parents(folder, learner)
    chart = charts[whole("parent", number, 1, len(charts)) - 1]
    return editable_grid(chart, outline(folder)["rules"], f"Parent {number}")


def _settings_help(folder: Path, learner: str) -> dict[str, Any]:
    return {
        name: {
            "about": field.description,
            "choices": get_args(field.annotation) if get_origin(field.annotation) is Literal else None,
        }
        for name, field in type(read_plan(folder, learner).settings).model_fields.items()
    }


def _thinned(history: dict[str, list[float | None]]) -> dict[str, list[float | None]]:
    kept = _spaced(len(history.get("step", ())))
    return {name: [values[step] for step in kept] for name, values in history.items()}


def _spaced(points: int) -> list[int]:
    return list(np.unique(np.linspace(0, points - 1, min(points, _MOST_POINTS)).round()).astype(int))


def _test_view(folder: Path) -> dict[str, Any]:
    state = load_checkpoint(folder)
    if state is None:
        return {"strategies": [], "results": [], "progress": 0}
    strategies, rules, plan = planned_study(folder / STUDY, None, {})
    points, start = recorded_rounds(plan["rounds"]), plan["balance"]
    kept = _spaced(len(points))
    own_money = start if plan["stop_at_ruin"] else np.inf
    notes = [f"Warning: {misfit}." for one in strategies for misfit in misfits(one, rules)]
    shown, rows = [], []
    for kind, strategy in enumerate(strategies):
        sums = dict(zip(STATISTICS, state["sums"][kind], strict=True))
        if done := int(sums["players"]):
            endings = start + state["endings"][kind :: len(strategies), 0][:done]
            counts, edges = histogram(endings)
            curves = start + state["curves"][kind :: len(strategies)][:_MOST_CURVES, kept]
            known = has_mean(worst_runs(strategy, rules, done * plan["rounds"], own_money, plan["rounds"]))
            notes += [f"{strategy.name} {NO_ESTIMATE}."] * (not known)
            mean, debt = (endings.mean(), sums["debt"] / done) if known else (None, None)
            mean_curve = start + state["by_round"][kind, 0, kept] / done
            shown.append(
                {
                    "name": strategy.name,
                    "mean": mean,
                    "counts": counts,
                    "edges": edges,
                    "curves": curves,
                    "mean_curve": mean_curve if known else None,
                }
            )
            money = [
                "n/a" if amount is None else f"{amount:,.2f}"
                for amount in (mean, endings.min(), endings.max(), np.ptp(endings), debt)
            ]
            hands = [f"{hand_counts(sums)[outcome] / done:,.1f}" for outcome in OUTCOMES]
            rows.append([strategy.name, f"{done:,}", *money, f"{sums['ruined'] / done:.1%}", *hands])
    header = [
        "Strategy",
        "Players",
        "Mean",
        "Least",
        "Greatest",
        "Range",
        "Mean debt",
        "Ruined",
        "Won",
        "Lost",
        "Tied",
    ]
    progress = state["sums"][:, 0].sum() / (plan["players"] * len(strategies))
    return {
        "strategies": shown,
        "points": points[kept],
        "start": start,
        "progress": progress,
        "results": [section_json(TextTable("Ending balances, net of debt", header, rows)), *map(section_json, notes)],
    }
