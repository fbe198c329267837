"""The command `ramp`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit
from upcard.errors import InputError, quoted


@dataclass
class Betting:
    bankroll: Annotated[str | None, o.option("The money that the bets are sized for (default: 20,000).")] = None
    risk: Annotated[str | None, o.option("The accepted chance of ever losing it all (default: 5%).", "SHARE")] = None
    spread: Annotated[str | None, o.option("A ceiling on the greatest bet over the least (default: 12).")] = None
    chip: Annotated[str | None, o.option("Bets are multiples of this (default: 5).")] = None
    spots: Annotated[str | None, o.option("Spots to play when the count gives an advantage (default: 1).")] = None
    sit_out: Annotated[bool | None, typer.Option("--sit-out", help="Let rounds at low counts go by.")] = None
    leave: Annotated[str | None, o.option("Leave for a fresh shoe at this count or below.", "COUNT")] = None
    seats: Annotated[str | None, o.option("Players at the table, with you (default: 1).")] = None
    position: Annotated[str | None, o.option("Your seat, from 1, the first to play (default: 1).")] = None
    rounds_per_hour: Annotated[str | None, o.option("By default it follows the seats: 209 alone.")] = None
    rounds: Annotated[str | None, o.option("Rounds to simulate (default: 400M alone, fewer with more hands).")] = None
    seed: o.Seed = None
    workers: o.Workers = None
    cluster: o.Cluster = None


def ramp(
    *,
    strategy: o.StrategyName,
    betting: Betting,
    over: Annotated[
        list[str] | None,
        o.option("Make a table over a rule, an option above, or `game`, as spread=8,12. Repeatable.", "KEY=A,B"),
    ] = None,
    out: Annotated[
        list[Path] | None,
        o.option("Write the whole strategy, as .json or a .pdf card; with --over, a .csv or .png. Repeatable.", "FILE"),
    ] = None,
    counting: o.Playing,
    game: o.Game,
    as_json: o.AsJson = False,
    reading: o.Reading,
) -> None:
    """The best bets for a counting strategy and a bankroll."""
    from upcard.api.ramp import check_output
    from upcard.cli.progress import bars

    for path in out or ():
        check_output(path, bool(over))
        prepare(path)
    options = o.given(**vars(betting), over=over and _lists(over)) | counting.parts()
    table = {"base": game.game or "standard", **o.assignments("--rule", game.rule)} if over else game.rules
    with bars() as shown:
        result = upcard.ramp(strategy, table, reading=o.given(**vars(reading)), progress=shown.dealing, **options)
    for path in out or ():
        result.save(path)
    emit(result, as_json)


def _lists(texts: list[str]) -> dict[str, list[Any]]:
    from upcard.storage.yaml_files import parse_yaml

    lists = {}
    for text in texts:
        key, equals, values = (part.strip() for part in text.partition("="))
        if not (key and equals) or key in lists:
            raise InputError(f"--over takes each key once, as KEY=A,B, not {quoted(text)}")
        if re.search(r"\d,0\d\d", values):
            raise InputError(f"commas part the values of --over, so write 10000 or 10k in {quoted(text)}")
        lists[key] = parse_yaml(f"[{values.replace(',', ', ')}]", f"--over {key}")
    return lists
