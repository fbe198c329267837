"""A run's folder: where things are in it, and claiming one without overwriting anything."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from upcard.checkpoints import exclusively
from upcard.errors import InputError, unknown
from upcard.experiment.config import Config, Plan, load_config
from upcard.files import check_version, exists, read_json, read_text, safe_name, write_atomically
from upcard.yaml_files import dump_yaml

RUNS = Path("results/runs")
CONFIG, SUMMARY, REPORT, INPUTS = "config.yaml", "summary.json", "report.html", "inputs"
CURVES, SWEEP_TABLE, SWEEP_RUNS = "learning-curves.png", "sweep.csv", "runs"
SUMMARY_VERSION = 1
_LARGEST_FILE = 200_000_000


def learner_folders(names: Iterable[str]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for name in names:
        folders[name] = safe_name(name, [INPUTS, *folders.values()])
    return folders


def free_folder(name: str, parent: Path = RUNS) -> Path:
    return parent / safe_name(name, [path.name for path in parent.glob("*")])


@contextmanager
def claimed(folder: Path, config: Config) -> Iterator[None]:
    def refuse_if_taken() -> None:
        if exists(folder / CONFIG) or exists(folder / SUMMARY):
            raise InputError(
                f"{folder} already holds a run. Continue it with 'upcard resume {folder}', or give another --out"
            )
        ours = (
            [SWEEP_TABLE, SWEEP_RUNS] if config.sweep else [REPORT, CURVES, *learner_folders(config.learners).values()]
        )
        if taken := [name for name in ours if exists(folder / name)]:
            raise InputError(f"{folder / taken[0]} is in the way of this run. Give another --out")

    refuse_if_taken()
    with exclusively(folder):
        refuse_if_taken()
        yield


def write_config(folder: Path, config: Config) -> None:
    write_atomically(folder / CONFIG, dump_yaml(config.to_dict()))


def read_config(folder: Path) -> Config:
    if not exists(folder / CONFIG):
        raise InputError(f"{folder} does not hold a run: it has no {CONFIG}")
    return load_config(folder / CONFIG, {})


def read_plan(folder: Path, learner: str) -> Plan:
    if learner not in (plans := read_config(folder).learners):
        raise unknown("learner", learner, plans)
    return plans[learner]


def read_summary(folder: Path) -> dict[str, Any]:
    if not exists(folder / SUMMARY):
        if exists(folder / CONFIG):
            raise InputError(f"the run in {folder} has not finished. Continue it with 'upcard resume {folder}'")
        raise InputError(f"{folder} does not hold a run: it has no {SUMMARY}")
    summary = read_json(folder / SUMMARY, _LARGEST_FILE)
    check_version(
        summary.get("format_version") if isinstance(summary, dict) else None,
        SUMMARY_VERSION,
        folder / SUMMARY,
    )
    parts = ("groups", "table") if "groups" in summary else ("learners", "basic", "score_rounds")
    if missing := [key for key in ("name", "rules", *parts) if key not in summary]:
        raise InputError(f"{folder / SUMMARY} has no {missing[0]!r}. 'upcard resume {folder}' writes it again")
    return dict(summary)


def read_history(learner_folder: Path) -> dict[str, list[float | None]]:
    """By column; empty before the first checkpoint."""
    path = learner_folder / "history.csv"
    header, *rows = csv.reader(io.StringIO(read_text(path, _LARGEST_FILE))) if exists(path) else [[]]
    try:
        return {name: [float(row[n]) if row[n] else None for row in rows] for n, name in enumerate(header)}
    except (ValueError, IndexError):
        raise InputError(f"{path} is damaged; 'upcard resume' writes it again") from None
