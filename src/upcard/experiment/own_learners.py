"""Learners that no package offers: `FILE.py:CLASS`, or a class that this process has defined, as `MODULE:CLASS`.

A file is run only where the caller asks for that. A module is never imported.
"""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from upcard.errors import InputError, quoted, unknown
from upcard.learn.protocol import DEFINED, Learner, name_of
from upcard.storage.files import exists, read_bytes


def with_classes_named(document: Any) -> Any:
    """A config as plain data: each learner's class gives way to the name by which `own_class` finds it."""
    given: dict[str, type[Learner]] = {}

    def named(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: named(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [named(inner) for inner in value]
        if not (isinstance(value, type) and issubclass(value, Learner)):
            return value
        if given.setdefault(name_of(value), value) is not value:
            raise InputError(f"two different learners' classes are both called {value.__qualname__}. Rename one")
        return name_of(value)

    plain = named(document)
    DEFINED.update(given)
    return plain


def own_class(method: str, folder: Path) -> tuple[type[Learner], bytes | None]:
    """With the source of its file, if it has one. That is looked for in `folder` first."""
    home, _, name = method.rpartition(":")
    if method.endswith(".py"):
        raise InputError(f"name the learner's class too, as in {method}:MyLearner")
    if not home.endswith(".py"):
        if method not in DEFINED:
            raise InputError(
                f"the class {quoted(method)} is not defined in this process. In Python, define or import it first. "
                "For the command, keep it in a file, as the method FILE.py:CLASS"
            )
        return _complete(DEFINED[method]), None
    path = folder / home if exists(folder / home) else Path(home)
    source = read_bytes(path)
    classes = {
        key: value
        for key, value in vars(_module_of(source, path)).items()
        if isinstance(value, type) and issubclass(value, Learner) and value is not Learner
    }
    if not classes:
        raise InputError(f"{path} defines no subclass of upcard.Learner")
    if name not in classes:
        raise InputError(f"{path}: {unknown('class', name, classes)}")
    return _complete(classes[name]), source


def _complete(kind: type[Learner]) -> type[Learner]:
    if inspect.isabstract(kind):
        raise InputError(f"the class {kind.__name__} must define: {', '.join(sorted(kind.__abstractmethods__))}")
    return kind


def _module_of(source: bytes, path: Path) -> ModuleType:
    """Named by its contents, so that a file and its copies give one class, and an edited file a new one."""
    name = f"learner_{hashlib.sha256(source).hexdigest()[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        try:
            exec(compile(source, module.__file__, "exec"), vars(module))
        except BaseException as error:
            del sys.modules[name]
            if isinstance(error, KeyboardInterrupt):
                raise
            raise _failure(path, error) from error
    return sys.modules[name]


def _failure(path: Path, error: BaseException) -> InputError:
    lines = [step.lineno for step in traceback.extract_tb(error.__traceback__) if step.filename == str(path.resolve())]
    where = f"{path}, line {lines[-1]}" if lines else path
    hint = ". The file can import installed packages, but not files beside it" * isinstance(error, ModuleNotFoundError)
    return InputError(f"{where}: {type(error).__name__}: {error}{hint}")
