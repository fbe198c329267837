"""Commands that Upcard prints for the user to type."""

import re
import shlex
import sys


def command_line(*words: object) -> str:
    texts = ["upcard", *map(str, words)]
    if sys.platform != "win32":
        return shlex.join(texts)
    # cmd.exe knows no single quotes, and subprocess.list2cmdline leaves & and ( bare. No path holds a double quote.
    return " ".join(text if re.fullmatch(r"[\w\\/.:=-]+", text) else f'"{text}"' for text in texts)
