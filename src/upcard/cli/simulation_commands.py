"""Commands of the simulator."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit

Rounds = Annotated[str | None, o.option("Rounds to play, as 1e9 or 10M (default: 10M).")]


@dataclass
class Sitting:
    seats: Annotated[str | None, o.option("Players at the table; the others play basic strategy (default: 1).")] = None
    position: Annotated[str | None, o.option("Your seat, from 1, the first to play (default: 1).")] = None
    balance: Annotated[str | None, o.option("The bankroll for the risks of ruin (default: 100 least bets).")] = None
    trip: Annotated[str | None, o.option("Rounds in a trip (default: 360).")] = None
    risk: Annotated[str | None, o.option("The risk of ruin to size a bankroll for (default: 5%).", "SHARE")] = None
    rounds_per_hour: Annotated[str | None, o.option("For the EV per hour (default: 100).")] = None


@dataclass
class Study:
    players: Annotated[str | None, o.option("Players of each strategy (default: 600).")] = None
    rounds: Annotated[str | None, o.option("Rounds for each player (default: 360, about eight hours).")] = None
    balance: Annotated[str | None, o.option("What each player starts with (default: 500).")] = None
    loan: Annotated[str | None, o.option("What a player who runs out borrows (default: 500).")] = None
    stop_at_ruin: Annotated[
        bool | None, typer.Option("--stop-at-ruin", help="Leave the table instead of borrowing.")
    ] = None
    seats: Annotated[str | None, o.option("Seats at each table (default: 6).")] = None
    seed: o.Seed = None


@dataclass
class Dealing:
    workers: o.Workers = None
    cluster: o.Cluster = None
    checkpoint: Annotated[Path | None, o.option("Keep checkpoints here, and go on from any that it holds.", "DIR")] = (
        None
    )

    def run(self, call: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """With checkpoints and a progress bar."""
        from upcard.cli.progress import bars
        from upcard.cli.recovery import checkpoints

        with checkpoints(self.checkpoint, [call.__name__, arguments, options]) as folder, bars() as shown:
            return call(*arguments, **options, **vars(self) | {"checkpoint": folder}, progress=shown.dealing)


def simulate(
    *,
    strategy: o.StrategyName,
    rounds: Rounds = None,
    precision: Annotated[
        str | None, o.option("Go on until the EV's standard error is this small, as 0.01%.", "ERROR")
    ] = None,
    seed: o.Seed = None,
    counting: o.Counting,
    sitting: Sitting,
    game: o.Game,
    dealing: Dealing,
    as_json: o.AsJson = False,
    reading: o.Reading,
) -> None:
    """A strategy's Monte Carlo value, with its risks."""
    found = reading.load(strategy, game.rules, **counting.parts())
    options = o.given(rounds=rounds, precision=precision, seed=seed, **vars(sitting))
    emit(dealing.run(upcard.simulate, found, game.rules, **options), as_json)


def compare(
    *,
    strategies: o.StrategyNames,
    rounds: Rounds = None,
    seed: o.Seed = None,
    game: o.Game,
    dealing: Dealing,
    as_json: o.AsJson = False,
    reading: o.Reading,
) -> None:
    """Rank strategies, exactly and on the same cards."""
    found = [reading.load(source, game.rules) for source in strategies]
    emit(dealing.run(upcard.compare, found, game.rules, **o.given(rounds=rounds, seed=seed)), as_json)


def bankroll(
    *,
    strategies: Annotated[
        list[str],
        typer.Argument(help="Strategies to seat side by side, or one YAML study.", metavar="STRATEGY..."),
    ],
    study: Study,
    counting: o.Counting,
    out: Annotated[Path | None, o.option("Write plots and CSV files in this folder.", "DIR")] = None,
    game: o.Game,
    dealing: Dealing,
    as_json: o.AsJson = False,
    reading: o.Reading,
) -> None:
    """The spread of many players' ending balances."""
    from upcard.api.studies import is_study, planned_study

    prepare(out and out / "bankroll.json")
    options = o.given(**vars(study)) | counting.parts()
    if len(strategies) == 1 and is_study(strategies[0]):
        found, rules, planned = planned_study(strategies[0], game.game, o.assignments("--rule", game.rule))
        options = planned | options
    else:
        rules = game.rules
        found = [reading.load(source, game.rules) for source in strategies]
    result = dealing.run(upcard.bankroll, found, rules, **options)
    if out:
        result.save(out)
    emit(result, as_json)
