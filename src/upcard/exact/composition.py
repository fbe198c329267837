"""Perfect play by composition, and advice on one hand.

The convention is CDZ-: a hand after a split is played as the same cards would be unsplit, and a pair that is split
is resplit whenever it may be.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from upcard.cards import ACE, RANK_NAMES, Card, Hand
from upcard.errors import InputError
from upcard.exact.calculator import Calculator, calculator, plays_in
from upcard.exact.hands import PIPS, RANKS
from upcard.exact.tree import CHANCE, DECIDES, SUNK, Floats, Tree, composition_columns, full_shoe
from upcard.rules import Rules
from upcard.strategy.codes import MAY_SPLIT, PLAYS, SPLIT


@dataclass(frozen=True)
class Departure:
    """A hand that perfect play treats differently from basic strategy."""

    hand: str
    dealer: str
    chart: str
    best: str
    frequency: float
    """Per round of basic strategy."""
    gain: float
    """To the EV per round."""


def perfect_values(solver: Calculator) -> tuple[Floats, Floats]:
    """By column and node: the value of each play, and of the play that CDZ- takes."""
    tree = solver.tree
    unsplit = solver.best_plays_without_splitting()[:, tree.nodes.hand]
    allowed = plays_in(solver.legal & ~MAY_SPLIT)[:, solver.kinds]
    choices = np.where(allowed, unsplit, -np.inf).argmax(2)
    choices[:, solver.resplits[solver.kinds]] = SPLIT
    plays, worth = solver.backward(tree.nodes.figures, np.arange(len(solver.kinds)), np.eye(len(PLAYS))[choices])
    pairs = tree.pairs[list(tree.split_ranks)]
    worth[:, pairs] = np.maximum(worth[:, pairs], plays[:, pairs, SPLIT])
    return plays, worth


def solve_by_composition(rules: Rules) -> tuple[float, list[Departure]]:
    solver = (
        Calculator(Tree(rules, full_shoe(rules), composition_columns(rules))) if rules.exposed else calculator(rules)
    )
    tree, basic = solver.tree, calculator(rules).basic
    plays, worth = perfect_values(solver)
    policy = solver.policy(basic)
    reach = solver.forward(tree.nodes.figures, policy)[0]
    charted = policy.argmax(2)[:, solver.kinds]
    losses = reach * (worth - np.take_along_axis(plays, charted[..., None], 2)[..., 0])

    # The same cards can be met unsplit and after any split; each such meeting counts towards the one hand.
    found: dict[tuple[int, int, int, int], Floats] = {}
    for column, node in np.argwhere(abs(losses) > 1e-18):
        best = int(abs(plays[column, node] - worth[column, node]).argmin())
        figures = np.array([reach[column, node] * tree.nodes.figures[column, node, DECIDES], losses[column, node]])
        key = tree.nodes.hand[node], column, charted[column, node], best
        found[key] = found.get(key, 0) + figures
    dealers = [",".join(RANK_NAMES[rank] for rank in sorted(starts[0])[::-1]) for starts in tree.shown]
    departures = [
        Departure(tree.hands.name(hand), dealers[column], PLAYS[chart], PLAYS[best], *figures.tolist())
        for (hand, column, chart, best), figures in found.items()
    ]
    return float((worth[:, tree.dealt] * tree.orders).sum()), sorted(departures, key=lambda one: -one.gain)


def action_values(
    rules: Rules, hand: Hand, dealer: Hand, seen: tuple[Card, ...]
) -> tuple[dict[str, float], float, bool]:
    """Each legal action's value; the chance of a dealer natural; and whether the values are given that there is
    none."""
    _check_hands(rules, hand, dealer)
    held, shoe = _counts(hand.cards), _shoe_without(rules, hand, dealer, seen)
    split_ranks = [hand.values[0] - 2] if hand.pair else []
    solver = Calculator(Tree(rules, shoe, ((tuple(value - 2 for value in dealer.values),),), split_ranks))
    node = solver.tree.hands.find(held)
    plays, figures = perfect_values(solver)[0][0, node], solver.tree.nodes.figures[0, node]
    legal = plays_in(solver.legal[0, solver.kinds[node]])
    peeked = rules.hole_card != "none" and not (rules.surrenders_early and legal[PLAYS.index("surrender")])
    if peeked and figures[DECIDES] < 1e-9 * figures[CHANCE]:
        raise InputError("every card left would give the dealer a natural, so there is nothing to decide")
    values = (plays - figures[SUNK]) / figures[DECIDES] if peeked else plays / figures[CHANCE]
    natural = solver.tree.natural[0, node] / figures[CHANCE] if len(hand) == 2 else 0.0
    return {play: float(values[n]) for n, play in enumerate(PLAYS) if legal[n]}, float(natural), peeked


def _counts(cards: tuple[Card, ...]) -> NDArray[np.int64]:
    return np.bincount(np.array([card.value - 2 for card in cards], np.int64), minlength=RANKS)


def _check_hands(rules: Rules, hand: Hand, dealer: Hand) -> None:
    if len(hand) < 2:
        raise InputError("a hand has at least two cards, as in 10,6")
    if hand.bust:
        raise InputError(f"that hand is bust: it totals {hand.total}")
    if len(dealer) != 1 + rules.exposed:
        wanted = "both dealer cards show: give two, as in 10,6" if rules.exposed else "one dealer card shows: give one"
        raise InputError(f"in this game {wanted}")
    if dealer.total == 21:
        raise InputError("the dealer shows a natural, which ends the round at once")


def _shoe_without(rules: Rules, hand: Hand, dealer: Hand, seen: tuple[Card, ...]) -> NDArray[np.int64]:
    """The shoe before the hand was dealt."""
    shoe = full_shoe(rules)
    if rules.decks == "infinite":
        if seen:
            raise InputError("cards seen make no difference to an infinite shoe: give a number of decks")
        return shoe
    out = _counts((*hand.cards, *dealer.cards, *seen))
    for name, needed, held in zip(RANK_NAMES, out, shoe, strict=True):
        if needed > held:
            raise InputError(f"that takes {needed} cards of rank {name}, but a {rules.decks}-deck shoe holds {held}")
    # In pips: the most that the player can draw, and then enough for the dealer to reach 17.
    player_needs = 30 * rules.max_hands if hand.pair and rules.max_hands > 1 else 21 - _counts(hand.cards) @ PIPS
    dealer_needs = 17 - sum(1 if value == ACE else value for value in dealer.values)
    if (shoe - out) @ PIPS < player_needs + max(dealer_needs, 0):
        raise InputError(f"only {(shoe - out).sum()} cards are left, which might run out before the round ends")
    return shoe - _counts(seen)
