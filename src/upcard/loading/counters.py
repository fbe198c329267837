"""The built-in strategies whose index plays suit the game in hand."""

from dataclasses import replace

from upcard.exact.calculator import calculator
from upcard.games.rules import Rules
from upcard.loading.fit import published_indices_suit
from upcard.simulation.identity import COMPUTED_INDICES
from upcard.strategy.count import COUNT_SYSTEMS, count
from upcard.strategy.indices import PUBLISHED, indices
from upcard.strategy.strategy import Strategy
from upcard.workbench.indices import USUAL_SPREAD, system_for

INDICES_KEPT = 22

COUNTERS = {
    name: f"Basic with this count, its best {INDICES_KEPT} indices for the game, and bets of 1 to {USUAL_SPREAD}."
    for name in COUNT_SYSTEMS
    if name not in ("hi-lo", "ace-five")
}


def counter(name: str, rules: Rules) -> Strategy:
    plays, bet = system_for(rules, count(name))
    origin = {"built_in": name}
    return Strategy(calculator(rules).basic, count(name), plays[:INDICES_KEPT], bet, name, rules, origin)


def with_hi_lo_indices(strategy: Strategy, rules: Rules) -> Strategy:
    """The published ones wherever none of them is off, as those are what players know."""
    if published_indices_suit(rules):
        return replace(strategy, indices=indices(PUBLISHED))
    plays = () if rules.decks == "infinite" else system_for(rules, count("hi-lo")).indices[:INDICES_KEPT]
    return replace(strategy, indices=plays, origin={**strategy.origin, COMPUTED_INDICES: len(plays)})
