"""Commands of the simulator."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit

Rounds = Annotated[str | None, o.option("Rounds to play, as 1e9 or 10M (default: 10M).")]


def simulate(
    strategy: o.StrategyName,
    rounds: Rounds = None,
    precision: Annotated[
        str | None, o.option("Go on until the EV's standard error is this small, as 0.01%.", "ERROR")
    ] = None,
    seed: o.Seed = None,
    count: o.CountName = None,
    count_set: o.CountSettings = None,
    indices: o.Indices = None,
    bet: o.BetSpec = None,
    bet_set: o.BetSettings = None,
    seats: Annotated[str | None, o.option("Players at the table; the others play basic strategy (default: 1).")] = None,
    position: Annotated[str | None, o.option("Your seat, from 1, the first to play (default: 1).")] = None,
    balance: Annotated[str | None, o.option("The bankroll for the risks of ruin (default: 100 least bets).")] = None,
    trip: Annotated[str | None, o.option("Rounds in a trip (default: 360).")] = None,
    risk: Annotated[str | None, o.option("The risk of ruin to size a bankroll for (default: 5%).", "SHARE")] = None,
    rounds_per_hour: Annotated[str | None, o.option("For the EV per hour (default: 100).")] = None,
    game: o.GameName = None,
    rule: o.RuleChanges = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    checkpoint: o.Checkpoint = None,
    as_json: o.AsJson = False,
    codes: o.Codes = None,
    columns: o.Columns = None,
    rows: o.Rows = None,
    fill: o.Fill = None,
    prefer: o.Prefer = None,
    sheet: o.Sheet = None,
) -> None:
    """A strategy's Monte Carlo value, with its risks."""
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
    options = o.given(
        rounds=rounds,
        precision=precision,
        seed=seed,
        seats=seats,
        position=position,
        balance=balance,
        trip=trip,
        risk=risk,
        rounds_per_hour=rounds_per_hour,
    )
    emit(_deal(upcard.simulate, (found, rules), options, workers, cluster, checkpoint), as_json)


def compare(
    strategies: o.StrategyNames,
    rounds: Rounds = None,
    seed: o.Seed = None,
    game: o.GameName = None,
    rule: o.RuleChanges = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    checkpoint: o.Checkpoint = None,
    as_json: o.AsJson = False,
    codes: o.Codes = None,
    columns: o.Columns = None,
    rows: o.Rows = None,
    fill: o.Fill = None,
    prefer: o.Prefer = None,
    sheet: o.Sheet = None,
) -> None:
    """Rank strategies, exactly and on the same cards."""
    rules = o.rules_from(game, rule)
    found = [o.strategy_from(source, rules, codes, columns, rows, fill, prefer, sheet) for source in strategies]
    emit(
        _deal(upcard.compare, (found, rules), o.given(rounds=rounds, seed=seed), workers, cluster, checkpoint),
        as_json,
    )


def bankroll(
    strategies: Annotated[
        list[str],
        typer.Argument(help="Strategies to seat side by side, or one YAML study.", metavar="STRATEGY..."),
    ],
    players: Annotated[str | None, o.option("Players of each strategy (default: 600).")] = None,
    rounds: Annotated[str | None, o.option("Rounds for each player (default: 360, about eight hours).")] = None,
    balance: Annotated[str | None, o.option("What each player starts with (default: 500).")] = None,
    loan: Annotated[str | None, o.option("What a player who runs out borrows (default: 500).")] = None,
    stop_at_ruin: Annotated[bool, typer.Option("--stop-at-ruin", help="Leave the table instead of borrowing.")] = False,
    seats: Annotated[str | None, o.option("Seats at each table (default: 6).")] = None,
    seed: o.Seed = None,
    count: o.CountName = None,
    count_set: o.CountSettings = None,
    indices: o.Indices = None,
    bet: o.BetSpec = None,
    bet_set: o.BetSettings = None,
    out: Annotated[Path | None, o.option("Write plots and CSV files in this folder.", "DIR")] = None,
    game: o.GameName = None,
    rule: o.RuleChanges = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    checkpoint: o.Checkpoint = None,
    as_json: o.AsJson = False,
    codes: o.Codes = None,
    columns: o.Columns = None,
    rows: o.Rows = None,
    fill: o.Fill = None,
    prefer: o.Prefer = None,
    sheet: o.Sheet = None,
) -> None:
    """The spread of many players' ending balances."""
    from upcard.api.studies import is_study, planned_study

    prepare(out and out / "bankroll.json")
    options = o.given(
        players=players,
        rounds=rounds,
        balance=balance,
        loan=loan,
        stop_at_ruin=stop_at_ruin or None,
        seats=seats,
        seed=seed,
    )
    options |= o.counting(count, count_set, indices, bet, bet_set)
    if len(strategies) == 1 and is_study(strategies[0]):
        found, rules, planned = planned_study(strategies[0], game, o.assignments("--rule", rule))
        options = planned | options
    else:
        rules = o.rules_from(game, rule)
        found = [o.strategy_from(source, rules, codes, columns, rows, fill, prefer, sheet) for source in strategies]
    result = _deal(upcard.bankroll, (found, rules), options, workers, cluster, checkpoint)
    if out:
        result.save(out)
    emit(result, as_json)


def _deal(
    call: Callable[..., Any],
    arguments: tuple[Any, ...],
    options: dict[str, Any],
    workers: str | None,
    cluster: str | None,
    chosen: Path | None,
) -> Any:
    from upcard.cli.progress import bars
    from upcard.cli.recovery import checkpoints

    with checkpoints(chosen, [call.__name__, arguments, options]) as folder, bars() as shown:
        return call(*arguments, **options, workers=workers, cluster=cluster, checkpoint=folder, progress=shown.dealing)
