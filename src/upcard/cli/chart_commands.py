"""Commands for looking at strategies and writing them out."""

from pathlib import Path
from typing import Annotated

import upcard
from upcard.cli import options as o
from upcard.cli.emit import emit


def show(*, strategy: o.StrategyName, game: o.Game, as_json: o.AsJson = False, reading: o.Reading) -> None:
    """Print a strategy as it was read."""
    emit(upcard.show(reading.load(strategy, game.rules), game.rules), as_json)


def export(
    *,
    strategy: o.StrategyName,
    out: Annotated[Path, o.option("csv, tsv, json, xlsx, md, html, tex, png, svg, or pdf for a card.", "FILE")],
    counting: o.Counting,
    best_indices: Annotated[int | None, o.option("Keep only so many learned indices, those worth most.")] = None,
    game: o.Game,
    as_json: o.AsJson = False,
    reading: o.Reading,
) -> None:
    """Write a strategy in the format that the extension names."""
    found = reading.load(strategy, game.rules, **counting.parts())
    emit(
        upcard.export(found if best_indices is None else found.with_best_indices(best_indices), out, game.rules),
        as_json,
    )


def list_names(as_json: o.AsJson = False) -> None:
    """List the games, strategies, counts and configs."""
    emit(upcard.catalogue(), as_json)
