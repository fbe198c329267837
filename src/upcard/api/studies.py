"""A bankroll study described in YAML."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from upcard.api.bankroll import Bankroll, bankroll, check_size
from upcard.arguments import checked
from upcard.errors import InputError
from upcard.experiment.config import Seed
from upcard.formats.document import to_document
from upcard.games.presets import GameLike, load_game, overlaid
from upcard.games.rules import MAX_SEATS, Rules
from upcard.loading.library import built_in_strategies, strategy_for
from upcard.settings import Positive, Real, Settings
from upcard.storage.checkpoints import note_command
from upcard.storage.files import check_version, exists, write_atomically, write_json
from upcard.storage.yaml_files import dump_yaml, read_yaml
from upcard.strategy.strategy import Strategy

FORMAT_VERSION = 1
STUDY = "study.yaml"


class Entrant(Settings):
    strategy: str = "basic"
    """A built-in name or a file."""
    bet: Any = None
    """An amount, a style, a ramp, or the keys of a bet."""
    count: Any = None
    """A name, ten values, or the keys of a count."""
    indices: Any = None
    """Names of built-in sets, a file, or a list of index plays."""


class Study(Settings):
    format_version: int = FORMAT_VERSION
    """The version of this format."""
    game: Any = "standard"
    """A name, a file, or rule keys."""
    strategies: dict[str, Entrant] = Field(min_length=1)
    """The strategies to seat side by side, under names of your choice."""
    players: Positive = 600
    """Players of each strategy."""
    rounds: Positive = 360
    """Rounds for each player."""
    balance: Real = 500
    """What each starts with."""
    loan: Real = 500
    """What a player who runs out borrows at a time."""
    stop_at_ruin: bool = False
    """Leave the table instead of borrowing."""
    seats: Positive = MAX_SEATS
    """Seats at each table."""
    seed: Seed = 1
    """Fixes every result."""


def bankroll_study(study: str | Path | Mapping[str, Any], **options: Any) -> Bankroll:
    """`bankroll` from a `study`, which is a YAML file or a mapping. Any `options` of `bankroll` override it."""
    strategies, rules, planned = planned_study(study, options.pop("game", None), {})
    result: Bankroll = checked(bankroll)(strategies, rules, **planned | options)
    return result


def planned_study(
    study: str | Path | Mapping[str, Any], game: GameLike | None, rules: Mapping[str, Any], beside: Path = Path()
) -> tuple[list[Strategy], Rules, dict[str, Any]]:
    document, where, folder = (
        (study, "study", beside)
        if isinstance(study, Mapping)
        else (read_yaml(Path(study)), str(study), Path(study).parent)
    )
    if isinstance(document, Mapping):
        check_version(document.get("format_version", FORMAT_VERSION), FORMAT_VERSION, where)
    plan = Study.parse(document, where)
    played = overlaid(load_game(plan.game, folder) if game is None else load_game(game), rules, "--rule")
    strategies = [_strategy(name, entrant, played, folder) for name, entrant in plan.strategies.items()]
    return strategies, played, plan.model_dump(exclude={"format_version", "game", "strategies"})


def lay_down_study(document: Mapping[str, Any], beside: Path, folder: Path) -> None:
    """Make a folder that `upcard resume` can run and continue, with copies of the strategies."""
    strategies, rules, plan = planned_study(document, None, {}, beside)
    trial: dict[str, Any] = plan | {"players": 1, "rounds": 1}
    bankroll(strategies, rules, **trial)
    check_size(plan["players"], plan["rounds"], len(strategies))
    files = {f"inputs/{number}.json": strategy for number, strategy in enumerate(strategies, 1)}
    for name, strategy in files.items():
        write_json(folder / name, to_document(strategy))
    note_command(folder, ["bankroll", STUDY, "--out", "."], Path())
    entrants = {strategy.name: {"strategy": name} for name, strategy in files.items()}
    write_atomically(
        folder / STUDY,
        dump_yaml({"format_version": FORMAT_VERSION, "game": rules.to_dict(), "strategies": entrants, **plan}),
    )


def is_study(source: str) -> bool:
    if Path(source).suffix.lower() not in (".yaml", ".yml") or not exists(source):
        return False
    document = read_yaml(Path(source))
    return isinstance(document, Mapping) and not {"strategies", "players", "game"}.isdisjoint(document)


def _strategy(name: str, entrant: Entrant, rules: Rules, folder: Path) -> Strategy:
    beside = entrant.strategy not in built_in_strategies() and exists(folder / entrant.strategy)
    plays = entrant.indices
    if isinstance(plays, str) and exists(folder / plays):
        plays = folder / plays
    try:
        source = folder / entrant.strategy if beside else entrant.strategy
        return replace(
            strategy_for(source, rules, count=entrant.count, indices=plays, bet=entrant.bet),
            name=name,
        )
    except InputError as error:
        raise InputError(f"strategies.{name}: {error}") from None
