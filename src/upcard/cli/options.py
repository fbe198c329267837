"""Options that several commands share. Numbers arrive as text, so that 1e9 and 10M work everywhere."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from upcard.games.rules import Rules
    from upcard.strategy.strategy import Strategy


def option(about: str, metavar: str = "N", *names: str) -> Any:
    return typer.Option(*names, help=about, metavar=metavar)


_STRATEGY_HELP = "A built-in name, a chart or Q-table file, or a learner's folder."
StrategyName = Annotated[str, typer.Argument(help=_STRATEGY_HELP, metavar="STRATEGY")]
StrategyNames = Annotated[list[str], typer.Argument(help=_STRATEGY_HELP, metavar="STRATEGY...")]
Folder = Annotated[Path, typer.Argument(help="A run's folder.", metavar="DIR")]

RuleChanges = Annotated[list[str] | None, option("Change one rule. Repeatable.", "KEY=VALUE", "--rule")]
Changes = Annotated[
    list[str] | None,
    option("Change one setting, as learners.tally.rounds=1M. Repeatable.", "KEY=VALUE", "--set"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else, on standard output.")]
Seed = Annotated[str | None, option("The same seed gives the same results (default: 1).")]
Workers = Annotated[str | None, option("Threads (default: all usable cores).")]
Cluster = Annotated[str | None, option("Work on the Dask cluster whose scheduler is here.", "ADDRESS")]
Learner = Annotated[str | None, option("Which learner, where the run has several.", "NAME")]
TableFile = Annotated[Path | None, option("Also write the table as CSV.", "FILE")]

CountName = Annotated[str | None, option("A count's name, or its ten values from 2 to ace.", "NAME", "--count")]


def given(**options: Any) -> dict[str, Any]:
    """Those that the user gave, so that each default stands once, in the Python call."""
    return {name: value for name, value in options.items() if value is not None}


def assignments(flag: str, texts: list[str] | None) -> dict[str, Any]:
    from upcard.settings import parse_assignments

    return parse_assignments(flag, texts or ())


def flattened(command: Callable[..., None]) -> Any:
    """A command as Typer takes it: a parameter whose type is a dataclass stands for the options that are its fields."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: one.annotation for name, one in parameters.items() if is_dataclass(one.annotation)}
    fields = {name: inspect.signature(groups[name]).parameters for name in groups}

    @functools.wraps(command, assigned=("__name__", "__doc__"))
    def flat(**options: Any) -> None:
        grouped = {name: groups[name](*map(options.pop, fields[name])) for name in groups}
        command(**options, **grouped)

    listed = [field for name, one in parameters.items() for field in fields.get(name, {name: one}).values()]
    flat.__dict__["__signature__"] = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in listed])
    return flat


@dataclass
class Game:
    game: Annotated[str | None, option("A shipped game or a YAML file (default: standard).", "NAME|FILE")] = None
    rule: RuleChanges = None

    @functools.cached_property
    def rules(self) -> "Rules":
        from upcard.games.presets import load_game, overlaid

        return overlaid(load_game(self.game or "standard"), assignments("--rule", self.rule), "--rule")


@dataclass
class Playing:
    count: CountName = None
    count_set: Annotated[
        list[str] | None, option("A setting of the count, as decks_left=half. Repeatable.", "KEY=VALUE")
    ] = None
    indices: Annotated[str | None, option("Index plays: illustrious-18, fab-4, both, or a file.", "NAMES|FILE")] = None

    def parts(self) -> dict[str, Any]:
        """Those of a strategy that are to be replaced."""
        from upcard.loading.parts import indices

        return given(
            count=_changed(self.count, assignments("--count-set", self.count_set)),
            indices=None if self.indices is None else indices(self.indices),
        )


@dataclass
class Counting(Playing):
    bet: Annotated[str | None, option("An amount, a style, a ramp such as 1:1,2:4,4:12, or a file.", "SPEC")] = None
    bet_set: Annotated[list[str] | None, option("A setting of the bet, as spots=2. Repeatable.", "KEY=VALUE")] = None

    def parts(self) -> dict[str, Any]:
        return super().parts() | given(bet=_changed(self.bet, assignments("--bet-set", self.bet_set)))


def _changed(base: str | None, changes: dict[str, Any]) -> Any:
    """Without a base, they are changes to the strategy's own."""
    from upcard.loading.parts import Changes

    if not changes:
        return base
    return {"base": base, **changes} if base else Changes(changes)


@dataclass
class Reading:
    codes: Annotated[str | None, option("Chart file: meanings for the file's own codes.", "X=Rh,B=Ds")] = None
    columns: Annotated[
        str | None, option("Chart file: the dealer's cards in order, where there is no header.", "A,2-10")
    ] = None
    rows: Annotated[str | None, option("Chart file: the hands in order, in place of the file's labels.", "HANDS")] = (
        None
    )
    fill: Annotated[str | None, option("Chart file: a code for every cell that is missing.", "CODE")] = None
    prefer: Annotated[str | None, option("Chart file: which of two rows that disagree to keep.", "first|last")] = None
    sheet: Annotated[str | None, option("Chart file: the one sheet of a workbook to read.", "NAME")] = None
    chart: Annotated[str | None, option("Chart file: which of several charts or tables to read.", "NAME|N")] = None

    def load(self, source: str, rules: "Rules", **parts: Any) -> "Strategy":
        from upcard.loading.library import strategy_for

        return strategy_for(source, rules, reading=given(**vars(self)), **parts)
