"""The fast path: several shoes go through the automaton side by side, so the processor never waits on one card.

Splits are played apart, and whatever the tables can't settle is handed to the engine.
"""

from typing import Any

import numpy as np

from upcard.compiling.jit import INTERPRETED, inlined, kernel, never_inlined, signed
from upcard.engine.counting import count_slot
from upcard.engine.play import play_round
from upcard.engine.shoe import open_shoe, shuffle_up_to
from upcard.games.cards import VALUE_BITS
from upcard.games.records import PEEK, Record, Records, record
from upcard.games.rules import MAX_SHOE, Rules
from upcard.games.tables import compiled
from upcard.simulation.fast.automaton import (
    ASK_COUNT,
    ASK_ENGINE,
    ASK_SPLIT,
    EVEN,
    MOST_SKIPPED,
    OUTCOMES,
    SKIP,
    next_state,
)
from upcard.simulation.fast.splits import play_split
from upcard.simulation.ledger import BET, NET, ROUNDS, SQUARES, close_shoe, enter_count, enter_round
from upcard.strategy.strategy import Strategy

LANES = 8
LEAST_ROUND = 4  # cards
_MOST_ROUNDS = MAX_SHOE // LEAST_ROUND + 2
_LEAST_CUT = 16
_PAST_THE_CUT = 10
_IDLE = SKIP + MOST_SKIPPED - 1
_KNOWN_KEYS = ("decks", "penetration", "cards_face", "burn_cards", "table_min", "table_max")  # it has one seat
_ONE = np.uint64(1)

LANE = record(
    cut="i8",
    rounds_apart="i8",
    played_to="i8",  # the end of the last round that was played apart
    apart=(record(end="u2", outcome="u2"), _MOST_ROUNDS),
    starts=("u2", _MOST_ROUNDS),
    # These three are by position, before its card is dealt. A whole word is read back sooner than half of one.
    states=("u4", MAX_SHOE + 1),
    playing=("f8", MAX_SHOE + 1),
    betting=("f8", MAX_SHOE + 1),
)


def suits_fast_path(strategy: Strategy, rules: Rules, seats: int) -> bool:
    deep = (
        rules.decks != "infinite"
        and rules.penetration[0] * rules.decks * rules.deck.size >= _LEAST_CUT + rules.burn_cards
    )
    plain = not (strategy.chart.mixed or strategy.bet.follows_luck)
    game = compiled(rules)
    pays = np.maximum(abs(game.hands["pays"]).max(1), game.bonuses.max(1))
    pays *= [rules.max_hands if hand.split or hand.doubled else 1 for hand in game.states]
    fits = pays.max() + game.ticks < EVEN
    known = game.is_covered_by(_KNOWN_KEYS) and not INTERPRETED  # whose tables would take minutes to fill
    return known and deep and plain and fits and seats == strategy.bet.most_spots == 1


@kernel
def race_shoes(
    game: Record,
    tables: Records,
    lanes: Records,
    players: Records,
    seating: Any,
    automaton: Any,
    first: int,
    rounds: int,
    rows: Any,
    ledgers: Records,
) -> int:
    """Like `play_shoes`, and with just its results, but it stops short of a shoe that `rounds` might end within."""
    entries, by_count, bands, split_plays = automaton
    for row in range(0, len(rows), LANES):
        deepest = 0
        for number in range(LANES):
            _load(game, lanes[number], tables[number].shoe, players[0].counter, first + row + number)
            deepest = max(deepest, lanes[number].cut)
        for position in range(np.uint64(tables[0].shoe.burn), np.uint64(deepest)):
            asking = 0
            for number in range(LANES):
                states = lanes[number].states
                entry = next_state(entries, states[position], tables[number].shoe.cards[position])
                states[position + _ONE] = entry
                asking |= (entry >= ASK_COUNT) << number
            while asking:
                number = _LOWEST_BIT[asking]
                asking &= asking - 1
                lane, table, after = lanes[number], tables[number], signed(position) + 1
                if after >= lane.cut or lane.played_to >= lane.cut:
                    lane.states[after] = _IDLE
                    continue
                if lane.states[after] < ASK_SPLIT:
                    _look_up_count(game, lane, table, players[0].counter, by_count, bands, after)
                if lane.states[after] >= ASK_SPLIT:
                    _play_apart(game, lane, table, players, seating, split_plays, after)
        for number in range(min(LANES, len(rows) - row)):
            lane, results = lanes[number], rows[row + number]
            if rounds <= lane.cut // LEAST_ROUND:
                return row + number
            _finish_shoe(game, lane, tables[number], players, seating, entries)
            if players[0].counter.counts:
                _enter_counted(lane, tables[number].shoe, players[0], results, ledgers[0])
            else:
                _enter_flat(lane, tables[number].shoe, float(players[0].bettor.least), results)
            rounds -= int(results[ROUNDS])
    return len(rows)


_LOWEST_BIT = np.array([(bits & -bits).bit_length() - 1 for bits in range(1 << LANES)])


