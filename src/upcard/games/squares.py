"""The axes of a chart: a row for each kind of hand, and a column for each thing the dealer can show."""

from collections.abc import Sequence

from upcard.games.cards import RANK_NAMES, VALUES, total_of

HANDS = (
    *(f"hard {total}" for total in range(4, 22)),
    *(f"soft {total}" for total in range(12, 22)),
    *(f"pair {rank}" for rank in RANK_NAMES),
)
UP_CARDS = RANK_NAMES
EXPOSED_HANDS = (*(f"hard {total}" for total in range(4, 21)), *(f"soft {total}" for total in range(12, 21)))

ROWS = len(HANDS)
MAX_COLUMNS = len(EXPOSED_HANDS)

# Add one of these to a total or a card value to get its row or column.
HARD_ROW, SOFT_ROW, PAIR_ROW = -4, 6, 26
UP_COLUMN, HARD_COLUMN, SOFT_COLUMN = -2, -4, 5

FIRST_SOFT, FIRST_PAIR = SOFT_ROW + 12, PAIR_ROW + 2
PARTS = {"hard": range(FIRST_SOFT), "soft": range(FIRST_SOFT, FIRST_PAIR), "pairs": range(FIRST_PAIR, ROWS)}


def column_names(exposed: bool) -> tuple[str, ...]:
    return EXPOSED_HANDS if exposed else UP_CARDS


def short_column(name: str) -> str:
    return name.replace("hard ", "").replace("soft ", "s")


def total_row(total: int, soft: bool) -> int:
    return total + (SOFT_ROW if soft else HARD_ROW)


def column_of(shown: Sequence[int]) -> int:
    """The column for the values of the dealer's one or two face-up cards."""
    if len(shown) == 1:
        return shown[0] + UP_COLUMN
    total, soft = total_of(shown)
    return total + (SOFT_COLUMN if soft else HARD_COLUMN)


def column_total(name: str) -> tuple[int, bool]:
    """What the dealer shows, and whether it is soft. A lone ace is a soft 11."""
    return (11, True) if name == "A" else (int(name.split()[-1]), name.startswith("soft"))


TOTALS = (
    *((total, False) for total in range(4, 22)),
    *((total, True) for total in range(12, 22)),
    *(total_of([value, value]) for value in VALUES),
)
"""Each row's total, and whether it is soft."""

UNSPLIT_ROW = tuple(total_row(total, soft) for total, soft in TOTALS)
"""For each row, the hard or soft row of the same total."""
