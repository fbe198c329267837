"""A strategy and a game folded into one table of states, with a look-up for each card.

The table is filled by asking the engine, so it holds no rules of its own. It covers one seat, up to a split.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.cards import ACE, VALUE_BITS
from upcard.engine.hands import add, clear, is_two_card_21
from upcard.engine.play import choose_at, turns_on_count
from upcard.engine.players import new_players
from upcard.engine.round import deal_round, take_action
from upcard.engine.state import FINISHED, HAND, NO_HOLE_CARD, Record, Records, new_tables, record
from upcard.jit import inlined, kernel, never_inlined, signed
from upcard.rules import Rules
from upcard.simulation.splits import build_split_hands
from upcard.strategy.codes import SPLIT
from upcard.strategy.strategy import Strategy

# An entry is the next state. The first states all begin a round: EVEN + n, if the last one won n ticks.
# Then come states that let go by the cards of a round that was played apart: SKIP + n has n + 1 to go.
# From ASK_COUNT up, an entry is a row of `by_count` instead. From ASK_SPLIT up, it is twice the column of a pair
# that is split, plus one if it is insured. ASK_ENGINE hands the round over.
OUTCOMES = SKIP = 2048
EVEN = OUTCOMES // 2
MOST_SKIPPED = 128
ASK_COUNT, ASK_SPLIT, ASK_ENGINE = 0x8000, 0xFF00, 0xFFFF

_ROW = ACE + 1
_LONGEST_ROUND = 48
_PATH = record(size="u1", decisions="u1", cards=("u1", _LONGEST_ROUND), actions=("u1", _LONGEST_ROUND))
_WORKSHOP = record(states="i8", asked_count="?", player=HAND, dealer=HAND, trial=_PATH)


class Automaton(NamedTuple):
    entries: NDArray[np.uint16]  # by state and card value; flat, as a stride known when compiling is faster
    by_count: NDArray[np.uint16]  # by row and band
    bands: NDArray[np.int64]  # by count slot; the strategy plays alike throughout a band
    split_hands: NDArray[np.uint8]


@lru_cache(maxsize=8)
def build_automaton(strategy: Strategy, rules: Rules) -> Automaton:
    players = new_players([strategy], rules)
    changes = np.diff(players["code_at"][0]).any((0, 1)) | (np.diff(players["insure_at"][0]) != 0)
    bands = np.concatenate([[0], changes.cumsum()])
    slots = np.unique(bands, return_index=True)[1]
    entries = np.zeros((ASK_COUNT, _ROW), np.uint16)
    by_count = np.zeros((ASK_SPLIT - ASK_COUNT, len(slots)), np.uint16)
    workshop = np.zeros(1, _WORKSHOP)
    paths = np.zeros(ASK_COUNT, _PATH)
    known = np.zeros(1 << 24, np.uint16)
    rows = _explore(new_tables(rules, 0), players, slots, workshop, paths, known, entries, by_count)
    entries[1:OUTCOMES] = entries[0]
    entries[SKIP : SKIP + MOST_SKIPPED].T[:] = [EVEN, *range(SKIP, SKIP + MOST_SKIPPED - 1)]
    states = workshop["states"][0]
    return Automaton(entries[:states].flatten(), by_count[:rows].copy(), bands, build_split_hands(players, rules))


@inlined
def next_state(entries: Any, state: Any, card: Any) -> Any:
    return entries[state * np.uint64(_ROW) + (card & np.uint8(VALUE_BITS))]


@kernel
def _explore(
    tables: Records,
    players: Records,
    slots: Any,
    workshops: Records,
    paths: Records,
    known: Any,
    entries: Any,
    by_count: Any,
) -> int:
    work = workshops[0]
    work.states = SKIP + MOST_SKIPPED
    rows = state = 0
    while state < work.states:
        for value in range(2, ACE + 1):
            work.asked_count = False
            for band in range(len(slots)):
                by_count[rows, band] = _follow(tables[0], players[0], slots[band], work, paths, known, state, value)
                if not work.asked_count:
                    break
            if not work.asked_count:
                entries[state, value] = by_count[rows, 0]
            elif rows + 1 < len(by_count):
                entries[state, value] = ASK_COUNT + rows
                rows += 1
            else:
                entries[state, value] = ASK_ENGINE
        state = max(state + 1, SKIP + MOST_SKIPPED)
    return rows


@kernel
def _follow(
    table: Record, player: Record, slot: int, work: Record, paths: Records, known: Any, state: int, value: int
) -> Any:
    """Replay the cards and decisions that led to a state, add one card, and see where the engine then stands."""
    never_inlined()
    work.trial = paths[state]
    trial, shoe = work.trial, table.shoe
    trial.cards[trial.size] = value
    trial.size += 1
    for position in range(2 * _LONGEST_ROUND):
        shoe.cards[position] = trial.cards[position] if position < trial.size else 10
    shoe.position, shoe.shuffled = 0, 2 * _LONGEST_ROUND
    deal_round(table)
    while table.phase != FINISHED and shoe.position <= trial.size:
        if table.logged == trial.decisions:
            work.asked_count |= turns_on_count(table, player)
            trial.actions[trial.decisions] = choose_at(table, player, slot)
            trial.decisions += 1
        if trial.actions[table.logged] == SPLIT:
            return ASK_SPLIT + 2 * signed(table.column) + table.seats[0].insured
        take_action(table, signed(trial.actions[table.logged]))
    if shoe.position <= trial.size:
        return EVEN + table.seats[0].net
    key = _what_matters(table, work)
    if not known[key]:
        known[key] = work.states
        paths[work.states] = trial
        work.states += 1
    return signed(known[key])


@kernel
def _what_matters(table: Record, work: Record) -> Any:
    """All about the trial's cards that the rest of the round can depend on, packed into 24 bits."""
    cards, size = work.trial.cards, signed(work.trial.size)
    dealt = 3 if table.rules.hole_card == NO_HOLE_CARD else 4
    if size < dealt:
        low, high = min(cards[0], cards[2]), max(cards[0], cards[2])
        return 1 << 23 | signed(low) << 8 | signed(high) << 4 | signed(cards[1])
    seat = table.seats[0]
    hand, mine, dealers = seat.hands[0], work.player, work.dealer
    clear(mine)
    clear(dealers)
    for position in range(min(hand.size, 2 + size - dealt)):
        add(mine, hand.cards[position])
    for position in range(size - mine.size):
        add(dealers, table.dealer.cards[position])
    drawing = hand.size > mine.size
    key = signed(mine.total) if drawing else min(max(signed(mine.total), 16), 22)
    key = key << 5 | (table.column if drawing else 0)
    key = key << 5 | dealers.total
    for flag in (
        drawing,
        drawing and mine.soft > 0,
        dealers.soft > 0,
        dealers.size == 1,
        is_two_card_21(mine),
    ):
        key = key << 1 | flag
    return key << 3 | (hand.stake == 2) << 2 | seat.insured << 1 | hand.surrendered
