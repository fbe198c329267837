"""What may be shown of a practice game. No unseen card is ever in it."""

from collections.abc import Iterable, Iterator
from typing import Any

from upcard.games.actions import ACTIONS
from upcard.games.cards import Card, Hand
from upcard.practice.counting import ShoeCount, signed
from upcard.practice.session import Session
from upcard.practice.setup import Preferences, Seat
from upcard.practice.table import Player
from upcard.practice.wording import house_rules, other_rules, pay_table
from upcard.strategy.count import DeckCount


def table_view(session: Session) -> dict[str, Any]:
    table, shoe, system = session.table, session.table.shoe, session.system
    seats = []
    for number, seat in enumerate(session.seats):
        player = session.players.get(number)
        deciding = player is not None and player is table.turn
        hands = [
            {
                **played._asdict(),
                "hand": _hand(played.hand),
                "free": played.free,
                "note": played.note,
                "active": deciding and index == table.hand_number,
            }
            for index, played in enumerate(player.hands if player else ())
        ]
        seats.append(
            {
                **seat.to_dict(),
                "hands": hands,
                "deciding": deciding,
                "staked": table.staked(player) if player else 0,
                "insurance_net": _insurance_net(player, seat),
            }
        )
    return {
        "rules": session.rules.to_dict(),
        "rules_text": other_rules(session.rules),
        "house_rules": house_rules(session.rules),
        "pay_table": pay_table(session.rules),
        "strategy": session.strategy.name,
        "warnings": session.misfits,
        "preferences": session.preferences.to_dict(),
        "playing": session.playing,
        "round": table.rounds,
        "dealer": {**_hand(table.dealer), "hidden": table.hole_hidden} if table.has_cards else None,
        "seats": seats,
        "legal": [ACTIONS[action] for action in table.legal],
        "choices": {ACTIONS[action]: name for action, name in table.choices.items()},
        "shoe": {"size": shoe.size, "dealt": shoe.dealt, "cut": shoe.cut, "spent": shoe.spent},
        "counts": _counts(session),
        "system": {
            "name": system.name,
            "values": system.values,
            "divided": DeckCount(system, session.rules.deck).divided,
            "of_strategy": bool(session.strategy.count),
        },
        "has_ramp": bool(session.strategy.bet.ramp),
        "asking": session.asking,
        "mistakes": _mistakes(session),
    }


def cards_view(cards: Iterable[Card]) -> list[dict[str, str]]:
    return [{"rank": card.rank, "suit": card.suit} for card in cards]


def _count_lines(count: ShoeCount, preferences: Preferences) -> Iterator[str]:
    """A count that is not divided has no true count, and is played by as it runs."""
    if preferences.show_running_count or (preferences.show_true_count and not count.divided):
        yield f"running count {signed(count.running)}"
    if preferences.show_true_count and count.divided:
        yield f"true count {signed(count.tenths)}" + f", played as {signed(count.played)}" * (
            count.tenths != count.played
        )
    if preferences.show_true_count and count.betting != count.played:
        yield f"for bets {signed(count.betting)}"


def _counts(session: Session) -> dict[str, Any] | None:
    if session.asking or not session.table.shoe.size:
        return None
    count = session.count
    return {
        "running": count.running,
        "true": count.unrounded if count.divided else None,
        "lines": list(_count_lines(count, session.preferences)),
    }


def _mistakes(session: Session) -> dict[str, float]:
    return {"times": sum(one.times for one in session.mistakes), "cost": sum(one.cost for one in session.mistakes)}


def _insurance_net(player: Player | None, seat: Seat) -> float | None:
    if player and player.hands and player.hands[0].insured and player.hands[0].result:
        return round(seat.last_net - sum(hand.net or 0 for hand in player.hands), 6)
    return None


def _hand(hand: Hand) -> dict[str, Any]:
    return {
        "cards": cards_view(hand.cards),
        "total": hand.total,
        "soft": hand.soft,
    }
