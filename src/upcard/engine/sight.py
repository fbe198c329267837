"""Which seats' cards can be seen in a game that is dealt face down."""

from typing import Any

from upcard.compiling.jit import inlined, kernel, never_inlined, signed
from upcard.engine.state import FINISHED, PLAY
from upcard.games.cards import VALUE_BITS
from upcard.games.records import Record


@kernel
def turn_cards(game: Record, table: Record) -> None:
    """Make `shoe.seen` what the deciding player has seen, who remembers the spots that they have played."""
    never_inlined()
    first_spot = signed(table.turn)
    while first_spot and table.seats[first_spot].further_spot:
        first_spot -= 1
    for number in range(table.seated):
        seat = table.seats[number]
        hidden = not (first_spot <= number <= table.turn or _is_shown(game, table, number))
        if hidden != seat.hidden and not table.shoe.restocked:  # where the count has begun again without them
            for place in range(2):
                table.shoe.seen[seat.hands[0].cards[place] & VALUE_BITS] += -1 if hidden else 1
        seat.hidden = hidden


@inlined
def _is_shown(game: Record, table: Record, number: int) -> Any:
    """A player shows a hand to split or double it, and once it has won or lost whatever the dealer draws."""
    seat = table.seats[number]
    state = game.hands[seat.hands[0].state]
    played = table.phase == PLAY and number < table.turn
    return table.phase == FINISHED or (played and (seat.count > 1 or state.doubled or not state.in_play))
