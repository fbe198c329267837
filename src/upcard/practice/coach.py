"""Hints, and the cards that drills deal."""

import random
from collections.abc import Sequence
from itertools import combinations_with_replacement

from upcard.api.exact import advise
from upcard.errors import InputError
from upcard.games.actions import ACTIONS, Action
from upcard.games.cards import ACE, RANK_NAMES, VALUES, Card, total_of
from upcard.games.rules import Rules
from upcard.games.squares import HANDS, PAIR_ROW, column_names, column_of, total_row
from upcard.practice.session_table import SessionTable
from upcard.practice.setup import Mistake

_DEAREST = 8


def action_evs(table: SessionTable, counting: bool) -> dict[str, float]:
    """Each legal action's exact EV: from a full shoe, or for a counter from the cards still unseen."""
    hands = len(table.spot[0].hands)
    rules = table.rules
    if hands > 1:
        double = rules.double if rules.double_after_split else "none"
        rules = rules.replace(surrender="none", double=double, max_hands=rules.max_hands - hands + 1)
    elif Action.SURRENDER not in table.legal:
        rules = rules.replace(surrender="none")
    gone = (
        [name for name, times in table.shoe.seen.items() for _ in range(times)] if counting and table.shoe.size else []
    )
    try:
        for card in (*table.hand.cards, *table.dealer.cards) if gone else ():
            gone.remove(RANK_NAMES[card.value - 2])
        advice = advise(table.hand.cards, table.dealer.cards, rules, seen=gone)
    except ValueError:  # too few cards are left for an exact answer, or the shoe ran out within this round
        advice = advise(table.hand.cards, table.dealer.cards, rules)
    if Action.INSURE in table.legal:
        return {"insure": advice.insurance or 0.0, "decline": 0.0}
    if Action.DECLINE in table.legal:
        return {
            "surrender": advice.actions["surrender"],
            "decline": max(ev for action, ev in advice.actions.items() if action != "surrender"),
        }
    return {ACTIONS[action]: advice.actions[ACTIONS[action]] for action in table.legal}


def check_drills(drills: Sequence[str], rules: Rules, mistakes: Sequence[Mistake]) -> None:
    if "insurance" in drills and not rules.offers_insurance:
        raise InputError("this game offers no insurance to drill")
    if "mistakes" in drills and not mistakes:
        raise InputError("there are no mistakes to drill yet")


def drill_cards(
    drills: Sequence[str],
    mistakes: Sequence[Mistake],
    rules: Rules,
    spots: int,
    drilled: Sequence[int],
    chance: random.Random,
) -> dict[int, Card]:
    """By place from the top of the shoe, the cards for the drilled spots and any for the dealer."""
    drill = chance.choice(drills)
    dealer: Sequence[int] = [ACE] if drill == "insurance" else []
    starts = [values for values in combinations_with_replacement(VALUES, 2) if sum(values) != 21]
    if drill == "mistakes":
        dearest = sorted(mistakes, key=lambda mistake: -mistake.cost)[:_DEAREST]
        (mistake,) = chance.choices(dearest, [max(one.cost, 0) + 1e-9 for one in dearest])
        shown = [
            values
            for values in (starts if rules.exposed else [(value,) for value in VALUES])
            if column_names(rules.exposed)[column_of(values)] == mistake.dealer
        ]
        dealer = chance.choice(shown or [()])
        totals = [values for values in starts if HANDS[total_row(*total_of(values))] == mistake.hand]
        starts = [values for values in starts if _row(values) == mistake.hand] or totals or starts
    elif drill != "insurance":
        starts = [values for values in starts if _row(values)[:4] == drill[:4]]
    places = dict(zip((spots, 2 * spots + 1), dealer, strict=False))
    for spot in drilled:
        places |= dict(zip((spot, spots + 1 + spot), chance.sample(chance.choice(starts), 2), strict=True))
    return {place: Card(str(value)) for place, value in places.items()}


def _row(values: Sequence[int]) -> str:
    return HANDS[PAIR_ROW + values[0] if values[0] == values[1] else total_row(*total_of(values))]
