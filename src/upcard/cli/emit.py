"""Printing a result on standard output, which holds nothing else."""

import json
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from upcard.api.result import Result

_PIPE_WIDTH = 120


def emit(result: "Result", as_json: bool) -> None:
    from rich.console import Console

    from upcard.api.result import sections_of
    from upcard.reporting.terminal import show_sections

    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        show_sections(Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH), sections_of(result))
