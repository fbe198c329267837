"""A round, a step at a time: `deal`, then `act` on `table.legal` until the phase is FINISHED."""

from typing import Any

from upcard.cards import ACE, TEN
from upcard.engine.hands import add, chart_row, clear, first_value, is_pair, is_two_card_21, take
from upcard.engine.settle import finish
from upcard.engine.shoe import draw
from upcard.engine.state import EARLY_SURRENDER, EXPOSED, INSURANCE, PEEK, PLAY, Record
from upcard.jit import inlined, kernel, never_inlined
from upcard.strategy.codes import (
    DOUBLE,
    HIT,
    INSURE,
    MAY_DECLINE,
    MAY_DOUBLE,
    MAY_HIT,
    MAY_INSURE,
    MAY_SPLIT,
    MAY_STAND,
    MAY_SURRENDER,
    SPLIT,
    STAND,
    SURRENDER,
)
from upcard.strategy.squares import HARD_COLUMN, SOFT_COLUMN, UP_COLUMN


@inlined
def deal(table: Record) -> None:
    """A card to each seat, the up-card, a second card to each seat, and the hole card if there is one."""
    shoe, dealer = table.shoe, table.dealer
    shoe.round_start = shoe.position
    for number in range(table.seated):
        seat = table.seats[number]
        seat.count = 1
        seat.insured = False
        clear(seat.hands[0])
        take(seat.hands[0], shoe)
    clear(dealer)
    take(dealer, shoe)
    for number in range(table.seated):
        take(table.seats[number].hands[0], shoe)
    table.column = UP_COLUMN + dealer.total
    table.hole_hidden = table.rules.hole_card == PEEK
    if table.hole_hidden:
        add(dealer, draw(shoe))
    elif table.rules.hole_card == EXPOSED:
        take(dealer, shoe)
        table.column = min(dealer.total, 20) + (SOFT_COLUMN if dealer.soft else HARD_COLUMN)
    table.phase = EARLY_SURRENDER
    table.turn = table.hand = table.logged = 0
    _advance(table)


@inlined
def act(table: Record, action: int) -> None:
    """Take an action, which must be one of `table.legal`."""
    seat = table.seats[table.turn]
    hand = seat.hands[table.hand]
    _log(table, seat, hand, action)
    if action == HIT or action == DOUBLE:
        take(hand, table.shoe)
        hand.stake += action == DOUBLE
    elif action == SPLIT:
        _split(seat, hand)
    elif action == SURRENDER:
        hand.surrendered = True
    elif action == INSURE:
        seat.insured = True
    hand.finished = (action == STAND) | (action == DOUBLE) | (action == SURRENDER)
    table.turn += table.phase != PLAY
    _advance(table)


@kernel
def deal_round(table: Record) -> None:
    """`deal`, compiled once for all callers that go a step at a time."""
    never_inlined()
    deal(table)


@kernel
def take_action(table: Record, action: int) -> None:
    """`act`, likewise."""
    never_inlined()
    act(table, action)


@inlined
def _advance(table: Record) -> None:
    """Go on to the next decision, or to the end of the round."""
    if table.phase != PLAY:
        if first_value(table.dealer) >= TEN and _offer_side_decision(table):
            return
        table.phase = PLAY
        table.turn = table.seated if is_two_card_21(table.dealer) else 0
    while table.turn < table.seated:
        seat = table.seats[table.turn]
        while table.hand < seat.count:
            hand = seat.hands[table.hand]
            if hand.size == 1:
                take(hand, table.shoe)
            if not hand.finished and hand.total < 21:
                table.legal = _legal_plays(table, seat, hand)
                if table.legal != MAY_STAND:
                    table.row = chart_row(hand, table.legal & MAY_SPLIT)
                    return
            table.hand += 1
        table.turn += 1
        table.hand = 0
    finish(table)


@inlined
def _offer_side_decision(table: Record) -> bool:
    """Offer early surrender round the table, and then insurance. Returns whether anyone has to decide."""
    rules = table.rules
    if table.phase == EARLY_SURRENDER:
        if rules.surrender_early and _surrender_is_open(table) and _offer(table, MAY_SURRENDER):
            return True
        table.phase = INSURANCE
        table.turn = 0
    return bool(rules.insurance and first_value(table.dealer) == ACE and _offer(table, MAY_INSURE))


@inlined
def _offer(table: Record, offer: int) -> bool:
    while table.turn < table.seated:
        hand = table.seats[table.turn].hands[0]
        if not hand.surrendered and (offer == MAY_INSURE or hand.total < 21):
            table.legal = offer | MAY_DECLINE
            table.row = chart_row(hand, is_pair(hand) & (table.rules.max_hands > 1))
            return True
        table.turn += 1
    return False


@inlined
def _surrender_is_open(table: Record) -> Any:
    dealer = table.dealer
    shows_ace = dealer.soft > 0 if table.rules.hole_card == EXPOSED else first_value(dealer) == ACE
    return table.rules.surrender_against_ace or not shows_ace


@inlined
def _legal_plays(table: Record, seat: Record, hand: Record) -> Any:
    rules = table.rules
    was_split = seat.count > 1
    split_ace = was_split & (first_value(hand) == ACE)
    may_split = is_pair(hand) & (seat.count < rules.max_hands) & (rules.resplit_aces | (not split_ace))
    legal = MAY_STAND | MAY_SPLIT * may_split
    if split_ace and not rules.hit_split_aces:
        return legal
    may_double = (
        ((rules.doubling_soft if hand.soft else rules.doubling_hard) >> hand.total & 1)
        & ((hand.size == 2) | rules.double_after_hit)
        & (rules.double_after_split | (not was_split))
    )
    legal |= MAY_HIT | MAY_DOUBLE * may_double
    if rules.surrender:
        offered_before = rules.surrender_early & (first_value(table.dealer) >= TEN)
        legal |= MAY_SURRENDER * ((hand.size == 2) & (not was_split) & (not offered_before) & _surrender_is_open(table))
    return legal


@inlined
def _split(seat: Record, hand: Record) -> None:
    first, second = hand.cards[0], hand.cards[1]
    clear(hand)
    add(hand, first)
    clear(seat.hands[seat.count])
    add(seat.hands[seat.count], second)
    seat.count += 1


@inlined
def _log(table: Record, seat: Record, hand: Record, action: int) -> None:
    decision = table.log[table.logged]
    decision.seat = table.turn
    decision.hand = table.hand
    decision.row = table.row
    decision.size = hand.size
    decision.legal = table.legal
    decision.action = action
    decision.hands = seat.count
    table.logged += 1
