"""YAML 1.2 as plain data: no tags, no repeated keys, and a bound on what aliases may expand to."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events

from upcard.errors import InputError, quoted
from upcard.storage.files import read_text

MAX_CHARACTERS = 500_000
MAX_VALUES = 20_000
MAX_DEPTH = 20

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,40}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]{1,40}|[0-9]{1,40}(\.[0-9]{0,40})?)([eE][-+]?[0-9]{1,3})?")


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), str(path))


def parse_yaml(text: str, source: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{source} is longer than the limit for YAML, {MAX_CHARACTERS:,} characters")
    return _Builder(_events(text, source), source).document()


def _events(text: str, source: str) -> Iterator[Any]:
    try:
        yield from YAML(typ="safe", pure=True).parse(text)
    except Exception as error:  # besides its own errors, ruamel lets through whatever bad text causes, of any class
        mark = getattr(error, "problem_mark", None)
        where = f"{source}, line {mark.line + 1}" if mark else source
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(f"{where}: not valid YAML: {cause}") from None


def dump_yaml(document: object) -> str:
    writer = YAML(typ="safe", pure=True)
    writer.default_flow_style = False
    writer.representer.sort_base_mapping_type_on_output = False
    text = io.StringIO()
    writer.dump(document, text)
    return text.getvalue()


class _Builder:
    """Builds from the parser's events, so that limits apply before anything large exists."""

    def __init__(self, stream: Iterator[Any], source: str) -> None:
        self.stream = stream
        self.source = source
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def document(self) -> Any:
        documents = [
            self.value(next(self.stream), 0) for event in self.stream if isinstance(event, events.DocumentStartEvent)
        ]
        documents = [document for document in documents if document is not None]
        if len(documents) > 1:
            raise InputError(f"{self.source} holds {len(documents)} YAML documents; give one")
        return documents[0] if documents else None

    def refusal(self, event: Any, cause: str) -> InputError:
        return InputError(f"{self.source}, line {event.start_mark.line + 1}: {cause}")

    def value(self, event: Any, depth: int) -> Any:
        before = self.values
        is_alias = isinstance(event, events.AliasEvent)
        if is_alias and event.anchor not in self.anchors:
            raise self.refusal(event, f"the alias {quoted(event.anchor)} has no finished anchor before it")
        self.values += self.anchors[event.anchor][1] if is_alias else 1
        if self.values > MAX_VALUES:
            raise self.refusal(event, f"more than the limit of {MAX_VALUES:,} values, with aliases expanded")
        if depth > MAX_DEPTH:
            raise self.refusal(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if is_alias:
            return self.anchors[event.anchor][0]
        if event.tag is not None:
            raise self.refusal(event, f"YAML tags such as {quoted(event.tag)} are not allowed")
        built: Any
        if isinstance(event, events.ScalarEvent):
            built = event.value if event.style else _plain_scalar(event.value)
        elif isinstance(event, events.SequenceStartEvent):
            built = [self.value(item, depth + 1) for item in self.children()]
        else:
            built = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = built, self.values - before
        return built

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[str, Any]:
        built: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self.children():
            if not isinstance(event, events.ScalarEvent):
                raise self.refusal(event, "a key must be plain text")
            if event.value in built:
                raise self.refusal(event, f"the key {quoted(event.value)} is given twice")
            built[event.value] = self.value(next(self.stream), depth)
            if event.value == "<<":
                merged = self.merged(event, built["<<"])
        built.pop("<<", None)
        return merged | built

    def merged(self, event: Any, given: Any) -> dict[str, Any]:
        """Of several mappings after `<<`, the first to hold a key gives its value."""
        merged: dict[str, Any] = {}
        for mapping in given if isinstance(given, list) else [given]:
            if not isinstance(mapping, dict):
                raise self.refusal(event, f"<< takes a mapping or a list of mappings, not {quoted(mapping)}")
            merged |= {key: value for key, value in mapping.items() if key not in merged}
        return merged


def _plain_scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text
