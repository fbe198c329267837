"""The data folder's strategies, and sections as the pages take them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from upcard.api.result import sections_of
from upcard.api.tally import Tally
from upcard.errors import InputError, unknown
from upcard.formats.document import to_document
from upcard.games.rules import Rules
from upcard.loading.counters import COUNTERS
from upcard.loading.library import built_in_strategies, strategy_for
from upcard.reporting.sections import Section, TextTable
from upcard.storage.files import exists, read_json, safe_name, write_json
from upcard.strategy.strategy import Strategy

_BUILT_IN = (*built_in_strategies(), *COUNTERS)
_IN_SWEEPS = "runs/*/runs/*/*/strategy.json"
"""These can be loaded, but are too many to list."""


class NameTaken(InputError):
    """The page asks the `question`, and on a yes sends its request again, with `replace`."""

    def __init__(self, kind: str, name: str) -> None:
        super().__init__(f"a {kind} is already saved as {name}")
        self.question = f"Replace the saved {kind} {name}?"


class Shelf:
    """A strategy's id is a built-in name, or its path within the data folder."""

    def __init__(self, data: Path) -> None:
        self.data = data

    def ids(self) -> list[str]:
        own = [
            *sorted(self.data.glob("strategies/*.json")),
            *sorted(path.parent for path in self.data.glob("runs/*/*/strategy.json")),
        ]
        return [*_BUILT_IN, *(path.relative_to(self.data).as_posix() for path in own)]

    def load(self, name: object, rules: Rules) -> Strategy:
        in_sweeps = (path.parent.relative_to(self.data).as_posix() for path in self.data.glob(_IN_SWEEPS))
        if name not in self.ids() and str(name) not in in_sweeps:
            raise unknown("strategy", name, self.ids())
        return strategy_for(str(name) if name in _BUILT_IN else self.data / str(name), rules)

    def add(self, strategy: Strategy, name: str) -> str:
        """Under a new file name, so that nothing is overwritten; unless it is on the shelf already."""
        document, taken = _document(strategy, name), [path.stem for path in self.data.glob("strategies/*.json")]
        for stem in taken:
            if stem.startswith(safe_name(name)) and self._holds(stem, document):
                return f"strategies/{stem}.json"
        return self._write(safe_name(name, taken), document)

    def add_upload(self, strategy: Strategy) -> str:
        """Even a copy of a built-in strategy is now the user's own, and is not made anew for other rules."""
        origin = {key: value for key, value in strategy.origin.items() if key != "built_in"}
        return self.add(replace(strategy, origin=origin), strategy.name)

    def keep(self, strategy: Strategy, name: str, replacing: bool) -> str:
        """Under the very name."""
        if exists(self._path(stem := safe_name(name))) and not replacing:
            raise NameTaken("strategy", stem)
        return self._write(stem, _document(strategy, name))

    def holds(self, strategy: Strategy, name: str) -> bool:
        """Whether this is the strategy that is kept under a name."""
        return self._holds(safe_name(name), _document(strategy, name))

    def remove(self, name: object) -> None:
        if name not in self.ids() or not str(name).startswith("strategies/"):
            raise InputError("only a chart that you uploaded or edited can be deleted")
        (self.data / str(name)).unlink()

    def _path(self, stem: str) -> Path:
        return self.data / "strategies" / f"{stem}.json"

    def _holds(self, stem: str, document: dict[str, Any]) -> bool:
        with suppress(InputError):
            return bool(read_json(self._path(stem)) == document)
        return False

    def _write(self, stem: str, document: dict[str, Any]) -> str:
        write_json(self._path(stem), document)
        return f"strategies/{stem}.json"


def _document(strategy: Strategy, name: str) -> dict[str, Any]:
    return to_document(replace(strategy, name=name[:60]))


def sections_json(sections: Iterable[Section]) -> dict[str, Any]:
    return {"sections": [section_json(section) for section in sections]}


def tally_json(tally: Tally) -> dict[str, Any]:
    """Without its opening line, as the page shows the rules already."""
    return sections_json(sections_of(tally)[1:])


def section_json(section: Section) -> dict[str, Any]:
    if isinstance(section, str):
        return {"kind": "text", "text": section}
    if isinstance(section, TextTable):
        return {"kind": "table", **asdict(section)}
    return {
        "kind": "grid",
        "title": section.title,
        "columns": section.columns,
        "headings": section.headings,
        "parts": [
            [
                [hand, [[one.text, one.colour, one.ink, one.marked, one.tip] for one in squares]]
                for hand, squares in hands.items()
            ]
            for hands in section.parts.values()
        ],
        "legend": [[square.text, square.colour, square.ink, meaning] for square, meaning in section.legend],
    }
