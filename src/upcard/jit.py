"""Compiling kernels with Numba, under a cache that can't go stale."""

import hashlib
import logging
import re
import tempfile
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic

from upcard.files import cache_folder

signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""In a kernel `int` keeps a value unsigned, and mixing signed with unsigned gives a float."""

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^from (upcard[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that releases the GIL and allocates nothing."""
    return _compile(function, inline=False)


def inlined(function: Function) -> Function:
    """A kernel that is small or hot enough to be copied into its callers."""
    return _compile(function, inline=True)


@intrinsic  # type: ignore[untyped-decorator]
def never_inlined(typing_context: Any) -> Any:
    """Call this first in a kernel to keep it out of its callers, which it would make slow to run or to compile."""

    def mark(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()

    return numba.types.none(), mark


def _compile(function: Function, inline: bool) -> Function:
    # Numba watches only a function's own file, so each version of its imports gets a folder of its own.
    root = _cache_root()
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(root / _fingerprint(function.__module__)) if root else users_folder
    try:
        # Without the runtime there is no reference counting, which would cost more than the play itself.
        options = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
        return cast(Function, numba.njit(cache=root is not None, forceinline=inline, **options)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _cache_root() -> Path | None:
    root = cache_folder() / "kernels"
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


@cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source and of all the Upcard source that it imports."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _SOURCES.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and path.is_file():
            sources[name] = path.read_bytes()
            waiting += [found.decode() for found in _IMPORT.findall(sources[name])]
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:16]


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, happening: Any) -> None:
        if not self.announced and happening.data["dispatcher"].py_func.__module__.startswith("upcard."):
            self.announced = True
            kept = "This is done once" if _cache_root() else "Set UPCARD_CACHE to a writable folder to keep it"
            logging.getLogger("upcard").info("Compiling for this machine, which takes a few seconds. %s.", kept)

    def on_end(self, happening: Any) -> None:
        pass


class _CompileTimer(event.Listener):  # type: ignore[misc]
    """Adds up the time in which any thread is compiling a kernel or loading one from the cache."""

    lock = threading.Lock()
    depth = 0
    since = seconds = 0.0

    def on_start(self, happening: Any) -> None:
        with self.lock:
            self.since = self.since if self.depth else time.perf_counter()
            self.depth += 1

    def on_end(self, happening: Any) -> None:
        with self.lock:
            self.depth -= 1
            self.seconds += 0 if self.depth else time.perf_counter() - self.since


_timer = _CompileTimer()
event.register("numba:compiler_lock", _timer)
event.register("numba:compile", _Announcer())


def clock() -> float:
    """Seconds on a clock that stands still during compilation."""
    with _timer.lock:
        return (_timer.since if _timer.depth else time.perf_counter()) - _timer.seconds
