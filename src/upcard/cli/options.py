"""Options that several commands share. Numbers arrive as text, so that 1e9 and 10M work everywhere."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from upcard.games.rules import Rules
    from upcard.strategy.strategy import Strategy


def option(about: str, metavar: str = "N", *names: str) -> Any:
    return typer.Option(*names, help=about, metavar=metavar)


def _reading(about: str, metavar: str) -> Any:
    return option(f"Chart file: {about[0].lower()}{about[1:]}", metavar)


_STRATEGY_HELP = "A built-in name, a chart file, or a learner's folder."
StrategyName = Annotated[str, typer.Argument(help=_STRATEGY_HELP, metavar="STRATEGY")]
StrategyNames = Annotated[list[str], typer.Argument(help=_STRATEGY_HELP, metavar="STRATEGY...")]
Folder = Annotated[Path, typer.Argument(help="A run's folder.", metavar="DIR")]

GameName = Annotated[str | None, option("A shipped game or a YAML file (default: standard).", "NAME|FILE", "--game")]
RuleChanges = Annotated[list[str] | None, option("Change one rule. Repeatable.", "KEY=VALUE", "--rule")]
Changes = Annotated[
    list[str] | None,
    option("Change one setting, as learners.tally.rounds=1M. Repeatable.", "KEY=VALUE", "--set"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else, on standard output.")]
Seed = Annotated[str | None, option("The same seed gives the same results (default: 1).")]
Workers = Annotated[str | None, option("Threads (default: all usable cores).")]
Cluster = Annotated[str | None, option("Work on the Dask cluster whose scheduler is here.", "ADDRESS")]
Checkpoint = Annotated[Path | None, option("Keep checkpoints here, and go on from any that it holds.", "DIR")]
Learner = Annotated[str | None, option("Which learner, where the run has several.", "NAME")]
TableFile = Annotated[Path | None, option("Also write the table as CSV.", "FILE")]

CountName = Annotated[str | None, option("A count's name, or its ten values from 2 to ace.", "NAME", "--count")]
CountSettings = Annotated[
    list[str] | None,
    option("A setting of the count, as decks_left=half. Repeatable.", "KEY=VALUE", "--count-set"),
]
Indices = Annotated[str | None, option("Index plays: illustrious-18, fab-4, both, or a YAML file.", "NAMES")]
BetSpec = Annotated[str | None, option("An amount, a style, or a ramp by count such as 1:1,2:4,4:12.", "SPEC", "--bet")]
BetSettings = Annotated[
    list[str] | None, option("A setting of the bet, as spots=2. Repeatable.", "KEY=VALUE", "--bet-set")
]

Codes = Annotated[str | None, _reading("Meanings for the file's own codes.", "X=Rh,B=Ds")]
Columns = Annotated[str | None, _reading("The dealer's cards in order, where there is no header.", "A,2-10")]
Rows = Annotated[str | None, _reading("The hands in order, in place of the file's labels.", "HANDS")]
Fill = Annotated[str | None, _reading("A code for every cell that is missing.", "CODE")]
Prefer = Annotated[str | None, _reading("Which of two rows that disagree to keep.", "first|last")]
Sheet = Annotated[str | None, _reading("The one sheet of a workbook to read.", "NAME")]


def given(**options: Any) -> dict[str, Any]:
    """Those that the user gave, so that each default stands once, in the Python call."""
    return {name: value for name, value in options.items() if value is not None}


def assignments(flag: str, texts: list[str] | None) -> dict[str, Any]:
    from upcard.settings import parse_assignments

    return parse_assignments(flag, texts or ())


def rules_from(game: str | None, changes: list[str] | None) -> "Rules":
    from upcard.games.presets import load_game, overlaid

    return overlaid(load_game(game or "standard"), assignments("--rule", changes), "--rule")


def counting(
    count: str | None,
    count_set: list[str] | None,
    indices: str | None,
    bet: str | None,
    bet_set: list[str] | None,
) -> dict[str, Any]:
    from upcard.strategy.indices import indices as index_plays

    return given(
        count={"base": count or "hi-lo", **assignments("--count-set", count_set)} if count_set else count,
        indices=None if indices is None else index_plays(indices),
        bet={"base": bet or "flat", **assignments("--bet-set", bet_set)} if bet_set else bet,
    )


def strategy_from(source: str, rules: "Rules", *reading: str | None, **changes: Any) -> "Strategy":
    """`reading` is the values of Codes, Columns, Rows, Fill, Prefer and Sheet."""
    from upcard.loading.library import load_strategy

    names = ("codes", "columns", "rows", "fill", "prefer", "sheet")
    return load_strategy(source, rules, reading=given(**dict(zip(names, reading, strict=False))), **changes)
