"""Commands for looking at strategies and writing them out."""

from pathlib import Path
from typing import Annotated

import upcard
from upcard.cli import options as o
from upcard.cli.emit import emit


def show(
    strategy: o.StrategyName,
    game: o.GameName = None,
    rule: o.RuleChanges = None,
    as_json: o.AsJson = False,
    codes: o.Codes = None,
    columns: o.Columns = None,
    rows: o.Rows = None,
    fill: o.Fill = None,
    prefer: o.Prefer = None,
    sheet: o.Sheet = None,
) -> None:
    """Print a strategy as it was read."""
    rules = o.rules_from(game, rule)
    emit(
        upcard.show(o.strategy_from(strategy, rules, codes, columns, rows, fill, prefer, sheet), rules),
        as_json,
    )


def export(
    strategy: o.StrategyName,
    out: Annotated[Path, o.option("csv, tsv, json, xlsx, md, html, tex, png, svg, or pdf for a card.", "FILE")],
    count: o.CountName = None,
    count_set: o.CountSettings = None,
    indices: o.Indices = None,
    bet: o.BetSpec = None,
    bet_set: o.BetSettings = None,
    best_indices: Annotated[int | None, o.option("Keep only so many learned indices, those worth most.")] = None,
    game: o.GameName = None,
    rule: o.RuleChanges = None,
    as_json: o.AsJson = False,
    codes: o.Codes = None,
    columns: o.Columns = None,
    rows: o.Rows = None,
    fill: o.Fill = None,
    prefer: o.Prefer = None,
    sheet: o.Sheet = None,
) -> None:
    """Write a strategy in the format that the extension names."""
    rules = o.rules_from(game, rule)
    found = o.strategy_from(
        strategy,
        rules,
        codes,
        columns,
        rows,
        fill,
        prefer,
        sheet,
        **o.counting(count, count_set, indices, bet, bet_set),
    )
    emit(
        upcard.export(found if best_indices is None else found.with_best_indices(best_indices), out, rules),
        as_json,
    )


def list_names(as_json: o.AsJson = False) -> None:
    """List the games, strategies, counts and configs."""
    emit(upcard.catalogue(), as_json)
