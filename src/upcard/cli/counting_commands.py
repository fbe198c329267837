"""Commands for counters."""

from pathlib import Path
from typing import Annotated

import typer

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit
from upcard.cli.simulation_commands import Dealing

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


def ceiling(
    *,
    strategies: Annotated[
        list[str] | None, typer.Argument(help="Strategies to measure against it.", metavar="[STRATEGY]...")
    ] = None,
    spread: Spread = None,
    sit_out: Annotated[bool, typer.Option("--sit-out", help="Let rounds without an edge go by.")] = False,
    precision: Annotated[str | None, o.option("Standard errors over their figures (default: 1.5%).", "SHARE")] = None,
    rounds: Annotated[str | None, o.option("Rounds for each strategy (default: 100M).")] = None,
    seed: o.Seed = None,
    game: o.Game,
    dealing: Dealing,
    as_json: o.AsJson = False,
    reading: o.Reading,
) -> None:
    """What perfect play and bets would earn, and each strategy's share of it."""
    from upcard.cli.progress import bars
    from upcard.cli.recovery import checkpoints

    found = [reading.load(source, game.rules) for source in strategies or ()]
    options = o.given(spread=spread, sit_out=sit_out, precision=precision, rounds=rounds, seed=seed)
    with checkpoints(dealing.checkpoint, ["ceiling", found, game.rules, options]) as folder, bars() as shown:
        options |= vars(dealing) | {"checkpoint": folder}
        result = upcard.ceiling(found, game.rules, **options, progress=shown.working)
    emit(result, as_json)
