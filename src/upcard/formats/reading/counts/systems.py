"""What a file of indices or bets says of the count that they go by."""

import re

from upcard.formats.reading.cells import joined
from upcard.formats.reading.content import Content
from upcard.strategy.count import COUNT_SYSTEMS
from upcard.strategy.index_set import CountHints

NAMED_COUNTS = [name for name in COUNT_SYSTEMS if name != "ace-five"]  # which is also a hand


def spellings_of(name: str) -> str:
    return name.replace("-", "[- ]?")


def hints_in(content: Content) -> CountHints:
    rows = (row for sheet in content.sheets for row in (*sheet.prose, *sheet.rows))
    words = " ".join([str(content.nested), *(joined(row.cells) for row in rows)]).lower().replace("_", " ")
    names = tuple(name for name in NAMED_COUNTS if re.search(rf"\b{spellings_of(name)}\b", words))
    is_running = bool(re.search(r"running|\brc\b", words)) and not re.search(r"true ?count|\btc\b", words)
    return CountHints(content.source, names, is_running)
