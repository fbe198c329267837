"""The practice table, in a terminal and in a browser."""

from pathlib import Path
from typing import Annotated

from upcard.cli import options as o
from upcard.errors import InputError, require_extra, warn

Data = Annotated[Path, o.option("The folder for runs, saved games and strategies (default: results).", "DIR")]


def play(
    *,
    strategy: Annotated[str | None, o.option("The strategy that hints follow (default: basic).", "STRATEGY")] = None,
    saved: Annotated[str | None, o.option("A saved game's name or file.", "NAME", "--open")] = None,
    drill: Annotated[str | None, o.option("Any of pairs, hard, soft and insurance, with commas.", "DRILLS")] = None,
    checking: Annotated[str | None, o.option("On a mistake: off, beep or hint (default: hint).", "MODE")] = None,
    count: o.CountName = None,
    seed: Annotated[int | None, o.option("Deal the same cards every time.")] = None,
    data: Data = Path("results"),
    game: o.Game,
) -> None:
    """Play at the practice table in this terminal."""
    from upcard.cli.terminal_table import TerminalTable
    from upcard.loading.library import strategy_for
    from upcard.practice.saves import save_path
    from upcard.practice.session import Session
    from upcard.storage.files import check_destination

    if saved and (game.game or game.rule or seed is not None):
        raise InputError("a saved game has its own rules and shoe, so --open goes without --game, --rule and --seed")
    try:
        check_destination(save_path(data, "game"))
    except InputError as error:
        warn(f"no game can be saved, as Upcard {error}. Choose another folder with --data")
    table = TerminalTable(Session(game.rules, seed=seed), data)
    if saved:
        table.open(saved)
    session = table.session
    if strategy:
        session.set_strategy(o.Reading().load(strategy, session.rules))
    if count and session.strategy.count:
        session.set_strategy(strategy_for(session.strategy, session.rules, count=count))
    session.set_preferences(
        o.given(
            drills=drill and drill.split(","),
            checking=checking,
            count=count,
            show_running_count=count and True,
            show_true_count=count and True,
        )
    )
    table.run()


def serve(
    *,
    port: Annotated[int, o.option("0 takes any free port (default: 8021).")] = 8021,
    host: Annotated[
        str, o.option("Anyone who can reach this address can use the app (default: 127.0.0.1).", "ADDRESS")
    ] = "127.0.0.1",
    data: Data = Path("results"),
    game: o.Game,
) -> None:
    """Open the practice table and the lab in a browser."""
    require_extra("web", "upcard serve", "fastapi", "uvicorn")
    from upcard.web.server import serve_forever

    serve_forever(host, port, data, game.rules if game.game or game.rule else None)
