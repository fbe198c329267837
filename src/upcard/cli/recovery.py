"""Long commands keep checkpoints, and say how to go on when they are interrupted."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upcard.api.result import plain
from upcard.checkpoints import COMMAND, FORMAT_VERSION, is_held, note_command
from upcard.errors import InputError
from upcard.files import cache_folder, check_version, read_json


@contextmanager
def advising_resume(folder: Path, marker: str) -> Iterator[None]:
    """`marker` is the file that shows there is something to resume."""
    try:
        yield
    except KeyboardInterrupt:
        if (folder / marker).exists():
            print(f"Stopped. To continue: {shlex.join(['upcard', 'resume', str(folder)])}", file=sys.stderr)
        raise


@contextmanager
def checkpoints(chosen: Path | None, work: object) -> Iterator[Path | None]:
    """A folder for a simulation's checkpoints. Unless the user chose one, it is temporary, and named after the work."""
    folder = chosen or _own_folder(work)
    if folder is None:
        yield None
        return
    if not (folder / COMMAND).exists():
        note_command(folder, sys.argv[1:], Path.cwd())
    try:
        with advising_resume(folder, COMMAND):
            yield folder
    except InputError:
        if chosen is None and not any(folder.glob("checkpoint-*")) and not is_held(folder):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if chosen is None:
        shutil.rmtree(folder, ignore_errors=True)


def saved_arguments(folder: Path) -> list[str] | None:
    """If the folder holds a simulation's checkpoints: go to where its command ran, and return that command."""
    if not (folder / COMMAND).is_file():
        return None
    saved = read_json(folder / COMMAND)
    check_version(saved.get("format_version") if isinstance(saved, dict) else None, FORMAT_VERSION, folder / COMMAND)
    arguments = [str(word) for word in saved["arguments"]] if isinstance(saved.get("arguments"), list) else []
    if arguments[:1] not in (["simulate"], ["compare"], ["bankroll"]):
        raise InputError(f"{folder / COMMAND} holds no simulation to continue")
    own = folder.resolve().parent == _home().resolve()
    arguments += [] if own else ["--checkpoint", str(folder.resolve())]
    if (working_folder := folder / str(saved.get("folder"))).is_dir():
        os.chdir(working_folder)
    return arguments


def _home() -> Path:
    return cache_folder() / "simulations"


def _own_folder(work: object) -> Path | None:
    """None where there is nowhere to write, or the same work is going on; it then runs without checkpoints."""
    folder = _home() / hashlib.sha256(json.dumps(plain(work)).encode()).hexdigest()[:12]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return None if is_held(folder) or not os.access(folder, os.W_OK) else folder
