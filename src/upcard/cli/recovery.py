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

from upcard.errors import InputError
from upcard.files import cache_folder, check_version, read_json, write_json

FORMAT_VERSION = 1
COMMAND = "command.json"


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
        write_json(
            folder / COMMAND,
            {"format_version": FORMAT_VERSION, "folder": str(Path.cwd()), "arguments": sys.argv[1:]},
        )
    try:
        with advising_resume(folder, COMMAND):
            yield folder
    except InputError:
        if chosen is None and not any(folder.glob("checkpoint-*")) and not _in_use(folder):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if chosen is None:
        shutil.rmtree(folder, ignore_errors=True)


def saved_arguments(folder: Path) -> list[str] | None:
    """If the folder holds a simulation's checkpoints: go to where its command ran, and return that command."""
    if not (folder / COMMAND).is_file():
        return None
    saved = read_json(folder / COMMAND)
    check_version(
        saved.get("format_version") if isinstance(saved, dict) else None, FORMAT_VERSION, folder / COMMAND
    )
    arguments = [str(word) for word in saved.get("arguments", [])]
    if arguments[:1] not in (["simulate"], ["compare"], ["bankroll"]):
        raise InputError(f"{folder / COMMAND} holds no simulation to continue")
    own = folder.resolve().parent == _home().resolve()
    arguments += [] if own else ["--checkpoint", str(folder.resolve())]
    if Path(saved.get("folder", "")).is_dir():
        os.chdir(saved.get("folder", "."))
    return arguments


def _home() -> Path:
    return cache_folder() / "simulations"


def _own_folder(work: object) -> Path | None:
    """None where there is nowhere to write, or the same work is already going on; it then runs without checkpoints."""
    from upcard.api.result import plain

    folder = _home() / hashlib.sha256(json.dumps(plain(work)).encode()).hexdigest()[:12]
    return None if _in_use(folder) else folder


def _in_use(folder: Path) -> bool:
    from upcard.checkpoints import exclusively

    try:
        with exclusively(folder):
            return False
    except InputError:
        return True
