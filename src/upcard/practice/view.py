"""What may be shown of a practice game. No unseen card is ever in it."""

from collections import defaultdict
from typing import Any

from upcard.games.actions import ACTIONS
from upcard.games.cards import Hand
from upcard.practice.session import Session
from upcard.practice.setup import Seat
from upcard.practice.table import Player
from upcard.practice.wording import house_rules, other_rules, pay_table
from upcard.reporting.sections import Section, TextTable, percent
from upcard.simulation.sessions import OUTCOMES

_MOST_MISTAKES = 25


def table_view(session: Session) -> dict[str, Any]:
    table, shoe, system = session.table, session.table.shoe, session.preferences.count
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
            {**seat.to_dict(), "hands": hands, "deciding": deciding, "insurance_net": _insurance_net(player, seat)}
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
        "counts": {"running": shoe.running_count(system), "true": shoe.true_count(system)} if shoe.size else None,
        "mistakes": _mistakes(session),
    }


def statistics_sections(session: Session) -> list[Section]:
    rows = []
    for seat in (seat for seat in session.seats if seat.kind != "empty"):
        totals = defaultdict(float, seat.statistics)
        counted = [f"{totals[name]:,.0f}" for name in ("rounds", *OUTCOMES, "blackjacks", "splits")]
        doubled = " / ".join(f"{totals[f'doubled_{outcome}']:,.0f}" for outcome in OUTCOMES)
        rows.append([seat.name, *counted, doubled, f"{totals['net']:+,.2f}", f"{seat.debt:,.0f}"])
    sections: list[Section] = [
        TextTable(
            "Players",
            [
                "Name",
                "Rounds",
                "Won",
                "Lost",
                "Tied",
                "Blackjacks",
                "Splits",
                "Doubles W / L / T",
                "Net",
                "Debt",
            ],
            rows,
        )
    ]
    wrong, cost = _mistakes(session).values()
    if session.decisions:
        right = percent(1 - wrong / session.decisions, 1, False)
        sections.append(
            f"{session.decisions - wrong:,} of {session.decisions:,} first tries followed the strategy ({right}). "
            f"The others have an expected cost of {cost:,.2f} in all."
        )
    if session.mistakes:
        dearest = [
            [one.hand, one.dealer, one.played, one.better, one.times, f"{one.cost:,.2f}"]
            for one in session.mistakes[:_MOST_MISTAKES]
        ]
        sections.append(
            TextTable("Mistakes, dearest first", ["Hand", "Dealer", "Played", "Better", "Times", "Cost"], dearest, 4)
        )
    return sections


def _mistakes(session: Session) -> dict[str, float]:
    return {"times": sum(one.times for one in session.mistakes), "cost": sum(one.cost for one in session.mistakes)}


def _insurance_net(player: Player | None, seat: Seat) -> float | None:
    if player and player.hands and player.hands[0].insured and player.hands[0].result:
        return round(seat.last_net - sum(hand.net or 0 for hand in player.hands), 6)
    return None


def _hand(hand: Hand) -> dict[str, Any]:
    return {
        "cards": [{"rank": card.rank, "suit": card.suit} for card in hand.cards],
        "total": hand.total,
        "soft": hand.soft,
    }
