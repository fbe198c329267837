"""A sweep: one run for each combination of some settings, and one table of them all."""

import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from upcard.checkpoints import exclusively
from upcard.errors import InputError
from upcard.experiment.config import Config
from upcard.experiment.folder import (
    SUMMARY,
    SWEEP_RUNS,
    SWEEP_TABLE,
    claimed,
    read_config,
    read_summary,
    write_config,
)
from upcard.experiment.inputs import Inputs
from upcard.experiment.run import Setup, resume_run
from upcard.experiment.summary import outline
from upcard.files import exists, write_atomically, write_csv, write_json
from upcard.simulation.jobs import Compute
from upcard.simulation.workers import open_workers

MAX_RUNS = 1000
_FIGURES = ("ev", "regret", "simulated_ev", "stderr", "rounds", "seconds")
_QUANTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}

Files = dict[str, bytes]


def start_sweep(config: Config, folder: Path, setup: Setup) -> None:
    inputs = Inputs(config)
    plans = [Inputs(point) for _, point in _points(config)]
    with open_workers(setup.compute.workers, setup.compute.cluster), claimed(folder, config):
        # Each run's config is laid down first, with the charts that it names, so the sweep needs nothing else.
        for number, plan in enumerate(plans, 1):
            plan.write(_run_folder(folder, number))
            write_config(_run_folder(folder, number), plan.config)
        inputs.write(folder)
        write_config(folder, inputs.config)
        if not setup.only_prepare:
            _finish(config, folder, setup)


def resume_sweep(folder: Path, changes: Mapping[str, Any], setup: Setup) -> None:
    if changes:
        raise InputError(
            f"a sweep's settings can't change. Resume one of its runs, in {folder / SWEEP_RUNS}, or start another"
        )
    with exclusively(folder):
        _finish(read_config(folder), folder, setup)


def _points(config: Config) -> Iterator[tuple[dict[str, Any], Config]]:
    if not 0 < math.prod(map(len, config.sweep.values())) <= MAX_RUNS:
        raise InputError(f"a sweep must make from 1 to {MAX_RUNS} runs")
    for values in product(*config.sweep.values()):
        point = dict(zip(config.sweep, values, strict=True))
        yield point, replace(config, sweep={}).changed(point)


def _run_folder(folder: Path, number: int) -> Path:
    return folder / SWEEP_RUNS / f"{number:03}"


def _finish(config: Config, folder: Path, setup: Setup) -> None:
    points = {_run_folder(folder, number): point for number, (point, _) in enumerate(_points(config), 1)}
    waiting = [run for run in points if not exists(run / SUMMARY)]
    if setup.compute.cluster is None:
        for run in waiting:
            watch = setup.watch and (
                lambda name, *news, run=run: setup.watch and setup.watch(f"{run.name} {name}", *news)
            )
            resume_run(run, {}, Setup(setup.compute, watch))
    else:
        with open_workers(cluster=setup.compute.cluster) as workers:
            for run, files in zip(waiting, workers.map(_run_elsewhere, map(_packed, waiting)), strict=True):
                _unpack(files, run)
                if setup.watch:
                    setup.watch(run.name, 1, {})
    rows = [
        {
            "run": run.name,
            "seed": summary["seed"],
            **point,
            "learner": name,
            **{key: entry[key] for key in _FIGURES},
        }
        for run, point in points.items()
        for summary in [read_summary(run)]
        for name, entry in summary["learners"].items()
    ]
    groups = _with_spreads(rows, [key for key in config.sweep if key != "seed"])
    table = ([json.dumps(value) if isinstance(value, list | dict) else value for value in row.values()] for row in rows)
    write_csv(folder / SWEEP_TABLE, list(rows[0]), table)
    write_json(folder / SUMMARY, {**outline(config), "table": SWEEP_TABLE, "groups": groups})
    setup.present(folder)


def _with_spreads(rows: list[dict[str, Any]], keys: list[str]) -> list[dict[str, Any]]:
    """Add to each row the spread of its group, which is the rows that differ only in their seed."""
    members: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in rows:
        members[json.dumps([row[key] for key in ("learner", *keys)])].append(row)
    groups = []
    for group in members.values():
        spread = {
            f"{figure}_{name}": None if None in values else float(np.quantile(values, share))
            for figure in ("regret", "simulated_ev", "seconds")
            for values in [[row[figure] for row in group]]
            for name, share in _QUANTILES.items()
        }
        groups.append(
            {
                "learner": group[0]["learner"],
                "settings": {key: group[0][key] for key in keys},
                "runs": len(group),
                **spread,
            }
        )
        for row in group:
            row |= spread
    return groups


def _run_elsewhere(files: Files) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        _unpack(files, Path(scratch))
        resume_run(Path(scratch), {}, Setup(Compute(workers=1)))
        return _packed(Path(scratch))


def _packed(folder: Path) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def _unpack(files: Files, folder: Path) -> None:
    """The summary goes last, as it marks the run as finished."""
    for name in sorted(files, key=SUMMARY.__eq__):
        write_atomically(folder / name, files[name])
