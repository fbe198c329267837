"""Writing a finished round into a tally: the classic counts of hands won, lost and tied, and where each draw led."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.compiling.jit import inlined, kernel, never_inlined, signed
from upcard.games.actions import (
    DECLINE,
    DOUBLE,
    HIT,
    INSURE,
    MAY_DECLINE,
    MAY_DOUBLE,
    MAY_INSURE,
    PLAYS,
    SPLIT,
    STAND,
    SURRENDER,
)
from upcard.games.records import Record, Records, record
from upcard.games.squares import FIRST_PAIR, MAX_COLUMNS, ROWS, UNSPLIT_ROW

OUTCOMES = WON, LOST, TIED = range(3)
INSURED_OUTCOMES = *_, BOTH_NATURALS, DEALER_NATURAL = range(5)

OUTCOME_COUNTS = record(
    plays=("i8", (ROWS, MAX_COLUMNS, len(PLAYS), len(OUTCOMES))),
    visits=("i8", (ROWS, MAX_COLUMNS)),
    could_double=("i8", (ROWS, MAX_COLUMNS)),
    insured=("i8", (ROWS, len(INSURED_OUTCOMES))),
    declined=("i8", (ROWS, len(OUTCOMES))),
)

# The same square offers different actions at different stages of a hand.
STAGES = BEFORE_PEEK, DEALT, DRAWN, DEALT_AFTER_SPLIT, DRAWN_AFTER_SPLIT = range(5)
# For each action: how often it was legal and was tried, and the rewards in ticks, and their squares, of hands it ended.
ACTION_SUMS = OFFERED, TRIED, REWARD, REWARD_SQUARED = range(4)
TRANSITIONS = BY_HIT, BY_SPLIT = range(2)

TallyArrays = tuple[Records, NDArray[np.int64], NDArray[np.int64]]
"""A tally as kernels take it: its counts, action sums and transitions."""

_UNSPLIT_ROW = np.array(UNSPLIT_ROW)


def new_counts() -> Records:
    return np.zeros(1, OUTCOME_COUNTS)


def as_numbers(counts: Records) -> NDArray[np.int64]:
    """A flat view, for adding and saving."""
    return counts.view(np.int64)


def new_paths(columns: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By stage, row and column: each action's sums; and how often a hit or a split led to each row."""
    squares = len(STAGES), ROWS, columns
    action_sums = np.zeros((*squares, len(PLAYS), len(ACTION_SUMS)), np.int64)
    return action_sums, np.zeros((*squares, len(TRANSITIONS), ROWS), np.int64)


@inlined
def stage_of(legal: int, size: int, hands: int) -> int:
    return BEFORE_PEEK if legal & MAY_DECLINE else DEALT + (size > 2) + 2 * (hands > 1)


@inlined
def outcome_of(net: int) -> int:
    return (net < 0) * LOST + (net == 0) * TIED


@inlined
def tally_round(game: Record, table: Record, tally: TallyArrays) -> None:
    counts, action_sums, transitions = tally
    count_round(game, table, counts[0])
    if action_sums.size:
        trace_round(game, table, action_sums, transitions)


@kernel
def count_round(game: Record, table: Record, counts: Record) -> None:
    """Credit each hand's result to every decision that was made in it."""
    never_inlined()
    for number in range(table.logged):
        decision = table.log[number]
        seat, column, action = table.seats[decision.seat], table.column, decision.action
        row = game.hands[decision.state].plain_row
        if decision.legal & MAY_INSURE:
            _count_insurance(game, table, seat, action == INSURE, row, counts)
        elif action == SPLIT:
            counts.visits[row, column] += 1
            family = _hands_split_from(table, number)
            for index in range(seat.count):
                counts.plays[row, column, SPLIT, outcome_of(seat.hands[index].net)] += family >> index & 1
        elif action != DECLINE and not game.hands[decision.state].doubled:
            outcome = outcome_of(seat.hands[decision.hand].net)
            if row >= FIRST_PAIR:
                counts.visits[row, column] += 1
                counts.plays[row, column, action, outcome] += 1
            total = _UNSPLIT_ROW[row]
            counts.visits[total, column] += 1
            counts.plays[total, column, action, outcome] += 1
            counts.could_double[total, column] += decision.legal & MAY_DOUBLE > 0


