"""Commands of the exact calculator."""

from pathlib import Path
from typing import Annotated, Any

import typer

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit


def solve(
    *,
    composition: Annotated[
        bool, typer.Option("--composition", help="Also perfect play by the cards in each hand.")
    ] = False,
    out: Annotated[Path | None, o.option("Write the chart; the extension gives the format.", "FILE")] = None,
    game: o.Game,
    as_json: o.AsJson = False,
) -> None:
    """Compute basic strategy for a game."""
    if out:
        from upcard.reporting.export import check_format

        check_format(out.suffix.lower())
    prepare(out)
    solution = upcard.solve(game.rules, composition=composition)
    if out:
        upcard.export(solution.strategy, out)
    emit(solution, as_json)


def evaluate(*, strategy: o.StrategyName, game: o.Game, as_json: o.AsJson = False, reading: o.Reading) -> None:
    """A strategy's exact EV, and what each wrong cell costs."""
    emit(upcard.evaluate(reading.load(strategy, game.rules), game.rules), as_json)


def advise(
    *,
    hand: Annotated[str, typer.Argument(help="Your cards, as 10,6.", metavar="HAND")],
    dealer: Annotated[str, o.option("The dealer's card, or both where they show.", "CARDS")],
    seen: Annotated[str, o.option("Other cards gone from the shoe, as 5,5,K or 5x12.", "CARDS")] = "",
    free: Annotated[bool, typer.Option("--free", help="It came of a free split; the split card is first.")] = False,
    doubled: Annotated[bool, typer.Option("--doubled", help="It was doubled; the double's card is last.")] = False,
    game: o.Game,
    as_json: o.AsJson = False,
) -> None:
    """The value of each legal action for one hand."""
    emit(upcard.advise(hand, dealer, game.rules, seen=seen, free=free, doubled=doubled), as_json)


def dealer(
    *,
    after_peek: Annotated[bool, typer.Option("--after-peek", help="Given that the dealer has no natural.")] = False,
    out: o.TableFile = None,
    game: o.Game,
    as_json: o.AsJson = False,
) -> None:
    """How the dealer's hand ends, by the card showing."""
    prepare(out)
    _emit_table(upcard.dealer_outcomes(game.rules, after_peek=after_peek), out, as_json)


def removal(*, out: o.TableFile = None, game: o.Game, as_json: o.AsJson = False) -> None:
    """The effect of removing each rank, and how well each count follows those effects."""
    prepare(out)
    _emit_table(upcard.removal_effects(game.rules), out, as_json)


def squares(*, out: o.TableFile = None, game: o.Game, as_json: o.AsJson = False) -> None:
    """Every square's action values and frequency."""
    prepare(out)
    _emit_table(upcard.squares(game.rules), out, as_json)


def worth(
    *,
    changes: Annotated[
        list[str] | None,
        o.option("A change to value alone, in place of every usual one. Repeatable.", "KEY=VALUE", "--try"),
    ] = None,
    out: o.TableFile = None,
    game: o.Game,
    as_json: o.AsJson = False,
) -> None:
    """What each rule is worth, and the cells that it changes."""
    prepare(out)
    _emit_table(upcard.rule_worth(game.rules, o.assignments("--try", changes)), out, as_json)


def _emit_table(table: Any, out: Path | None, as_json: bool) -> None:
    if out:
        table.to_csv(out)
    emit(table, as_json)
