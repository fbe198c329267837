"""Upcard's errors and warnings, as the pages tell them."""

import os
import re
from pathlib import Path

_IN_OTHER_WORDS = {
    r"; choose that game with --game or --rule": "",
    r" with --game\b": "",
    r"another --out\b": "another name",
    r"To use them: --bet ": "As a bet, for a strategy test: ",
    r"'upcard resume'": "continuing the run",
}
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*)(?![\w'-]|\.\w)")


def for_the_page(message: object, data: Path) -> str:
    """Without the command line's words. A page's field is labelled as its flag is named, so `--codes` is “Codes”."""
    text = str(message).replace(f"{data}{os.sep}", "")
    for pattern, words in _IN_OTHER_WORDS.items():
        text = re.sub(pattern, words, text)
    return _FLAG.sub(lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", text)
