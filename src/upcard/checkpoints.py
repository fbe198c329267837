"""Checkpoints: numbered, versioned archives of arrays and JSON. The last two are kept."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from upcard.errors import InputError, warn
from upcard.files import check_version, write_atomically, write_json

FORMAT_VERSION = 1
COMMAND = "command.json"
MAX_UNPACKED_BYTES = 400_000_000

State = dict[str, Any]
"""Each value is a NumPy array, or anything that JSON can hold."""

_HEADER = "__header__"
_WORTH_COMPRESSING = 12_000_000  # bytes; beyond this it takes too long


def save_checkpoint(folder: Path, state: Mapping[str, Any]) -> None:
    arrays: dict[str, Any] = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    plain = {name: value for name, value in state.items() if name not in arrays}
    header = json.dumps({"format_version": FORMAT_VERSION, "values": plain})
    archive = io.BytesIO()
    arrays[_HEADER] = np.frombuffer(header.encode(), np.uint8)
    large = sum(array.nbytes for array in arrays.values()) > _WORTH_COMPRESSING
    (np.savez if large else np.savez_compressed)(archive, allow_pickle=False, **arrays)
    older = _newest_first(folder)
    number = _number(older[0]) + 1 if older else 1
    write_atomically(folder / f"checkpoint-{number:06}.npz", archive.getvalue())
    for path in [*older[1:], *folder.glob(".*.tmp")]:
        path.unlink(missing_ok=True)


def load_checkpoint(folder: Path) -> State | None:
    """The newest sound checkpoint, or None if none was ever written."""
    paths = _newest_first(folder)
    for path in paths:
        try:
            state = _read(path)
        except InputError:
            raise
        except FileNotFoundError:  # a running process has replaced it since we looked
            return load_checkpoint(folder)
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ):
            continue
        if path != paths[0]:
            warn(f"{paths[0]} is damaged; going on from the checkpoint before it")
        return state
    if paths:
        raise InputError(f"every checkpoint in {folder} is damaged. Delete them to do that part again")
    return None


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Hold a folder against other processes. The system lets go of it if this one is killed."""
    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0.2)
    except Timeout:
        raise InputError(f"another process is working in {folder}: wait for it, or stop it first") from None
    except OSError as error:
        raise InputError(f"can't write in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def note_command(folder: Path, arguments: list[str], working_folder: Path) -> None:
    """Keep the command that `upcard resume` is to repeat. A relative working folder is taken from `folder`."""
    write_json(
        folder / COMMAND,
        {"format_version": FORMAT_VERSION, "folder": str(working_folder), "arguments": arguments},
    )


def is_held(folder: Path) -> bool:
    """Whether a process is working in a folder."""
    if not (folder / ".lock").exists():
        return False
    try:
        with FileLock(folder / ".lock", timeout=0):
            return False
    except (Timeout, OSError):
        return True


def _read(path: Path) -> State:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        assert archive.zip
        if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB")
        header = json.loads(archive[_HEADER].tobytes())
        check_version(header["format_version"], FORMAT_VERSION, path)
        return {**header["values"], **{name: archive[name] for name in archive.files if name != _HEADER}}


def _newest_first(folder: Path) -> list[Path]:
    found = [path for path in folder.glob("checkpoint-*.npz") if path.stem.partition("-")[2].isdecimal()]
    return sorted(found, key=_number, reverse=True)


def _number(path: Path) -> int:
    return int(path.stem.partition("-")[2])