@inlined
def _count_insurance(game: Record, table: Record, seat: Record, insured: bool, row: int, counts: Record) -> None:
    net = 0
    for index in range(seat.count):
        net += seat.hands[index].net
    if not insured:
        counts.declined[row, outcome_of(net)] += 1
    elif game.dealer[table.dealer.state].natural:
        counts.insured[row, BOTH_NATURALS if game.hands[seat.hands[0].state].natural else DEALER_NATURAL] += 1
    else:
        counts.insured[row, outcome_of(net)] += 1


@inlined
def _hands_split_from(table: Record, number: int) -> Any:
    """One bit for each hand that came of a split, resplits included. A split's new hand is the seat's last."""
    seat = table.log[number].seat
    family = 1 << table.log[number].hand
    for later in range(number, table.logged):
        decision = table.log[later]
        if decision.seat == seat and decision.action == SPLIT and family >> decision.hand & 1:
            family |= 1 << decision.hands
    return family


@kernel
def trace_round(game: Record, table: Record, action_sums: Any, transitions: Any) -> None:
    """Note where each decision led: to another square, or to the hand's result. Declining early surrender is a HIT."""
    never_inlined()
    # Where a natural takes only the first bet, play makes no difference to it, just as if the dealer had peeked.
    moot = game.dealer[table.dealer.state].natural and not game.natural_takes_all
    for number in range(table.logged):
        decision = table.log[number]
        stage = stage_of(decision.legal, decision.size, decision.hands)
        if decision.legal & MAY_INSURE or (moot and stage != BEFORE_PEEK):
            continue
        square = action_sums[stage, decision.row, table.column]
        legal = decision.legal | (stage == BEFORE_PEEK) << HIT
        for play in range(SURRENDER + 1):
            square[play, OFFERED] += legal >> play & 1
        action = HIT if decision.action == DECLINE else signed(decision.action)
        hands, onward = table.seats[decision.seat].hands, transitions[stage, decision.row, table.column]
        hand = hands[decision.hand]
        row = -1 if moot else _next_row(table, number, decision.hand)
        if action == SPLIT:
            other = _next_row(table, number, decision.hands)
            _try(square, SPLIT, hand.net * (row < 0) + hands[decision.hands].net * (other < 0))
            onward[BY_SPLIT, row] += row >= 0
            onward[BY_SPLIT, other] += other >= 0
        elif row >= 0:
            _try(square, HIT, 0)
            onward[BY_HIT, row] += 1
        elif stage == BEFORE_PEEK or action == STAND or action == SURRENDER:
            _try(square, action, hand.net)
        else:
            # A draw that ends the hand: its card is a try at hitting, and what follows is a try at standing.
            end = game.hands[hand.state]
            if action == DOUBLE:
                _try(square, DOUBLE, hand.net)
            _try(square, HIT, -game.ticks * (end.total > 21))
            if end.total <= 21:
                row = signed(end.row)
                onward[BY_HIT, row] += 1
                _try(action_sums[stage_of(0, 3, decision.hands), row, table.column], STAND, hand.net // end.stake)


@inlined
def _try(square: Any, action: int, ticks: int) -> None:
    square[action, TRIED] += 1
    square[action, REWARD] += ticks
    square[action, REWARD_SQUARED] += ticks * ticks


@inlined
def _next_row(table: Record, number: int, hand: int) -> Any:
    for later in range(number + 1, table.logged):
        decision = table.log[later]
        if decision.seat == table.log[number].seat and decision.hand == hand and not decision.legal & MAY_INSURE:
            return signed(decision.row)
    return -1
