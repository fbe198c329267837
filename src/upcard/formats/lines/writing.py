"""A line as a file has it, and as a person would say it."""

from collections.abc import Sequence

from upcard.games.actions import CODES, PLAYS, PREFERENCES
from upcard.games.squares import HANDS, PAIRS, TOTALS, column_names
from upcard.strategy.lines import Line, pairs_first

HOW_TO_PLAY = "Play the first line that fits. If none does, hit."
_VERBS = ("Stand on", "Hit", "Double on", "Split", "Surrender")


def line_text(line: Line, exposed: bool) -> str:
    """Such as `hard 13-21 vs 2-6: S`."""
    rows, columns = line.block
    return f"{'-'.join(_ends(HANDS[rows]))} vs {'-'.join(_ends(column_names(exposed)[columns]))}: {CODES[line.code]}"


def in_words(lines: Sequence[Line], exposed: bool) -> list[str]:
    """Such as `Stand on hard 13 or more against 2 to 6`, in the order that suits HOW_TO_PLAY."""
    return [_sentence(line, column_names(exposed)) for line in pairs_first(lines)]


def _sentence(line: Line, columns: Sequence[str]) -> str:
    play, *fallback = PREFERENCES[CODES[line.code]]
    dealers = columns[line.block[1]]
    against = "anything" if dealers == columns else _spoken(["ace" if name == "A" else name for name in dealers])
    otherwise = "".join(f" (if you can't, {PLAYS[other]})" for other in fallback)
    return f"{_VERBS[play]} {_hands(line)} against {against}{otherwise}"


def _hands(line: Line) -> str:
    names = HANDS[line.block[0]]
    if line.first_row >= PAIRS.start:
        return "a pair of " + _spoken([f"{name.removeprefix('pair ').replace('A', 'ace')}s" for name in names])
    return f"{names[0]} or more" if len(names) > 1 and TOTALS[line.last_row][0] == 21 else _spoken(names)


def _spoken(names: Sequence[str]) -> str:
    return (" or " if len(names) == 2 else " to ").join(_ends(names))


def _ends(names: Sequence[str]) -> list[str]:
    """The last leaves out a word that it shares with the first."""
    word = names[0].rpartition(" ")[0]
    return [names[0], names[-1].removeprefix(f"{word} ")][: len(names)]
