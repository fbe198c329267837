"""Split rounds on the fast path: each hand goes through the game's tables, with the strategy's play looked up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.compiling.jit import inlined
from upcard.engine.players import BY_COUNT
from upcard.engine.settle import finish
from upcard.games.actions import CHOICE, DOUBLE, HIT, MAY_STAND, SPLIT, STAND, SURRENDER
from upcard.games.cards import VALUE_BITS
from upcard.games.records import NO_HOLE_CARD, Record
from upcard.games.tables import Game

_ASK_ENGINE = SURRENDER
"""So is any play that turns on the count."""


def plays_by_state(game: Game, player: Record) -> NDArray[np.uint8]:
    """By dealer column and hand state."""
    legal, codes = game.hands["legal"], player["codes"][game.hands["row"]]
    plays = np.where(codes < BY_COUNT, CHOICE[legal, codes % BY_COUNT], _ASK_ENGINE)
    return np.ascontiguousarray(np.where(legal == MAY_STAND, STAND, plays).T, np.uint8)


@inlined
def play_split(game: Record, table: Record, plays: Any, start: int, column: int, insured: int) -> bool:
    """Play the round at `start`, whose pair is split. Gives up if it needs the engine, or cards not yet shuffled."""
    shoe, seat, dealer, states = table.shoe, table.seats[0], table.dealer, game.hands
    dealer.size, dealer.state = 1 + (game.hole_card != NO_HOLE_CARD), 0
    for card in range(dealer.size):
        dealer.state = game.dealer[dealer.state].after[_value_at(shoe, start + 1 + 2 * card)]
    position, pair = np.uint64(start + 2 + dealer.size), _value_at(shoe, start)
    state, play = states[states[0].after[0, pair]].after[0, pair], SPLIT
    hands, played = 1, 0
    while played < hands:
        if play == SPLIT:
            seat.hands[hands].state, state = states[state].halves[1], states[state].halves[0]
            hands += 1
        if play == _ASK_ENGINE or position >= shoe.shuffled:
            return False
        state = states[state].after[int(play == DOUBLE), _value_at(shoe, position)]
        position += np.uint64(1)
        if hands == game.max_hands:
            state = states[state].unpaired
        play = plays[np.uint64(column), state]
        if play == STAND:
            if states[state].pays_by_look:
                return False
            seat.hands[played].state = state
            played += 1
            state, play = seat.hands[min(played, hands - 1)].state, HIT
    seat.count, seat.insured = hands, insured
    shoe.round_start, shoe.position = start, position
    finish(game, table)
    return True


@inlined
def _value_at(shoe: Record, position: Any) -> Any:
    return shoe.cards[np.uint64(position)] & np.uint8(VALUE_BITS)
