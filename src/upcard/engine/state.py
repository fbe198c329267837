"""A table's whole state as one flat record, which kernels pass as a single pointer."""

from math import lcm
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from upcard.cards import DECK_SIZE
from upcard.rules import MAX_DECKS, MAX_HANDS, MAX_SEATS, Rules

Record: TypeAlias = Any
"""One element of a structured array; kernels reach its fields as attributes."""
Records: TypeAlias = NDArray[np.void]

EARLY_SURRENDER, INSURANCE, PLAY, FINISHED = range(4)
PEEK, NO_HOLE_CARD, EXPOSED = range(3)

MAX_CARDS = 22
MAX_DECISIONS = MAX_SEATS * (MAX_HANDS * MAX_CARDS + 2)


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# Results are whole numbers of ticks. A bet is `ticks` of them, chosen so that every payout divides evenly.
RULES = record(
    ticks="i4",
    natural_pays="i4",
    tied_natural_pays="i4",
    doubling_hard="u4",  # one bit for each total that may double
    doubling_soft="u4",
    hole_card="u1",
    hits_soft_17="?",
    natural_takes_all="?",
    double_after_split="?",
    double_after_hit="?",
    max_hands="u1",
    resplit_aces="?",
    hit_split_aces="?",
    surrender="?",
    surrender_early="?",
    surrender_against_ace="?",
    loses_ties="?",
    insurance="?",
)

SHOE = record(
    stream="u8",
    number="i8",  # of this shoe in its stream
    key="u8",
    least_cut="f8",
    most_cut="f8",
    size="u4",  # 0 for an infinite shoe
    burn="u4",
    cut="u4",
    position="u4",
    round_start="u4",
    shuffled="u4",  # cards before this position are in their final order
    restocked="?",
    seen=("i2", 12),  # by card value, since the shuffle
    cards=("u1", MAX_DECKS * DECK_SIZE),
)

HAND = record(
    net="i4",
    total="u1",
    soft="u1",
    size="u1",
    stake="u1",
    finished="?",
    surrendered="?",
    cards=("u1", MAX_CARDS),
)

SEAT = record(net="i4", count="u1", insured="?", hands=(HAND, MAX_HANDS))

DECISION = record(seat="u1", hand="u1", row="u1", size="u1", legal="u1", action="u1", hands="u1")

TABLE = record(
    rules=RULES,
    phase="u1",
    seated="u1",
    turn="u1",  # whose decision it is: the seat, and which of its hands
    hand="u1",
    legal="u1",  # what that decision offers, and the square of a chart that it falls in
    row="u1",
    column="u1",
    hole_hidden="?",
    logged="u4",
    dealer=HAND,
    seats=(SEAT, MAX_SEATS),
    shoe=SHOE,
    log=(DECISION, MAX_DECISIONS),
)


def ticks_per_bet(rules: Rules) -> int:
    return lcm(2, rules.blackjack_pays.denominator)


def new_tables(rules: Rules, stream: int, count: int = 1, seats: int = 1) -> Records:
    """Tables between rounds, each due to open the first shoe of the stream."""
    tables = np.zeros(count, TABLE)
    tables["phase"] = FINISHED
    tables["seated"] = seats
    for field, value in _rule_fields(rules).items():
        tables["rules"][field] = value
    shoes = tables["shoe"]
    shoes["stream"] = stream
    shoes["number"] = -1
    if rules.decks != "infinite":
        shoes["size"] = rules.decks * DECK_SIZE
        shoes["burn"] = rules.burn_cards
        shoes["least_cut"], shoes["most_cut"] = (share * rules.decks * DECK_SIZE for share in rules.penetration)
    return tables


def _rule_fields(rules: Rules) -> dict[str, int]:
    ticks = ticks_per_bet(rules)
    natural_pays = int(rules.blackjack_pays * ticks)
    return {
        "ticks": ticks,
        "natural_pays": natural_pays,
        "tied_natural_pays": {"push": 0, "player": natural_pays, "dealer": -ticks}[rules.tied_blackjack],
        "doubling_hard": sum(rules.doubles_on(total, False) << total for total in range(21)),
        "doubling_soft": sum(rules.doubles_on(total, True) << total for total in range(21)),
        "hole_card": {"peek": PEEK, "none": NO_HOLE_CARD, "exposed": EXPOSED}[rules.hole_card],
        "hits_soft_17": rules.soft_17 == "hit",
        "natural_takes_all": rules.natural_takes_all,
        "double_after_split": rules.double_after_split,
        "double_after_hit": rules.double_after_hit,
        "max_hands": rules.max_hands,
        "resplit_aces": rules.resplit_aces,
        "hit_split_aces": rules.hit_split_aces,
        "surrender": rules.surrender != "none",
        "surrender_early": rules.surrenders_early,
        "surrender_against_ace": rules.surrender != "early-ten",
        "loses_ties": rules.ties == "dealer",
        "insurance": rules.offers_insurance,
    }
