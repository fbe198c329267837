"""What is read from a summary.json. A damaged one is caught here, and not by whatever shows it."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, ValidationError, model_validator

from upcard.errors import InputError
from upcard.games.rules import Rules
from upcard.learn.methods import installed_class
from upcard.learn.protocol import HasFront


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)


class _Shares(_Part):
    won: float
    lost: float
    pushed: float
    bust: float


class _Scored(_Part):
    simulated_ev: float
    stderr: float | None
    shares: _Shares | None = None


class _Basic(_Scored):
    ev: float


class _ChangedCell(_Part):
    hand: str
    dealer: str
    was: str = Field(alias="from")
    to: str
    gain: float


class _Short(_Part):
    lines: int
    regret: float
    strategy: str
    words: list[str]


class _Front(_Part):
    front: Annotated[list[_Short], Field(min_length=1)]
    lines: int
    bet: float = Field(gt=0)
    rounds_per_hour: float = Field(gt=0)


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
    cpu_seconds: float = 0
    changed_cells: list[_ChangedCell] = []
    changes: list[_Change] = []


class _Lead(_Part):
    lead: float
    lead_stderr: float | None


class _Worth(_Part):
    score: float | None
    score_stderr: float | None
    n0: float | None
    n0_stderr: float | None
    risk: float | None
    risk_stderr: float | None
    ev_per_hour: float | None
    ev_per_hour_stderr: float | None
    bankroll: float
    rounds_per_hour: float


class _Group(_Part):
    learner: str
    settings: dict[str, Any]
    runs: int
    regret_min: float | None
    regret_median: float | None
    regret_max: float | None
    seconds_median: float


class _CountingGroup(_Part):
    score_median: float | None
    n0_median: float | None
    risk_median: float | None
    ev_per_hour_median: float | None


class _InGame(_Part):
    game: dict[str, Any]
    regret_iqm: float


class _Curve(_Part):
    at: Annotated[list[PositiveFloat], Field(min_length=1)]
    iqm: list[float]
    low: list[float] | None
    high: list[float] | None

    @model_validator(mode="after")
    def _is_even(self) -> Self:
        if any(len(line or ()) != len(self.at) for line in [self.iqm, *[self.low, self.high] * (self.low is not None)]):
            raise ValueError
        return self


class _Standing(_Part):
    learner: str
    settings: dict[str, Any]
    runs: int
    regret_iqm: float
    regret_low: float | None
    regret_high: float | None
    games: list[_InGame]
    rounds_median: float
    seconds_median: float
    cpu_seconds_median: float | None = None
    curves: dict[str, _Curve]

    @model_validator(mode="after")
    def _has_both_ends_or_neither(self) -> Self:
        if (self.regret_low is None) != (self.regret_high is None):
            raise ValueError
        return self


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
    ranking: list[_Standing] = []


def has_worth(entry: Mapping[str, Any]) -> bool:
    """Whether it is of a strategy that counts, and has its SCORE, N0, risk and hourly rate."""
    return "ev_per_hour_stderr" in entry


def check_summary(summary: dict[str, Any]) -> None:
    _check(_Sweep if "groups" in summary else _Run, summary)
    Rules.parse(summary["rules"], "rules")
    for group in summary.get("groups", ()):
        if "score_median" in group:
            _check(_CountingGroup, group, "groups")
    for name, entry in () if "groups" in summary else summary["learners"].items():
        _check_own_figures(name, entry)
        if "lead" in entry:
            _check(_Lead, entry, "learners", name)
        if has_worth(entry):
            _check(_Worth, entry, "learners", name)


def _check_own_figures(name: str, entry: dict[str, Any]) -> None:
    """A learner's own figures are sound if it can show them."""
    kind = installed_class(entry["method"])
    if issubclass(kind, HasFront):
        _check(_Front, entry, "learners", name)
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
