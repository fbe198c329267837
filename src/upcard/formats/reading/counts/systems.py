"""What a file of indices or bets says of the count that they go by."""

import re

from upcard.formats.reading.cells import joined
from upcard.formats.reading.content import Content
from upcard.strategy.count import COUNT_SYSTEMS, DeckCount

NAMED_COUNTS = [name for name in COUNT_SYSTEMS if name != "ace-five"]  # which is also a hand


def spellings_of(name: str) -> str:
    return name.replace("-", "[- ]?")


def other_count(content: Content, kept: DeckCount) -> str:
    """A warning, if the file is for another count than the one that is `kept`."""
    rows = (row for sheet in content.sheets for row in (*sheet.prose, *sheet.rows))
    words = " ".join([str(content.nested), *(joined(row.cells) for row in rows)]).lower().replace("_", " ")
    named, own = [name for name in NAMED_COUNTS if re.search(rf"\b{spellings_of(name)}\b", words)], kept.system.name
    if named and own not in named and own in COUNT_SYSTEMS:
        return f"{content.source} names the count {named[0]}, but is played by {own}: choose its count with --count"
    if kept.divided and re.search(r"running|\brc\b", words) and not re.search(r"true ?count|\btc\b", words):
        return (
            f"{content.source} gives running counts, but is played by the true count of {own}: "
            "choose its count with --count, or use --count-set true_count=no"
        )
    return ""
