"""Dealing cards to the player's hands and the dealer's."""

from typing import Any

from upcard.compiling.jit import inlined
from upcard.engine.shoe import draw, show
from upcard.games.cards import VALUE_BITS
from upcard.games.records import Record


@inlined
def clear(hand: Record) -> None:
    hand.net = hand.state = hand.size = 0


@inlined
def take(game: Record, hand: Record, shoe: Record, doubling: Any) -> None:
    card = draw(game, shoe)
    show(shoe, card)
    _hold(hand, card, game.hands[hand.state].after[int(doubling), card & VALUE_BITS])


@inlined
def dealer_takes(game: Record, dealer: Record, shoe: Record, face_up: Any) -> None:
    card = draw(game, shoe)
    if face_up:
        show(shoe, card)
    _hold(dealer, card, game.dealer[dealer.state].after[card & VALUE_BITS])


@inlined
def _hold(hand: Record, card: Any, state: Any) -> None:
    hand.cards[hand.size] = card
    hand.size += 1
    hand.state = state