@kernel
def _load(game: Record, lane: Record, shoe: Record, counter: Record, number: int) -> None:
    never_inlined()
    open_shoe(game, shoe, number)
    shuffle_up_to(game, shoe, min(shoe.cut + _PAST_THE_CUT, shoe.size))
    lane.cut, lane.played_to = shoe.cut, shoe.position
    lane.rounds_apart, lane.states[shoe.position] = 0, EVEN
    if counter.counts:
        playing = betting = counter.start
        for position in range(np.uint64(shoe.position), np.uint64(shoe.cut)):
            rank = np.uint64((shoe.cards[position] & VALUE_BITS) - 2)
            lane.playing[position], lane.betting[position] = playing, betting
            playing += counter.playing_values[rank]
            betting += counter.betting_values[rank]


@inlined
def _round_start(lane: Record, within: int) -> int:
    start = within
    while lane.states[start] >= OUTCOMES:
        start -= 1
    return start


@inlined
def _look_up_count(
    game: Record, lane: Record, table: Record, counter: Record, by_count: Any, bands: Any, position: int
) -> None:
    shoe = table.shoe
    running, unseen = lane.playing[position], signed(shoe.size + shoe.burn) - position
    if game.hole_card == PEEK:
        running -= counter.playing_values[(shoe.cards[_round_start(lane, position - 3) + 3] & VALUE_BITS) - 2]
        unseen += 1
    lane.states[position] = by_count[lane.states[position] - ASK_COUNT, bands[count_slot(counter, running, unseen)]]


@kernel
def _play_apart(
    game: Record, lane: Record, table: Record, players: Records, seating: Any, split_plays: Any, position: int
) -> None:
    never_inlined()
    start, entry = _round_start(lane, position - 3), lane.states[position]
    column, insured = divmod(entry - ASK_SPLIT, 2)
    if entry == ASK_ENGINE or not play_split(game, table, split_plays, start, column, insured):
        _play_on_engine(game, table, players, seating, start)
    _note_round(lane, table)
    to_skip = lane.played_to - position
    lane.states[position] = SKIP + to_skip - 1 if to_skip else EVEN


@kernel
def _finish_shoe(game: Record, lane: Record, table: Record, players: Records, seating: Any, entries: Any) -> None:
    """Leave each round's outcome where it ends, or at the cut for the last."""
    never_inlined()
    if lane.played_to < lane.cut:
        start = _round_start(lane, lane.cut - 1)
        state, position = np.uint16(EVEN), np.uint64(start)
        while position < table.shoe.shuffled and (position == start or OUTCOMES <= state < ASK_COUNT):
            state = next_state(entries, state, table.shoe.cards[position])
            position += _ONE
        lane.states[lane.cut] = state
        if state >= OUTCOMES:
            _play_on_engine(game, table, players, seating, start)
            _note_round(lane, table)
    for number in range(lane.rounds_apart):
        lane.states[lane.apart[number].end] = lane.apart[number].outcome


@kernel
def _play_on_engine(game: Record, table: Record, players: Records, seating: Any, start: int) -> None:
    never_inlined()
    shoe = table.shoe
    if players[0].counter.counts:
        shoe.seen[:] = 0
        for position in range(np.uint64(shoe.burn), np.uint64(start)):
            shoe.seen[shoe.cards[position] & np.uint8(VALUE_BITS)] += 1
    shoe.position = start
    play_round(game, table, players, seating)


@inlined
def _note_round(lane: Record, table: Record) -> None:
    lane.played_to = lane.cut if table.shoe.restocked else table.shoe.position
    note = lane.apart[lane.rounds_apart]
    note.end, note.outcome = min(lane.played_to, lane.cut), EVEN + table.seats[0].net
    lane.rounds_apart += 1


@kernel
def _enter_flat(lane: Record, shoe: Record, amount: float, row: Any) -> None:
    """In 32-bit sums with no branch, so that it vectorises."""
    never_inlined()
    rounds = net = squares = np.int32(0)
    for position in range(np.uint64(shoe.burn) + _ONE, np.uint64(lane.cut) + _ONE):
        ended = lane.states[position] < OUTCOMES
        ticks = np.int32(ended * (lane.states[position] - EVEN))
        rounds, net, squares = np.int32(rounds + ended), np.int32(net + ticks), np.int32(squares + ticks * ticks)
    row[ROUNDS], row[BET] = rounds, amount * rounds
    row[NET], row[SQUARES] = amount * net, amount * amount * squares


@kernel
def _enter_counted(lane: Record, shoe: Record, player: Record, row: Any, ledger: Record) -> None:
    never_inlined()
    states, starts = lane.states, lane.starts
    rounds = np.uint64(0)
    for position in range(np.uint64(shoe.burn), np.uint64(lane.cut)):
        starts[rounds] = position
        rounds += np.uint64(states[position] < OUTCOMES)
    starts[rounds] = lane.cut
    for number in range(rounds):
        start, ticks = starts[number], signed(states[starts[number + _ONE]]) - EVEN
        slot = count_slot(player.counter, lane.betting[start], signed(shoe.size + shoe.burn) - start)
        amount = float(player.bettor.stakes[slot])
        enter_round(row, amount * ticks, amount)
        enter_count(ledger, slot, ticks)
    close_shoe(ledger, row[ROUNDS])
