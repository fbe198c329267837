"""Looking at where a command will write, before it does the work."""

import logging
from pathlib import Path


def prepare(path: Path | None) -> None:
    """Refuse a file that can't be written, and say if one will be replaced."""
    from upcard.storage.files import check_destination, exists

    if path is not None:
        check_destination(path)
        if exists(path):
            logging.getLogger("upcard").info("%s exists, and will be replaced.", path)
