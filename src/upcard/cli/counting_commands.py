"""Commands for counters."""

from pathlib import Path
from typing import Annotated

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit

Spread = Annotated[str | None, o.option("The greatest bet over the least (default: 12).")]


def indices(
    *,
    count: o.CountName = None,
    count_set: Annotated[
        list[str] | None, o.option("A setting of the count, as decks_left=half. Repeatable.", "KEY=VALUE")
    ] = None,
    best: Annotated[str | None, o.option("Keep only so many, those worth most.")] = None,
    seats: Annotated[str | None, o.option("Players at the table, with you (default: 1).")] = None,
    spread: Spread = None,
    out: Annotated[Path | None, o.option("Write them as YAML or JSON, for --indices.", "FILE")] = None,
    game: o.Game,
    as_json: o.AsJson = False,
) -> None:
    """The index plays of a count in a game, and what each is worth."""
    from upcard.api.indices import check_indices_file

    if out:
        check_indices_file(out)
    prepare(out)
    system = upcard.count(count or "hi-lo", **o.assignments("--count-set", count_set))
    found = upcard.best_indices(game.rules, count=system, **o.given(best=best, seats=seats, spread=spread))
    if out:
        found.save(out)
    emit(found, as_json)
