"""The fast path: several shoes go through the automaton side by side, so the processor never waits on one card.

Splits, and the round that passes the cut, are handed to the engine.
"""

from typing import Any

import numpy as np

from upcard.cards import DECK_SIZE, VALUE_BITS
from upcard.engine.counting import count_slot
from upcard.engine.play import play_round
from upcard.engine.shoe import open_shoe, shuffle_up_to
from upcard.engine.state import PEEK, Record, Records, record
from upcard.jit import kernel, never_inlined, signed
from upcard.rules import MAX_DECKS, Rules
from upcard.simulation.automaton import ASK_COUNT, ASK_ENGINE, MOST_SKIPPED, OUTCOMES, PLAYED_BY_ENGINE, SKIP
from upcard.simulation.ledger import BET, NET, ROUNDS, SQUARES, close_shoe, enter_count, enter_round
from upcard.strategy.strategy import Strategy

LANES = 8
_MOST_CARDS = MAX_DECKS * DECK_SIZE
_MOST_ROUNDS = _MOST_CARDS // 4 + 2
_LEAST_CUT = 16
_IDLE = SKIP + MOST_SKIPPED - 1
_ONE = np.uint64(1)

LANE = record(
    cut="i8",
    engine_rounds="i8",
    engine_position="i8",  # where the engine last left the shoe
    engine_nets=("i4", _MOST_ROUNDS),
    starts=("u2", _MOST_ROUNDS),
    states=("u2", _MOST_CARDS + 1),  # these three are by position, before its card is dealt
    playing=("f8", _MOST_CARDS + 1),
    betting=("f8", _MOST_CARDS + 1),
)


def suits_fast_path(strategy: Strategy, rules: Rules, seats: int) -> bool:
    deep = rules.decks != "infinite" and rules.penetration[0] * rules.decks * DECK_SIZE >= _LEAST_CUT + rules.burn_cards
    plain = not (strategy.chart.mixed or strategy.bet.follows_luck)
    return deep and plain and seats == strategy.bet.most_spots == 1


@kernel
def race_shoes(
    tables: Records,
    lanes: Records,
    players: Records,
    seating: Any,
    automaton: Any,
    first: int,
    rows: Any,
    ledgers: Records,
) -> None:
    """Play one shoe for each row, from shoe `first` on, with just the results that `play_shoes` would give."""
    entries, by_count, bands, payouts = automaton
    for row in range(0, len(rows), LANES):
        deepest = 0
        for number in range(LANES):
            _load(lanes[number], tables[number].shoe, players[0].counter, first + row + number)
            deepest = max(deepest, lanes[number].cut)
        for position in range(np.uint64(tables[0].shoe.burn), np.uint64(deepest)):
            asking = 0
            for number in range(LANES):
                states = lanes[number].states
                entry = entries[states[position], tables[number].shoe.cards[position] & np.uint8(VALUE_BITS)]
                states[position + _ONE] = entry
                asking |= (entry >= ASK_COUNT) << number
            while asking:
                number = _LOWEST_BIT[asking]
                asking &= asking - 1
                _answer(lanes[number], tables[number], players, seating, by_count, bands, signed(position) + 1)
        for number in range(min(LANES, len(rows) - row)):
            _enter_shoe(lanes[number], tables[number], players, seating, payouts, rows[row + number], ledgers[0])


_LOWEST_BIT = np.array([(bits & -bits).bit_length() - 1 for bits in range(1 << LANES)])


@kernel
def _load(lane: Record, shoe: Record, counter: Record, number: int) -> None:
    never_inlined()
    open_shoe(shoe, number)
    shuffle_up_to(shoe, min(shoe.cut + 6, shoe.size))
    lane.cut, lane.engine_position = shoe.cut, shoe.position
    lane.engine_rounds = lane.states[shoe.position] = 0
    if counter.counts:
        playing = betting = counter.start
        for position in range(np.uint64(shoe.position), np.uint64(shoe.cut)):
            rank = np.uint64((shoe.cards[position] & VALUE_BITS) - 2)
            lane.playing[position], lane.betting[position] = playing, betting
            playing += counter.playing_values[rank]
            betting += counter.betting_values[rank]


