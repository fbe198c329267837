"""Reading users' files within limits, and writing so that a crash leaves the old file whole."""

import codecs
import csv
import io
import json
import math
import os
import re
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from upcard.errors import InputError

MAX_FILE_BYTES = 2_000_000

_PACKAGE = Path(__file__).parent
_confinement: ContextVar[Path | None] = ContextVar("confinement", default=None)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def shipped(folder: str) -> dict[str, Path]:
    """The YAML files of `envs` or `configs` by name: inside the wheel, or at the top of a checkout."""
    home = _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parents[1] / folder
    return {path.stem: path for path in sorted(home.glob("*.yaml"))}


def cache_folder() -> Path:
    return Path(os.environ.get("UPCARD_CACHE") or platformdirs.user_cache_dir("upcard"))


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """Within this, files outside the folder, other than shipped ones, don't exist and can't be read."""
    token = _confinement.set(folder.resolve())
    try:
        yield
    finally:
        _confinement.reset(token)


def exists(path: str | Path) -> bool:
    """Like `Path.exists`, but a name too long to be a file is simply not one."""
    return _may_read(Path(path)) and os.path.exists(path)  # noqa: PTH110


def _may_read(path: Path) -> bool:
    root = _confinement.get()
    if root is None or any(path in shipped(folder).values() for folder in ("envs", "configs")):
        return True
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(root)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if not _may_read(path):
        raise InputError(f"{path} is outside the data folder")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB")
    return data


def decode(data: bytes, source: str) -> str:
    """Text in any common encoding, with every line ending as a newline."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and data[:200].count(0) > len(data[:200]) / 3:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{source} is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def parse_json(text: str, source: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                raise ValueError(f"the key {key[:60]!r} is given twice")
            mapping[key] = value
        return mapping

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{source} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    return parse_json(read_text(path, limit), str(path))


def check_version(found: object, newest: int, source: object) -> None:
    if type(found) is not int or found < 1:
        raise InputError(f"{source} has no valid format_version")
    if found > newest:
        raise InputError(f"{source} has format version {found}, but this Upcard reads up to {newest}: upgrade it")


def write_atomically(path: Path, content: str | bytes) -> None:
    scratch = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("wb") as file:
                file.write(content.encode(errors="replace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}. What was saved before is unharmed") from None


def write_json(path: Path, document: object) -> None:
    write_atomically(path, json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_atomically(path, csv_text([header, *rows]))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, and NaN is left empty."""

    def cell(value: object) -> object:
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
            return f"'{value}"
        return None if isinstance(value, float) and math.isnan(value) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([cell(value) for value in row] for row in rows)
    return text.getvalue()


def safe_name(name: str, taken: Collection[str] = ()) -> str:
    """A user's text as one harmless file name, on any system, and unlike those that are taken."""
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "unnamed"
    stem += "-" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem))
    lowered = {other.lower() for other in taken}
    return next(found for n in count(1) if (found := stem if n == 1 else f"{stem}-{n}").lower() not in lowered)
