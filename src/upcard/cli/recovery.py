"""Long commands keep checkpoints, and say how to go on when they are interrupted."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from upcard.api.result import plain
from upcard.errors import InputError, warn
from upcard.shell import command_line
from upcard.simulation.identity import digest
from upcard.simulation.jobs import DifferentWork
from upcard.storage.checkpoints import (
    COMMAND,
    FORMAT_VERSION,
    holds_run,
    is_held,
    newest_checkpoint,
    note_command,
    refuse_a_runs_folder,
)
from upcard.storage.files import cache_folder, check_version, read_json, write_atomically

_SIMULATIONS = (["simulate"], ["compare"], ["bankroll"], ["ceiling"])


@contextmanager
def advising_resume(folder: Path, marker: str) -> Iterator[None]:
    """`marker` is the file that shows there is something to resume."""
    try:
        yield
    except KeyboardInterrupt:
        if (folder / marker).exists():
            print(f"Stopped. To continue: {command_line('resume', folder)}", file=sys.stderr)
        raise


@contextmanager
def checkpoints(chosen: Path | None, work: object) -> Iterator[Path | None]:
    """A folder for a simulation's checkpoints. Unless the user chose one, it is temporary, and named after the work."""
    folder = chosen or _own_folder(work)
    if folder is None:
        yield None
        return
    refuse_a_runs_folder(folder)
    resuming = sys.argv[1:2] == ["resume"]
    try:
        with advising_resume(folder, COMMAND) if resuming else _noting_command(folder):
            yield folder
    except DifferentWork:
        if not resuming:
            raise
        raise InputError(
            f"a strategy, game or study that this command names has changed since its work in {folder} began. "
            "Put the file back as it was to continue, or give the command again with a new --checkpoint to start over"
        ) from None
    except InputError:
        if _is_own(folder) and not newest_checkpoint(folder) and not is_held(folder):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if _is_own(folder):
        shutil.rmtree(folder, ignore_errors=True)


def saved_arguments(folder: Path) -> list[str] | None:
    """If the folder holds a simulation's checkpoints: go to where its command ran, and return that command."""
    if holds_run(folder) or not (folder / COMMAND).is_file():
        return None
    arguments, working_folder = _saved_command(folder)
    arguments += ["--checkpoint", str(folder.resolve())]
    if working_folder.is_dir():
        os.chdir(working_folder)
    return arguments


@contextmanager
def _noting_command(folder: Path) -> Iterator[None]:
    """`resume` repeats the last command that did any work in the folder, or else the last that didn't fail."""
    if (folder / COMMAND).exists():
        _saved_command(folder)  # a file of the user's own is not ours to replace
    before = newest_checkpoint(folder)
    vacant = before is None and not is_held(folder)
    if vacant:
        note_command(folder, sys.argv[1:], Path.cwd())
    with advising_resume(folder, COMMAND):
        try:
            yield
        except InputError:
            if vacant and not newest_checkpoint(folder):
                (folder / COMMAND).unlink(missing_ok=True)
            raise
        finally:
            if not vacant and not is_held(folder) and newest_checkpoint(folder) != before:
                note_command(folder, sys.argv[1:], Path.cwd())


def _saved_command(folder: Path) -> tuple[list[str], Path]:
    saved = read_json(folder / COMMAND)
    arguments = saved.get("arguments") if isinstance(saved, dict) else None
    if not isinstance(arguments, list) or arguments[:1] not in _SIMULATIONS:
        raise InputError(f"{folder / COMMAND} holds no simulation to continue, and is in the way of one")
    check_version(saved.get("format_version"), FORMAT_VERSION, folder / COMMAND)
    return [str(word) for word in arguments], folder / str(saved.get("folder"))


def _home() -> Path:
    return cache_folder() / "simulations"


def _is_own(folder: Path) -> bool:
    return folder.resolve().parent == _home().resolve()


def _own_folder(work: object) -> Path | None:
    """None where there is nowhere to write, or the same work is going on; it then runs without checkpoints."""
    folder = _home() / digest(plain(work))[:12]
    if not os.path.exists(folder):  # noqa: PTH110
        _warn_of_starting_over()
    if is_held(folder):
        return None
    try:
        write_atomically(trial := folder / ".trial", "room")
    except InputError:
        warn(f"there is no room or no right to write in {_home()}, so this work can't be resumed if it stops")
        return None
    trial.unlink(missing_ok=True)
    return folder


def _warn_of_starting_over() -> None:
    for noted in _home().glob(f"*/{COMMAND}"):
        with suppress(InputError):
            if _saved_command(noted.parent) == (sys.argv[1:], Path.cwd()) and newest_checkpoint(noted.parent):
                warn(
                    "a file that this command names has changed since it was stopped, so it starts over. "
                    f"With the file as it was, this continues the earlier work: {command_line('resume', noted.parent)}"
                )
