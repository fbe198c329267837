"""A run's folder: where things are in it, and claiming one without overwriting anything."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from upcard.errors import InputError, unknown, warn
from upcard.experiment.config import Config, Plan, load_config, parse_config
from upcard.experiment.summary_shape import check_summary
from upcard.games.presets import load_game
from upcard.games.rules import Rules
from upcard.shell import command_line
from upcard.storage.checkpoints import COMMAND, exclusively
from upcard.storage.checkpoints import CONFIG as CONFIG
from upcard.storage.files import check_version, exists, read_json, read_text, safe_name, write_atomically, write_json
from upcard.storage.yaml_files import dump_yaml, read_yaml

RUNS = Path("results/runs")
SUMMARY, REPORT, INPUTS = "summary.json", "report.html", "inputs"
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
                f"{folder} already holds a run. Give another --out, or continue it: {command_line('resume', folder)}"
            )
        ours = [SWEEP_TABLE, SWEEP_RUNS] if config.sweep else learner_folders(config.learners).values()
        if taken := [name for name in [REPORT, CURVES, *ours, COMMAND] if exists(folder / name)]:
            raise InputError(f"{folder / taken[0]} is in the way of this run. Give another --out")

    refuse_if_taken()
    with exclusively(folder):
        refuse_if_taken()
        yield


def write_config(folder: Path, config: Config) -> None:
    write_atomically(folder / CONFIG, dump_yaml(config.to_dict()))


def read_config(folder: Path, run_code: bool = False) -> Config:
    if not exists(folder / CONFIG):
        raise InputError(f"{folder} does not hold a run: it has no {CONFIG}")
    return load_config(folder / CONFIG, {}, run_code=run_code)


def read_plan(folder: Path, learner: str) -> Plan:
    if learner not in (plans := read_config(folder).learners):
        raise unknown("learner", learner, plans)
    return plans[learner]


def read_summary(folder: Path) -> dict[str, Any]:
    path, resume = folder / SUMMARY, command_line("resume", folder)
    if not exists(path):
        if exists(folder / CONFIG):
            raise InputError(f"the run in {folder} has not finished. To continue: {resume}")
        raise InputError(f"{folder} does not hold a run: it has no {SUMMARY}")
    try:
        summary = read_json(path, _LARGEST_FILE)
        if not isinstance(summary, dict) or type(summary.get("format_version")) is not int:
            raise InputError("it has no valid format_version")
        if summary["format_version"] <= SUMMARY_VERSION:
            check_summary(summary)
    except InputError as error:
        cause = str(error).removeprefix(str(path)).lstrip(",: ")
        raise InputError(f"{path} is damaged: {cause}. To write it again: {resume}") from None
    check_version(summary["format_version"], SUMMARY_VERSION, path)
    return summary


def write_summary(folder: Path, summary: dict[str, Any]) -> None:
    """The old report goes first, so that it never stands beside newer results."""
    (folder / REPORT).unlink(missing_ok=True)
    write_json(folder / SUMMARY, summary)


def warn_of_another_game(folder: Path, scored: Rules) -> None:
    """Read from the YAML as it is, which needs no learner's library."""
    config = read_yaml(folder / CONFIG)
    if isinstance(config, dict) and load_game(config.get("game", "standard"), folder) != scored:
        warn(f"{folder / CONFIG} was edited to another game. These results are for the game that the run played")


def is_finished(folder: Path, config: Config) -> bool:
    """Whether a run has a sound summary, and of this config. Older summaries don't say which config they are of."""
    try:
        scored = read_summary(folder).get("config", config.to_dict())
        return isinstance(scored, dict) and parse_config(scored, SUMMARY, config.folder, config.run_code) == config
    except InputError:
        return False


def read_history(learner_folder: Path) -> dict[str, list[float | None]]:
    """By column; empty before the first checkpoint."""
    path = learner_folder / "history.csv"
    header, *rows = csv.reader(io.StringIO(read_text(path, _LARGEST_FILE))) if exists(path) else [[]]
    try:
        return {name: [float(row[n]) if row[n] else None for row in rows] for n, name in enumerate(header)}
    except (ValueError, IndexError):
        raise InputError(f"{path} is damaged; 'upcard resume' writes it again") from None
