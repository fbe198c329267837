"""The rules of play: what a card does to a hand, what the hand may do, when the dealer draws, and what is paid.

This is the only place that reads those rules. `tables.py` asks it about every hand once, and all else looks the
answers up. A state holds only what the game's rules can turn on, so that a plain game's tables stay small.
"""

from fractions import Fraction
from typing import NamedTuple

from upcard.games.actions import MAY_DOUBLE, MAY_HIT, MAY_INSURE, MAY_SPLIT, MAY_STAND, MAY_SURRENDER
from upcard.games.cards import ACE, TEN
from upcard.games.rules import Rules
from upcard.games.squares import HANDS, PAIR_ROW, total_row

BUST = 22


class HandState(NamedTuple):
    total: int = 0
    """BUST for any total over 21."""
    soft: bool = False
    cards: int = 0
    """Counted only as far as the rules care."""
    pair: int = 0
    """The value of a pair that may be split."""
    split: bool = False
    split_ace: bool = False
    doubled: bool = False
    surrendered: bool = False

    @property
    def dealt(self) -> bool:
        """Whether these are the round's first two cards, not yet played."""
        return self.cards == 2 and not (self.split or self.surrendered)

    @property
    def natural(self) -> bool:
        return self.dealt and self.total == 21

    @property
    def stake(self) -> int:
        return 1 + self.doubled


class DealerState(NamedTuple):
    total: int = 0
    soft: bool = False
    cards: int = 0
    """Counted up to two."""
    natural: bool = False


def with_card(rules: Rules, hand: HandState, value: int) -> HandState:
    total, soft = _added(hand.total, hand.soft, value)
    splits = hand.cards == 1 and hand.total == value and rules.max_hands > 1
    pair = value * (splits and (rules.resplit_aces or not hand.split_ace))
    return hand._replace(total=min(total, BUST), soft=soft, cards=min(hand.cards + 1, 3), pair=pair)


def doubled(rules: Rules, hand: HandState) -> HandState:
    """Before it gets its card."""
    return HandState(hand.total, hand.soft, hand.cards, doubled=True)


def split(rules: Rules, hand: HandState) -> tuple[HandState, HandState]:
    """The first hand and the new one, each of one card."""
    aces = hand.pair == ACE
    lone = with_card(rules, HandState(split=True, split_ace=aces), hand.pair)
    return lone, lone


def legal_plays(rules: Rules, hand: HandState, shown: DealerState) -> int:
    """In the hand's turn. MAY_STAND alone leaves nothing to decide."""
    if hand.total >= 21 or hand.doubled or hand.surrendered:
        return MAY_STAND
    legal = MAY_STAND | MAY_SPLIT * bool(hand.pair)
    if hand.split_ace and not rules.hit_split_aces:
        return legal
    surrenders = _may_surrender(rules, hand, shown) and not _surrenders_early(rules, shown)
    return legal | MAY_HIT | MAY_DOUBLE * _may_double(rules, hand) | MAY_SURRENDER * surrenders


def offers_before_peek(rules: Rules, hand: HandState, shown: DealerState) -> int:
    surrenders = _may_surrender(rules, hand, shown) and _surrenders_early(rules, shown)
    return MAY_SURRENDER * surrenders | MAY_INSURE * (hand.dealt and rules.offers_insurance and shown.soft)


def chart_row(rules: Rules, hand: HandState) -> str:
    return HANDS[PAIR_ROW + hand.pair if hand.pair else total_row(min(max(hand.total, 4), 21), hand.soft)]


def dealer_with_card(dealer: DealerState, value: int) -> DealerState:
    total, soft = _added(dealer.total, dealer.soft, value)
    return DealerState(total, soft, min(dealer.cards + 1, 2), dealer.cards == 1 and total == 21)


def dealer_draws(rules: Rules, dealer: DealerState) -> bool:
    return dealer.total < 17 + (dealer.soft and rules.soft_17 == "hit")


def payout(rules: Rules, hand: HandState, dealer: DealerState) -> Fraction | int:
    """In bets. Where a natural takes only the original bet, it takes it from a seat's first hand alone."""
    if hand.surrendered:
        return -1 if dealer.natural and not rules.surrenders_early else Fraction(-1, 2)
    if hand.natural:
        winner = rules.tied_blackjack if dealer.natural else "player"
        return rules.blackjack_pays if winner == "player" else -(winner == "dealer")
    if dealer.natural:
        return -hand.stake if rules.natural_takes_all else -1
    if hand.total == BUST:
        return -hand.stake
    if dealer.total == 22 and rules.dealer_22 == "push":
        return 0
    if dealer.total > 21 or hand.total > dealer.total:
        return hand.stake
    return 0 if hand.total == dealer.total and rules.ties == "push" else -hand.stake


def _added(total: int, soft: bool, value: int) -> tuple[int, bool]:
    hard = total - 10 * soft + (1 if value == ACE else value)
    soft = (soft or value == ACE) and hard <= 11
    return hard + 10 * soft, soft


def _may_double(rules: Rules, hand: HandState) -> bool:
    in_time = (hand.cards == 2 or rules.double_after_hit) and (rules.double_after_split or not hand.split)
    return in_time and rules.doubles_on(hand.total, hand.soft)


def _may_surrender(rules: Rules, hand: HandState, shown: DealerState) -> bool:
    barred = rules.surrender == "none" or (rules.surrender == "early-ten" and shown.soft)
    return hand.dealt and not hand.natural and not barred


def _surrenders_early(rules: Rules, shown: DealerState) -> bool:
    return rules.surrenders_early and shown.total >= TEN
