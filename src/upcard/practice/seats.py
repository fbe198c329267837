"""A seat's money: its bet, its loans and its results."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from upcard.errors import InputError, quoted, unknown
from upcard.games.rules import MAX_BET, MAX_SEATS, Rules
from upcard.practice.player import LOAN, Player
from upcard.practice.setup import CLASSIC_STYLES, Preferences, Seat
from upcard.settings import parse_number
from upcard.strategy.bets import Bet, bet

_OUTCOMES = {"blackjack": "won", "bust": "lost", "surrendered": "lost", "rescued": "lost"}


def first_seats(rules: Rules) -> list[Seat]:
    others = [Seat(name=f"Player {number}", balance=100 * rules.table_min) for number in range(2, MAX_SEATS + 1)]
    return [Seat(kind="human", name="You", bet=rules.table_min, balance=100 * rules.table_min), *others]


def changed_seats(seats: Sequence[Seat], changes: Sequence[Mapping[str, Any]]) -> list[Seat]:
    if len(changes) != MAX_SEATS:
        raise InputError(f"the table has {MAX_SEATS} seats")
    changed = [
        Seat.parse({**old.to_dict(), **new}, f"seat {number}")
        for number, (old, new) in enumerate(zip(seats, changes, strict=True), 1)
    ]
    numbers: dict[str, int] = {}
    for number, seat in enumerate(changed, 1):
        if seat.kind == "empty":
            continue
        if not (name := " ".join(seat.name.casefold().split())):
            raise InputError(f"give seat {number} a name")
        if numbers.setdefault(name, number) != number:
            raise InputError(f"seats {numbers[name]} and {number} are both called {quoted(seat.name)}")
    if not numbers:
        raise InputError("at least one seat must be taken")
    return changed


def with_bet(seat: Seat, rules: Rules, change: str, amount: object) -> Seat:
    if (chips := float(parse_number(amount))) < 0:
        raise InputError("a bet can't be less than nothing")
    bets = {
        "add": seat.bet + chips,
        "minus": max(seat.bet - chips, 0),
        "set": chips,
        "clear": 0,
        "min": rules.table_min,
        "all": math.floor(100 * min(seat.balance, rules.table_max or MAX_BET)) / 100,
        "half": seat.bet / 2,
        "double": 2 * seat.bet,
    }
    if change not in bets:
        raise unknown("change of bet", change, bets)
    check_bet(seat, rules, wanted := round(bets[change], 2), building=change in ("add", "minus", "clear"))
    return seat.replace(bet=wanted)


def check_bet(seat: Seat, rules: Rules, amount: float, building: bool = False) -> None:
    if amount > (most := rules.table_max or MAX_BET):
        raise InputError(f"a bet of {amount:,.10g} is above the table's maximum of {most:,.10g}")
    if amount > seat.balance:
        raise InputError(f"a bet of {amount:,.10g} is more than the balance of {seat.balance:,.10g} ({seat.name})")
    if amount < rules.table_min and not building:
        raise InputError(
            f"a bet of {amount:,.10g} is below the table's minimum of {rules.table_min:,.10g} ({seat.name})"
        )


def affordable(seat: Seat, rules: Rules, amount: float) -> float:
    """The nearest bet that the table and the balance allow."""
    return min(max(amount, rules.table_min), rules.table_max or MAX_BET, math.floor(seat.balance))


def way_of_betting(seat: Seat, preferences: Preferences, strategys: Bet) -> Bet:
    """On the one spot that a seat has."""
    if seat.style in CLASSIC_STYLES:
        return preferences.styles[seat.style].as_bet()
    if seat.style == "strategy":
        return strategys.replace(spots=1, ramp={step.count_from: step.units for step in strategys.ramp})
    return bet(seat.style)


def loan_for(seat: Seat, rules: Rules) -> int:
    """What it must borrow to make the least bet."""
    return LOAN * max(math.ceil((math.ceil(rules.table_min) - seat.balance) / LOAN), 0) * (seat.kind != "empty")


def after_round(seat: Seat, player: Player) -> Seat:
    added: Counter[str] = Counter(rounds=1, splits=len(player.hands) - 1)
    for hand in player.hands:
        outcome = _OUTCOMES.get(str(hand.result), str(hand.result))
        added.update([outcome, *[f"doubled_{outcome}"] * hand.doubled])
        added["blackjacks"] += len(player.hands) == 1 and len(hand.hand) == 2 and hand.hand.total == 21
    totals = {name: seat.statistics.get(name, 0) + added[name] for name in {*seat.statistics, *added}}
    totals["net"] = seat.statistics.get("net", 0) + player.last_net
    return seat.replace(last_stake=player.last_stake, last_net=player.last_net, statistics=totals)
