"""The end of a round: the dealer's turn, and what each hand wins or loses."""

from typing import Any

from upcard.engine.hands import has_natural, is_two_card_21, take
from upcard.engine.shoe import show
from upcard.engine.state import FINISHED, Record
from upcard.jit import inlined


@inlined
def finish(table: Record) -> None:
    dealer, rules = table.dealer, table.rules
    if table.hole_hidden:
        show(table.shoe, dealer.cards[1])
        table.hole_hidden = False
    elif dealer.size == 1:
        take(dealer, table.shoe)
    dealer_natural = is_two_card_21(dealer)
    if _any_hand_in_play(table):
        while dealer.total < 17 + (rules.hits_soft_17 & dealer.soft):
            take(dealer, table.shoe)
    for number in range(table.seated):
        _settle(table.seats[number], dealer, dealer_natural, rules)
    table.phase = FINISHED
    table.legal = table.turn = table.hand = 0


@inlined
def _any_hand_in_play(table: Record) -> Any:
    in_play = False
    for number in range(table.seated):
        seat = table.seats[number]
        for index in range(seat.count):
            hand = seat.hands[index]
            in_play |= (hand.total <= 21) & (not hand.surrendered) & (not has_natural(seat))
    return in_play


@inlined
def _settle(seat: Record, dealer: Record, dealer_natural: Any, rules: Record) -> None:
    bet = rules.ticks
    net = seat.insured * (bet if dealer_natural else -bet // 2)
    to_beat = dealer.total * (dealer.total <= 21)
    for index in range(seat.count):
        hand = seat.hands[index]
        if hand.surrendered:
            hand.net = -bet if dealer_natural and not rules.surrender_early else -bet // 2
        elif has_natural(seat):
            hand.net = rules.tied_natural_pays if dealer_natural else rules.natural_pays
        elif dealer_natural:
            hand.net = -bet * (hand.stake if rules.natural_takes_all else index == 0)
        else:
            wins = (hand.total <= 21) & (hand.total > to_beat)
            loses = (hand.total > 21) | (hand.total < to_beat + rules.loses_ties)
            hand.net = bet * hand.stake * (wins - loses)
        net += hand.net
    seat.net = net
