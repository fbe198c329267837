"""A strategy's results by count at flat bets, from which any ramp is valued. They are kept on disk."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from upcard.errors import InputError
from upcard.games.rules import MAX_SEATS, Rules
from upcard.settings import Positive, Real, Whole
from upcard.simulation.bet_sizing import ResultsByCount, Sizing
from upcard.simulation.cache import kept
from upcard.simulation.dealing import SimulationJob
from upcard.simulation.jobs import Compute, run_job
from upcard.simulation.ledger import SQUARES
from upcard.strategy.bets import Bet, Step, bet, check_it_stays
from upcard.strategy.count import COUNT_LIMIT
from upcard.strategy.indices import COUNT_RANGE
from upcard.strategy.strategy import Strategy

_HANDS_DEALT = 800_000_000
_TRIAL_SHARE = 10
_NoneAsWord = BeforeValidator(lambda given: None if str(given).strip().lower() == "none" else given)


class RampSettings(Sizing):
    seats: Whole = Field(default=1, ge=1, le=MAX_SEATS)
    """Players at the table, with you. The others play basic strategy."""
    position: Whole = Field(default=1, ge=1, le=MAX_SEATS)
    """Your seat, from 1, the first to play."""
    spots: Whole = Field(default=1, ge=1, le=MAX_SEATS)
    """Spots to play at the counts that have an advantage. The spread is of their sum."""
    leave: Annotated[Annotated[Whole, Field(gt=-COUNT_LIMIT, lt=COUNT_LIMIT)] | None, _NoneAsWord] = None
    """Leave for a fresh shoe at this count or below."""
    rounds_per_hour: Annotated[Real, Field(gt=0, le=10**6)] | None = None
    """By default it follows the number of hands at the table."""
    rounds: Positive | None = None
    """Rounds to simulate: by default 800 million over the hands in a round, the dealer's included."""


def results_by_count(
    strategy: Strategy, neighbour: Strategy, rules: Rules, settings: RampSettings, stream: int, compute: Compute
) -> ResultsByCount:
    """Money plays no part in the cards, but further spots and leaving do, so each has a simulation of its own."""
    if settings.seats + settings.spots - 1 > MAX_SEATS:
        raise InputError(f"{settings.spots} spots and {settings.seats - 1} others don't fit a table of {MAX_SEATS}")
    if settings.position > settings.seats:
        raise InputError(f"there is no position {settings.position} among {settings.seats} seats")
    if settings.spots > settings.spread:
        raise InputError(
            f"{settings.spots} spots are too many for a spread of {settings.spread:g}, which is of their sum"
        )
    rounds = settings.rounds or _HANDS_DEALT // (settings.seats + settings.spots)

    def play(spots: np.ndarray, rounds: int) -> ResultsByCount:
        flat = replace(strategy, bet=_flat_bet(spots))
        check_it_stays(flat.bet, flat.count, rules)
        neighbours, no_limits = (neighbour,) * (settings.seats - 1), rules.replace(table_min=1, table_max=None)
        job = SimulationJob((flat,), no_limits, stream, rounds, neighbours, settings.seats, settings.position)
        totals = kept("ramps", __file__, job.identity, lambda: run_job(job, compute)[0])
        return ResultsByCount(totals["by_count"], rules, settings, spots, job.moments(totals).sums[SQUARES])

    spots = np.where((-np.inf if settings.leave is None else settings.leave) < COUNT_RANGE, 1, 0)
    if settings.spots > 1:
        trial = play(spots, rounds // _TRIAL_SHARE + 1)
        spots = np.where(trial.edges[trial.places] > 0, settings.spots * spots, spots)
    return play(spots, rounds)


def _flat_bet(spots: np.ndarray) -> Bet:
    steps = zip(*(column.tolist() for column in np.unique(spots, return_index=True)), strict=True)
    return bet(ramp=[str(Step(place - COUNT_LIMIT, min(played, 1), played)) for played, place in steps])
