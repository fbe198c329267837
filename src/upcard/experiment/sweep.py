"""A sweep: one run for each combination of some settings, and one table of them all."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from upcard.errors import InputError
from upcard.experiment import grid, remote
from upcard.experiment.config import Config
from upcard.experiment.folder import (
    CONFIG,
    SWEEP_RUNS,
    SWEEP_TABLE,
    claimed,
    is_finished,
    read_config,
    read_summary,
    write_config,
    write_summary,
)
from upcard.experiment.inputs import Inputs
from upcard.experiment.run import Setup, resume_run
from upcard.experiment.standings import Trial, ranking
from upcard.experiment.summary import outline
from upcard.experiment.sweep_table import write_table
from upcard.learn.methods import packages_of
from upcard.shell import command_line
from upcard.storage.checkpoints import exclusively


def start_sweep(config: Config, folder: Path, setup: Setup) -> None:
    if "game.base" in config.sweep:
        raise InputError("sweeping game.base would change no rule. Sweep game instead")
    plans = [Inputs(point.applied(config)) for point in grid.points(config)]
    inputs = grid.with_files_copied(config)
    with setup.compute.open(_packages([plan.config for plan in plans])), claimed(folder, config):
        # Each run's config is laid down first, with the charts that it names, so the sweep needs nothing else.
        for number, plan in enumerate(plans, 1):
            plan.write(_run_folder(folder, number))
            write_config(_run_folder(folder, number), plan.config)
        inputs.write(folder)
        write_config(folder, inputs.config)
        if not setup.only_prepare:
            _finish(folder, setup)


def resume_sweep(folder: Path, changes: Mapping[str, Any], setup: Setup) -> None:
    if changes:
        raise InputError(
            f"a sweep's settings can't change. Resume one of its runs, in {folder / SWEEP_RUNS}, or start another"
        )
    with exclusively(folder):
        _finish(folder, setup)


def _run_folder(folder: Path, number: int) -> Path:
    return folder / SWEEP_RUNS / f"{number:03}"


def _finish(folder: Path, setup: Setup) -> None:
    config = read_config(folder, run_code=True)
    points = {_run_folder(folder, number): point for number, point in enumerate(grid.points(config), 1)}
    if len(points) != (found := len(list((folder / SWEEP_RUNS).glob(f"[0-9][0-9][0-9]*/{CONFIG}")))):
        raise InputError(
            f"{folder / CONFIG} asks for {len(points)} runs, but {folder / SWEEP_RUNS} holds {found}. "
            "A sweep's runs can't be added or removed: put them back, or start another"
        )
    actual = {run: read_config(run, run_code=True) for run in points}
    planned = {run: grid.planned(config, point, actual[run]) for run, point in points.items()}
    for run, plan in planned.items():
        if (plan.rules, plan.seed) != (actual[run].rules, actual[run].seed):
            raise InputError(
                f"{run / CONFIG} has another game or seed than {folder / CONFIG} gives it, and these can't change. "
                f"Undo the edit, or start another sweep: {command_line('run', folder / CONFIG)}"
            )
    _carry_out({run: own for run, own in actual.items() if not is_finished(run, own)}, setup)

    summaries = {run: read_summary(run) for run in points}
    changed = {run: grid.departures(planned[run], actual[run], summaries[run]) for run in points}
    keys = list(dict.fromkeys([*config.sweep, *(key for own in changed.values() for key in own)]))
    trials = [
        Trial(name, actual[run].seed, {key: labels.get(key) for key in keys}, entry, (run / entry["chart"]).parent)
        for run, point in points.items()
        for labels in [grid.labels(point, actual[run], changed[run])]
        for name, entry in summaries[run]["learners"].items()
    ]
    results = {"table": SWEEP_TABLE, "groups": write_table(folder / SWEEP_TABLE, trials), "ranking": ranking(trials)}
    write_summary(folder, outline(config) | results)
    setup.present(folder)


def _carry_out(waiting: dict[Path, Config], setup: Setup) -> None:
    if setup.compute.cluster is None:
        for run in waiting:
            watch = setup.watch and (
                lambda name, *news, run=run: setup.watch and setup.watch(f"{run.name} {name}", *news)
            )
            resume_run(run, {}, Setup(setup.compute, watch))
        return
    with setup.compute.open(_packages(list(waiting.values()))) as workers:
        parcels = (remote.parcel(run, config) for run, config in waiting.items())
        for run, files in zip(waiting, workers.map(remote.finished, parcels), strict=True):
            with exclusively(run):
                if read_config(run, run_code=True) != waiting[run]:
                    raise InputError(f"{run} was changed while the cluster worked on it. Resume the sweep")
                remote.unpack(files, run)
            if setup.watch:
                setup.watch(run.name, 1, {})


def _packages(configs: list[Config]) -> list[str]:
    used = {(plan.method, plan.kind) for config in configs for plan in config.learners.values()}
    return sorted({package for method, kind in used for package in packages_of(method, kind)})