@kernel
def _answer(
    lane: Record, table: Record, players: Records, seating: Any, by_count: Any, bands: Any, position: int
) -> None:
    """Put a true state in place of an entry that asks for the count or for the engine."""
    shoe, counter, entry = table.shoe, players[0].counter, lane.states[position]
    if position >= lane.cut or lane.engine_position >= lane.cut:
        lane.states[position] = _IDLE
        return
    start = position - 3
    while lane.states[start] >= OUTCOMES:
        start -= 1
    if entry != ASK_ENGINE:
        running, unseen = lane.playing[position], signed(shoe.size + shoe.burn) - position
        if table.rules.hole_card == PEEK:
            running -= counter.playing_values[(shoe.cards[start + 3] & VALUE_BITS) - 2]
            unseen += 1
        entry = by_count[entry - ASK_COUNT, bands[count_slot(counter, running, unseen)]]
    if entry == ASK_ENGINE:
        _play_on_engine(lane, table, players, seating, start)
        to_skip = lane.engine_position - position
        entry = SKIP + to_skip - 1 if to_skip else PLAYED_BY_ENGINE
    lane.states[position] = entry


@kernel
def _play_on_engine(lane: Record, table: Record, players: Records, seating: Any, start: int) -> None:
    never_inlined()
    shoe = table.shoe
    if players[0].counter.counts:
        for position in range(np.uint64(lane.engine_position), np.uint64(start)):
            shoe.seen[shoe.cards[position] & np.uint8(VALUE_BITS)] += 1
    shoe.position = start
    play_round(table, players, seating)
    lane.engine_nets[lane.engine_rounds] = table.seats[0].net
    lane.engine_rounds += 1
    lane.engine_position = lane.cut if shoe.restocked else shoe.position


@kernel
def _enter_shoe(
    lane: Record, table: Record, players: Records, seating: Any, payouts: Any, row: Any, ledger: Record
) -> None:
    never_inlined()
    shoe, player, states, starts = table.shoe, players[0], lane.states, lane.starts
    rounds = np.uint64(0)
    for position in range(np.uint64(shoe.burn), np.uint64(lane.cut)):
        starts[rounds] = position
        rounds += np.uint64(states[position] < OUTCOMES)
    if lane.engine_position < lane.cut:
        _play_on_engine(lane, table, players, seating, signed(starts[rounds - _ONE]))
    starts[rounds] = lane.cut
    states[lane.cut] = PLAYED_BY_ENGINE
    if player.counter.counts:
        from_engine = 0
        for number in range(rounds):
            outcome = states[starts[number + _ONE]]
            ticks = payouts[outcome] + lane.engine_nets[from_engine] * (outcome == PLAYED_BY_ENGINE)
            from_engine += outcome == PLAYED_BY_ENGINE
            start = starts[number]
            slot = count_slot(player.counter, lane.betting[start], signed(shoe.size + shoe.burn) - start)
            amount = float(player.bettor.stakes[slot])
            enter_round(row, amount * ticks, amount)
            enter_count(ledger, slot, ticks)
        close_shoe(ledger, row[ROUNDS])
    else:
        net = squares = 0
        for number in range(rounds):
            ticks = payouts[states[starts[number + _ONE]]]
            net, squares = net + ticks, squares + ticks * ticks
        for ticks in lane.engine_nets[: lane.engine_rounds]:
            net, squares = net + ticks, squares + ticks * ticks
        amount = float(player.bettor.least)
        row[ROUNDS], row[BET] = rounds, amount * rounds
        row[NET], row[SQUARES] = amount * net, amount * amount * squares
