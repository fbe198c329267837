"""What each action is worth to the hand that is being decided."""

from contextlib import suppress

from upcard.api.exact import advise
from upcard.errors import InputError
from upcard.exact.composition import values_in_turn
from upcard.games.actions import ACTIONS, Action
from upcard.games.cards import RANK_NAMES, Card
from upcard.practice.session_table import SessionTable


def action_evs(table: SessionTable, counting: bool) -> dict[str, float]:
    """Each legal action's exact EV: from a full shoe, or for a counter from the cards still unseen."""
    if counting and table.shoe.size:
        others = table.shoe.seen
        for card in (*table.hand.cards, *table.dealer.cards):
            others[RANK_NAMES[card.value - 2]] -= 1
        if min(others.values()) >= 0:  # or else the shoe ran out within this round
            with suppress(InputError):  # too few cards are left for an exact answer
                return _evs(table, tuple(Card(rank) for rank, times in others.items() for _ in range(times)))
    return _evs(table, ())


def _evs(table: SessionTable, seen: tuple[Card, ...]) -> dict[str, float]:
    if Action.DECLINE not in table.legal:
        values = values_in_turn(table.rules, table.hand, table.dealer, seen, table.state, len(table.spot[0].hands))
        return {ACTIONS[action]: values[ACTIONS[action]] for action in table.legal}
    advice = advise(table.hand.cards, table.dealer.cards, table.rules, seen=seen)
    if Action.INSURE in table.legal:
        return {"insure": advice.insurance or 0.0, "decline": 0.0}
    return {
        "surrender": advice.actions["surrender"],
        "decline": max(ev for action, ev in advice.actions.items() if action != "surrender"),
    }
