"""Commands for experiments and their folders."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import upcard
from upcard.cli import options as o
from upcard.cli.destinations import prepare
from upcard.cli.emit import emit
from upcard.shell import command_line


def run(
    config: Annotated[str, typer.Argument(help="A YAML file, or a shipped name such as quickstart.", metavar="CONFIG")],
    out: Annotated[Path | None, o.option("The run's folder (default: a new one in results/runs).", "DIR")] = None,
    seed: Annotated[str | None, o.option("Overrides the config's seed.")] = None,
    changes: o.Changes = None,
    game: Annotated[str | None, o.option("Overrides the config's game.", "NAME|FILE")] = None,
    rule: o.RuleChanges = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    as_json: o.AsJson = False,
) -> None:
    """Run an experiment: learn strategies, and score them."""
    from upcard.experiment.config import load_config
    from upcard.experiment.folder import free_folder

    changed = (
        o.assignments("--set", changes)
        | {f"game.{key}": value for key, value in o.assignments("--rule", rule).items()}
        | o.given(seed=seed)
    )
    folder = out or free_folder(load_config(config, changed, game).name)
    emit(
        _watched(upcard.run, folder, config, folder, game=game, changes=changed, workers=workers, cluster=cluster),
        as_json,
    )


def resume(
    context: typer.Context,
    folder: o.Folder,
    changes: o.Changes = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    as_json: o.AsJson = False,
) -> None:
    """Continue a stopped or killed run or simulation."""
    from upcard.cli.recovery import saved_arguments

    if arguments := saved_arguments(folder):
        if changes:
            raise upcard.InputError("a simulation's settings can't change; start another")
        extras = [
            word for name, value in o.given(workers=workers, cluster=cluster).items() for word in (f"--{name}", value)
        ]
        context.find_root().command.main([*arguments, *extras, *["--json"] * as_json], "upcard")
    emit(
        _watched(
            upcard.resume,
            folder,
            folder,
            changes=o.assignments("--set", changes),
            workers=workers,
            cluster=cluster,
        ),
        as_json,
    )


def report(folder: o.Folder, as_json: o.AsJson = False) -> None:
    """Show a finished run, and write its report.html again."""
    upcard.report(folder)
    emit(upcard.open_run(folder), as_json)


def tally(
    folder: o.Folder,
    learner: o.Learner = None,
    part: Annotated[str | None, o.option("Only hard, soft, pairs or insurance.", "PART")] = None,
    square: Annotated[str | None, o.option("One square's counts, as 'hard 16 vs 10'.", "SQUARE")] = None,
    out: Annotated[Path | None, o.option("Write it as .csv, .json, .html, .png or .svg.", "FILE")] = None,
    as_json: o.AsJson = False,
) -> None:
    """A learner's tally: best plays, winning percentages and counts."""
    prepare(out)
    found = upcard.tally(folder, learner).only(part=part, square=square)
    if out:
        found.save(out)
    emit(found, as_json)


def parents(
    folder: o.Folder,
    out: Annotated[Path, o.option("A folder for parent-1.csv and so on.", "DIR")],
    learner: o.Learner = None,
) -> None:
    """Export a genetic search's parents, to edit and put back."""
    from upcard.storage.files import check_destination

    check_destination(out / "parent-1.csv")
    from upcard.experiment.run import opened

    count = len(upcard.parents(folder, learner, out=out))
    with opened(Path(folder), learner, having="parents") as training:
        put_back = command_line("resume", training.folder.parent, "--set", f"learners.{training.name}.parents={out}")
    print(f"Wrote {count} parents. To put them back: {put_back}", file=sys.stderr)


def _watched(call: Any, folder: Path, *arguments: Any, **options: Any) -> Any:
    from upcard.cli.progress import bars
    from upcard.cli.recovery import advising_resume
    from upcard.experiment.folder import CONFIG

    with advising_resume(folder, CONFIG), bars() as shown:
        return call(*arguments, **options, watch=shown.learning, progress=shown.dealing)
