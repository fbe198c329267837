"""One hand: its cards, its total and its row in a chart."""

from typing import Any

from upcard.cards import ACE, VALUE_BITS
from upcard.engine.shoe import draw, show
from upcard.engine.state import Record
from upcard.jit import inlined
from upcard.strategy.squares import HARD_ROW, PAIR_ROW, SOFT_ROW


@inlined
def clear(hand: Record) -> None:
    hand.net = hand.total = hand.soft = hand.size = 0
    hand.stake = 1
    hand.finished = hand.surrendered = False


@inlined
def add(hand: Record, card: Any) -> None:
    value = card & VALUE_BITS
    total = hand.total + value
    high_aces = hand.soft + (value == ACE)
    lowered = (total > 21) & (high_aces > 0)
    hand.total = total - 10 * lowered
    hand.soft = high_aces - lowered
    hand.cards[hand.size] = card
    hand.size += 1


@inlined
def take(hand: Record, shoe: Record) -> None:
    """Draw a card face up."""
    card = draw(shoe)
    show(shoe, card)
    add(hand, card)


@inlined
def first_value(hand: Record) -> Any:
    return hand.cards[0] & VALUE_BITS


@inlined
def is_pair(hand: Record) -> Any:
    return (hand.size == 2) & (first_value(hand) == hand.cards[1] & VALUE_BITS)


@inlined
def is_two_card_21(hand: Record) -> Any:
    return (hand.size == 2) & (hand.total == 21)


@inlined
def has_natural(seat: Record) -> Any:
    return (seat.count == 1) & is_two_card_21(seat.hands[0])


@inlined
def chart_row(hand: Record, may_split: Any) -> Any:
    return PAIR_ROW + first_value(hand) if may_split else hand.total + (SOFT_ROW if hand.soft else HARD_ROW)
