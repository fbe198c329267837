"""Wrong arguments to public calls become InputErrors, by the calls' own annotations.

A call's types are looked at only once it has failed, so a value that merely behaves as the right type still serves.
"""

import dataclasses
import functools
import inspect
import numbers
import os
import types
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import TypeAdapter, ValidationError

from upcard.errors import InputError, quoted, unknown
from upcard.settings import Settings

_SPECIAL_METHODS = ("__init__", "__getitem__")
_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    Path: "a path",
    Callable: "a function",
    types.NoneType: "None",
}
_ALSO_SERVES = {int: numbers.Integral, float: numbers.Real, Path: os.PathLike, bool: object}
_checked_classes: set[type] = set()


class ArgumentError(InputError, TypeError):
    """Also a TypeError, which is what Python itself raises for such a call."""


def checked(public: Any) -> Any:
    """A function that checks its arguments; or a class, with its methods made so. Those of its results are too."""
    _check_classes(public)
    return _checking(public) if inspect.isfunction(public) else public


def boolean(name: str, value: object) -> bool:
    """Words mean what they do in a config."""
    if value is None or isinstance(value, numbers.Real | np.bool):
        return bool(value)
    try:
        return TypeAdapter(bool).validate_python(value.strip() if isinstance(value, str) else value)
    except ValidationError:
        raise ArgumentError(f"{name} must be true or false, not {quoted(value)}") from None


def _check_classes(annotation: Any) -> None:
    for inner in typing.get_args(annotation):
        _check_classes(inner)
    if not (inspect.isclass(annotation) and annotation.__module__.startswith("upcard.")):
        return
    if annotation in _checked_classes:
        return
    _checked_classes.add(annotation)
    for name, member in list(vars(annotation).items()):
        if name.startswith("_") and name not in _SPECIAL_METHODS:
            continue
        if inspect.isfunction(member):
            setattr(annotation, name, _checking(member))
        elif isinstance(member, classmethod):
            setattr(annotation, name, classmethod(_checking(member.__func__)))
        elif isinstance(member, property):
            _check_classes(member.fget.__annotations__.get("return"))
    if Settings in annotation.__bases__:
        annotation.__init__ = _parsing(annotation.__init__)  # type: ignore[method-assign]
    for related in (*annotation.__bases__, *inspect.get_annotations(annotation).values()):
        _check_classes(related)


def _parsing(construct: Callable[..., None]) -> Any:
    @functools.wraps(construct)
    def __init__(self: Settings, /, *unnamed: object, **keys: object) -> None:
        if unnamed:
            raise ArgumentError(f"{type(self).__name__} takes named values: {', '.join(type(self).model_fields)}")
        try:
            construct(self, **keys)
        except ValidationError:
            self.parse(keys, type(self).__name__)  # which says why
            raise

    return __init__


def _checking(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)
    _check_classes(signature.return_annotation)
    flags = [name for name, parameter in signature.parameters.items() if parameter.annotation is bool]
    rest = [name for name, parameter in signature.parameters.items() if parameter.kind is parameter.VAR_KEYWORD]

    places = {name: place for place, name in enumerate(signature.parameters) if name in flags}

    def flag_values(unnamed: Any, named: Any) -> Iterator[Any]:
        """Binding is slow, and flags that are already true or false don't need it."""
        yield from (named[name] for name in flags if name in named)
        yield from (unnamed[place] for place in places.values() if place < len(unnamed))

    @functools.wraps(function)
    def call(*unnamed: Any, **named: Any) -> Any:
        if flags and any(type(given) is not bool for given in flag_values(unnamed, named)):
            bound = _bound(function, signature, unnamed, named)
            bound.arguments |= {name: boolean(name, bound.arguments[name]) for name in flags if name in bound.arguments}
            unnamed, named = bound.args, bound.kwargs
        try:
            return function(*unnamed, **named)
        except (TypeError, AttributeError, ValueError, LookupError) as error:
            if isinstance(error, InputError) and not isinstance(error, ArgumentError):
                raise
            given = _bound(function, signature, unnamed, named).arguments
            given = {name: given[name] for name in given if name not in rest}
            for fault in _faults(function, given):
                raise ArgumentError(f"{_name(function)}: {fault}") from error
            raise

    return call


def _bound(function: Any, signature: inspect.Signature, unnamed: Any, named: Any) -> inspect.BoundArguments:
    try:
        return signature.bind(*unnamed, **named)
    except TypeError as error:
        strange = [name for name in named if name not in signature.parameters]
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
        names = [name for name in signature.parameters if name not in ("self", "cls")]
        cause = unknown("argument", strange[0], names) if strange and not takes_any else error
        raise ArgumentError(f"{_name(function)}: {cause}") from None


def _faults(owner: Any, values: Mapping[str, Any]) -> Iterator[str]:
    """Among a function's arguments, and among the fields of those that a user may have filled, such as a Strategy."""
    for name, annotation in typing.get_type_hints(owner).items():
        if name not in values:
            continue
        if not _fits(value := values[name], annotation):
            yield f"{name} must be {_in_words(annotation)}, not {_shown(value)}"
        elif dataclasses.is_dataclass(value) and type(value) in _checked_classes:
            yield from (f"{name}.{fault}" for fault in _faults(type(value), vars(value)))


def _fits(value: object, annotation: Any) -> bool:
    if annotation == ArrayLike:
        return all(isinstance(item, numbers.Real | np.bool) for item in np.array(value, object).flat)
    kind, inner = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if kind in (types.UnionType, typing.Union):
        return any(_fits(value, option) for option in inner)
    if kind is Any or not inspect.isclass(kind):
        return True
    if kind in (int, float) and isinstance(value, str):
        return any(map(str.isdigit, value))
    if not isinstance(value, (kind, _ALSO_SERVES.get(kind, kind))):
        return False
    if inner and isinstance(value, Mapping):
        return all(_fits(key, inner[0]) and _fits(item, inner[-1]) for key, item in value.items())
    return not (inner and isinstance(value, list | tuple)) or all(_fits(item, inner[0]) for item in value)


def _in_words(annotation: Any) -> str:
    if annotation == ArrayLike:
        return "an array of numbers"
    kind, inner = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if kind in (types.UnionType, typing.Union):
        return " or ".join(dict.fromkeys(map(_in_words, inner)))
    if kind in (Mapping, dict) and inner:
        return f"a mapping whose keys are {_in_words(inner[0])}"
    if kind in _WORDS:
        return _WORDS[kind]
    if inner and issubclass(kind, Iterable):
        return f"a list (each {_in_words(inner[0])})"
    return f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"


def _shown(value: object) -> str:
    plain = isinstance(value, str | numbers.Number | None)
    return quoted(value) if plain else f"this {type(value).__name__}"


def _name(function: Any) -> str:
    return str(function.__qualname__).removesuffix(".__init__")
