"""The built-in players whose charts are simple rules on totals."""

from collections.abc import Callable

from upcard.strategy.chart import Cell

Rule = Callable[[int, bool, int, bool], Cell]


def never_hit(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """Always stands."""
    return "S"


def always_hit(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """Hits below 21."""
    return "H"


def mimic_dealer(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """Hits below 17."""
    return "H" if total < 17 else "S"


def never_bust(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """Hits hard hands to 11 and soft hands to 17."""
    return "H" if total <= (17 if soft else 11) else "S"


def wizard(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """A short chart that is easy to remember."""
    weak = dealer <= 6
    if total >= (19 if soft else 17):
        return "S"
    if soft:
        return ("Ds" if total == 18 else "Dh") if weak and total >= 16 else "H"
    if total >= 12:
        return "S" if weak else "H"
    return "Dh" if total >= 10 or (total == 9 and weak) else "H"


def exposure_simple(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """For two dealer cards showing: catches up with the dealer, and tosses a coin on soft 17 and 18."""
    if total < dealer or total <= (16 if soft else 17):
        return "H"
    return {"H": 0.5, "S": 0.5} if soft and total <= 18 else "S"


def exposure_snyder(total: int, soft: bool, dealer: int, dealer_soft: bool) -> Cell:
    """For two dealer cards showing, after Arnold Snyder."""
    if dealer >= 17:
        hits = total < dealer
    elif dealer < 7:
        hits = total < (16 if soft else 12)
    elif dealer <= 11:
        hits = total <= dealer or 12 <= total <= 15
    elif dealer_soft:
        hits = total <= (18 if soft else 12)
    else:
        hits = total < dealer or (soft and total <= 16)
    return "H" if hits else "S"


PLAYERS: dict[str, Rule] = {
    rule.__name__.replace("_", "-"): rule
    for rule in (never_hit, always_hit, mimic_dealer, never_bust, wizard, exposure_simple, exposure_snyder)
}
NEEDS_EXPOSED = {"wizard": False, "exposure-simple": True, "exposure-snyder": True}
"""Players made for one kind of game. The rest suit both."""
