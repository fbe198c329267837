"""Split rounds on the fast path. Each hand goes through a small table, which is filled by asking the engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.cards import ACE, TEN, VALUE_BITS
from upcard.engine.hands import add, clear
from upcard.engine.play import choose_at, turns_on_count
from upcard.engine.round import take_action
from upcard.engine.settle import finish
from upcard.engine.state import NO_HOLE_CARD, PLAY, Record, Records, new_tables
from upcard.jit import inlined, kernel, signed
from upcard.rules import Rules
from upcard.strategy.codes import DOUBLE, HIT, SPLIT
from upcard.strategy.squares import MAX_COLUMNS

# A hand's state is a stage, a flag and a total. The flag says that a lone card may be split again,
# that a hand which is drawing is soft, and that one which is done was doubled.
_LONE_CARD, _HITTING, _DOUBLING, _DONE = range(0, 256, 64)
_FLAG, _TOTAL = 32, 31
_SPLITS_AGAIN, _NEEDS_COUNT = _DONE, _DONE + 1


def build_split_hands(players: Records, rules: Rules) -> NDArray[np.uint8]:
    """The next state of a hand that came from a split, by column, state and card value."""
    entries = np.zeros((MAX_COLUMNS, _DONE, ACE + 1), np.uint8)
    _explore(new_tables(rules, 0), players, entries)
    return entries


@inlined
def play_split(table: Record, entries: Any, start: int, column: int, insured: int) -> bool:
    """Play the round at `start`, whose pair is split. Gives up if it needs the count, or cards not yet shuffled."""
    shoe, seat, dealer = table.shoe, table.seats[0], table.dealer
    clear(dealer)
    add(dealer, shoe.cards[start + 1])
    if table.rules.hole_card != NO_HOLE_CARD:
        add(dealer, shoe.cards[start + 3])
    position = np.uint64(start + 2 + dealer.size)
    hands, played = 2, 0
    while played < hands:
        state = np.uint8(shoe.cards[start] & VALUE_BITS | _FLAG * (hands < table.rules.max_hands))
        while state < _DONE:
            if position >= shoe.shuffled:
                return False
            state = entries[np.uint64(column), state, shoe.cards[position] & np.uint8(VALUE_BITS)]
            position += np.uint64(1)
        if state == _NEEDS_COUNT:
            return False
        hand = seat.hands[played]
        hand.total, hand.stake, hand.surrendered = state & _TOTAL, 1 + (state & _FLAG > 0), False
        hands += state == _SPLITS_AGAIN
        played += state != _SPLITS_AGAIN
    seat.count, seat.insured = hands, insured
    shoe.round_start, shoe.position = start, position
    finish(table)
    return True


@kernel
def _explore(tables: Records, players: Records, entries: Any) -> None:
    for column in range(MAX_COLUMNS):
        for state in range(_DONE):
            if 2 <= state & _TOTAL <= 20:
                for value in range(2, ACE + 1):
                    entries[column, state, value] = _follow(tables[0], players[0], column, state, value)


@kernel
def _follow(table: Record, player: Record, column: int, state: int, value: int) -> Any:
    """Seat a split hand in a state, give it a card, and see what the engine and the player make of it."""
    stage, flag, total = state & ~(_FLAG | _TOTAL), state & _FLAG > 0, state & _TOTAL
    seat, shoe = table.seats[0], table.shoe
    hand = seat.hands[0]
    clear(hand)
    if stage == _LONE_CARD:
        add(hand, min(total, ACE))
    else:
        hand.total, hand.soft, hand.size, hand.cards[0] = total, flag, 2, TEN
    seat.count = 2 if flag else table.rules.max_hands
    for index in range(1, seat.count):
        seat.hands[index].size, seat.hands[index].finished = 2, True
    table.dealer.total, table.dealer.size = 20, 2
    table.phase, table.column = PLAY, column
    table.turn = table.hand = table.logged = shoe.position = 0
    shoe.cards[0], shoe.shuffled = value, 1
    take_action(table, DOUBLE if stage == _DOUBLING else HIT)
    if table.phase == PLAY:
        if turns_on_count(table, player):
            return _NEEDS_COUNT
        action = choose_at(table, player, 0)
        if action == SPLIT:
            return _SPLITS_AGAIN
        if action == HIT or action == DOUBLE:
            return (_HITTING if action == HIT else _DOUBLING) + _FLAG * (hand.soft > 0) + signed(hand.total)
    return _DONE + _FLAG * (hand.stake == 2) + signed(hand.total)
