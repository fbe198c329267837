"""What is read from a summary.json. A damaged one is caught here, and not by whatever shows it."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from upcard.errors import InputError
from upcard.games.rules import Rules
from upcard.learn.methods import installed_class


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)


class _Scored(_Part):
    simulated_ev: float
    stderr: float | None


class _Basic(_Scored):
    ev: float


class _ChangedCell(_Part):
    hand: str
    dealer: str
    was: str = Field(alias="from")
    to: str
    gain: float


class _Change(_Part):
    step: int
    set: dict[str, Any]


class _Learner(_Scored):
    method: str
    chart: str
    strategy: str
    ev: float | None
    regret: float | None
    rounds: int
    seconds: float
    changed_cells: list[_ChangedCell] = []
    changes: list[_Change] = []


class _Lead(_Part):
    lead: float
    lead_stderr: float | None


class _Group(_Part):
    learner: str
    settings: dict[str, Any]
    runs: int
    regret_min: float | None
    regret_median: float | None
    regret_max: float | None
    seconds_median: float


class _Outline(_Part):
    name: str
    rules: dict[str, Any]
    seed: int
    versions: dict[str, str]


class _Run(_Outline):
    score_rounds: int
    basic: _Basic
    learners: Annotated[dict[str, _Learner], Field(min_length=1)]


class _Sweep(_Outline):
    table: str
    groups: Annotated[list[_Group], Field(min_length=1)]


def check_summary(summary: dict[str, Any]) -> None:
    _check(_Sweep if "groups" in summary else _Run, summary)
    Rules.parse(summary["rules"], "rules")
    for name, entry in () if "groups" in summary else summary["learners"].items():
        _check_own_figures(name, entry)
        if "lead" in entry:
            _check(_Lead, entry, "learners", name)


def _check_own_figures(name: str, entry: dict[str, Any]) -> None:
    """A learner's own figures are sound if it can show them."""
    kind = installed_class(entry["method"])
    try:
        kind.summary_lines(entry)
        kind.report_tables(entry)
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        fault = f".{error.args[0]} is missing" if isinstance(error, KeyError) else " has a wrong value"
        raise InputError(f"learners.{name}{fault}") from error


def _check(shape: type[_Part], data: object, *place: str) -> None:
    try:
        shape.model_validate(data)
    except ValidationError as errors:
        first = errors.errors()[0]
        key = ".".join(map(str, (*place, *first["loc"])))
        raise InputError(f"{key} {'is missing' if first['type'] == 'missing' else 'has a wrong value'}") from None
