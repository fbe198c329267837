"""A strategy and a game folded into one table of states, with a look-up for each card.

The table is filled by asking the engine, so it holds no rules of its own. It covers one seat, up to a split.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.compiling.jit import inlined, kernel, never_inlined, signed
from upcard.engine.play import choose_at, turns_on_count
from upcard.engine.players import BY_COUNT, COUNT_SLOTS, new_players
from upcard.engine.round import deal_round, take_action
from upcard.engine.state import FINISHED, new_tables
from upcard.games.actions import DOUBLE, SPLIT
from upcard.games.cards import ACE, TEN, VALUE_BITS
from upcard.games.records import NO_HOLE_CARD, Record, Records, record
from upcard.games.rules import Rules
from upcard.games.tables import compiled
from upcard.simulation.fast.splits import plays_by_state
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
_SEARCH = record(states="i8", asked_count="?", trial=_PATH)

# What the player's hand is waiting for.
_HIT_CARD, _DOUBLE_CARD, _DEALER, _HOLE_CARD = range(4)


class Automaton(NamedTuple):
    entries: NDArray[np.uint16]  # by state and card value; flat, as a stride known when compiling is faster
    by_count: NDArray[np.uint16]  # by row and band
    bands: NDArray[np.int64]  # by count slot; the strategy plays alike throughout a band
    split_plays: NDArray[np.uint8]


@lru_cache(maxsize=8)
def build_automaton(strategy: Strategy, rules: Rules) -> Automaton:
    game, players = compiled(rules), new_players([strategy], rules)
    turns = players["turns"][0][players["codes"][0] == BY_COUNT]
    changes = np.isin(range(1, COUNT_SLOTS), turns) | (np.diff(players["insure_at"][0]) != 0)
    bands = np.concatenate([[0], changes.cumsum()])
    slots = np.unique(bands, return_index=True)[1]
    entries = np.zeros((ASK_COUNT, _ROW), np.uint16)
    by_count = np.zeros((ASK_SPLIT - ASK_COUNT, len(slots)), np.uint16)
    search = np.zeros(1, _SEARCH)
    paths = np.zeros(ASK_COUNT, _PATH)
    alike = _alike(game.hands)
    known = np.zeros((alike.max() + 1, len(game.columns), len(game.dealer), 2), np.uint16)
    tables = new_tables(rules, 0)
    rows = _explore(game.record, tables, players, slots, search, (paths, alike, known), entries, by_count)
    entries[1:OUTCOMES] = entries[0]
    entries[SKIP : SKIP + MOST_SKIPPED].T[:] = [EVEN, *range(SKIP, SKIP + MOST_SKIPPED - 1)]
    states = search["states"][0]
    return Automaton(entries[:states].flatten(), by_count[:rows].copy(), bands, plays_by_state(game, players[0]))


def _alike(hands: Records) -> NDArray[np.int64]:
    """By what a hand is waiting for, and its state: a number that it shares with those which have the same future."""
    ends = np.column_stack([hands["pays"], hands["pays_by_look"], hands["in_play"]])
    futures = hands["after"][:, 0], hands["after"][:, 1], ends, np.arange(len(hands))
    numbers = np.array([np.unique(future, axis=0, return_inverse=True)[1] for future in futures])
    return np.asarray(numbers + np.append(0, numbers.max(1)[:-1] + 1).cumsum()[:, None])


@inlined
def next_state(entries: Any, state: Any, card: Any) -> Any:
    return entries[state * np.uint64(_ROW) + (card & np.uint8(VALUE_BITS))]


@kernel
def _explore(
    game: Record,
    tables: Records,
    players: Records,
    slots: Any,
    searches: Records,
    memory: Any,
    entries: Any,
    by_count: Any,
) -> int:
    work = searches[0]
    work.states = SKIP + MOST_SKIPPED
    rows = state = 0
    while state < work.states:
        for value in range(2, ACE + 1):
            work.asked_count = False
            for band in range(len(slots)):
                by_count[rows, band] = _follow(game, tables[0], players[0], slots[band], work, memory, state, value)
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
    game: Record, table: Record, player: Record, slot: int, work: Record, memory: Any, state: int, value: int
) -> Any:
    """Replay the cards and decisions that led to a state, add one card, and see where the engine then stands."""
    never_inlined()
    paths, alike, known = memory
    work.trial = paths[state]
    trial, shoe = work.trial, table.shoe
    trial.cards[trial.size] = value
    trial.size += 1
    for position in range(2 * _LONGEST_ROUND):
        shoe.cards[position] = trial.cards[position] if position < trial.size else TEN
    shoe.position, shoe.shuffled = 0, 2 * _LONGEST_ROUND
    deal_round(game, table)
    while table.phase != FINISHED and shoe.position <= trial.size:
        if table.logged == trial.decisions:
            work.asked_count |= turns_on_count(table, player)
            trial.actions[trial.decisions] = choose_at(table, player, slot)
            trial.decisions += 1
        if trial.actions[table.logged] == SPLIT:
            return ASK_SPLIT + 2 * signed(table.column) + table.seats[0].insured
        take_action(game, table, signed(trial.actions[table.logged]))
    if shoe.position <= trial.size:
        return ASK_ENGINE if game.hands[table.seats[0].hands[0].state].pays_by_look else EVEN + table.seats[0].net
    key = _before_the_missing_card(game, table, trial, alike)
    if not known[key]:
        if work.states == ASK_COUNT:
            return ASK_ENGINE
        known[key] = work.states
        paths[work.states] = trial
        work.states += 1
    return signed(known[key])


@inlined
def _before_the_missing_card(game: Record, table: Record, trial: Record, alike: Any) -> Any:
    """All that the rest of the round can depend on: the two hands' states, the column and insurance."""
    seat, size = table.seats[0], signed(trial.size)
    hand, dealt = seat.hands[0], 3 if game.hole_card == NO_HOLE_CARD else 4
    own = (size + 1) // 2 if size < dealt else min(signed(hand.size), 2 + size - dealt)
    state = dealer = column = 0
    for card in range(size - own):
        dealer = game.dealer[dealer].after[table.dealer.cards[card]]
    if size < dealt:
        waiting = _HOLE_CARD
        for card in range(own):
            state = game.hands[state].after[0, hand.cards[card]]
    elif hand.size > own:
        last = table.log[table.logged - 1]
        waiting, state, column = _DOUBLE_CARD if last.action == DOUBLE else _HIT_CARD, last.state, table.column
    else:
        waiting, state = _DEALER, hand.state
    return alike[waiting, state], signed(column), signed(dealer), signed(seat.insured)
