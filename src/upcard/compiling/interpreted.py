"""Running kernels as plain Python, under NUMBA_DISABLE_JIT=1, so that a debugger can step through them.

Compiled code differs from NumPy, and is imitated here: a record's fields are attributes, small integers and booleans
widen as they are read, a value is cut to size as it is stored, and 64-bit unsigned arithmetic wraps in silence.
"""

from collections.abc import Callable, Iterator
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numpy as np


def interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    @cache
    def with_frozen_globals() -> Callable[..., Any]:
        names = {name: _as_compiled(value) for name, value in function.__globals__.items()}
        return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        with np.errstate(all="ignore"):
            return with_frozen_globals()(
                *map(_as_compiled, arguments), **{name: _as_compiled(value) for name, value in named.items()}
            )

    return call


def _as_compiled(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.view(_Array)
    if isinstance(value, np.void):
        return _Record(value)
    if isinstance(value, np.integer | np.bool_) and not isinstance(value, np.uint64):
        return value.item()
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_as_compiled, value))
    return value


def _as_stored(value: Any, kind: np.dtype[Any]) -> Any:
    return value._fields if isinstance(value, _Record) else np.asarray(value).astype(kind.base)


class _Array(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return _as_compiled(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, _as_stored(value, self.dtype))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


class _Record:
    _fields: Any

    def __init__(self, fields: np.void) -> None:
        vars(self)["_fields"] = fields

    def __getitem__(self, name: str) -> Any:
        return _as_compiled(self._fields[name])

    def __setitem__(self, name: str, value: Any) -> None:
        self._fields[name] = _as_stored(value, self._fields.dtype[name])

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields.dtype.names:
            raise AttributeError(name)
        return self[name]

    __setattr__ = __setitem__

    def __repr__(self) -> str:
        return repr(dict(zip(self._fields.dtype.names, self._fields, strict=True)))
