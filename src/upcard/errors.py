"""What Upcard raises and warns about."""

import difflib
import importlib.util
import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user gave can't be used. The message names the cause."""


class UpcardWarning(UserWarning):
    """The work goes on, but perhaps not as the user meant."""


def warn(message: str) -> None:
    warnings.warn(message, UpcardWarning, stacklevel=3)


def quoted(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(kind: str, given: object, choices: Iterable[str]) -> InputError:
    names = list(choices)
    near = difflib.get_close_matches(str(given)[:100].lower(), names, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    return InputError(f"unknown {kind} {quoted(given)}.{hint} Choose from: {', '.join(names)}")


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise InputError(
                f"{purpose} needs the '{extra}' extra, but {module} is not installed. "
                f'In Upcard\'s source folder, run: pip install ".[{extra}]"'
            )
