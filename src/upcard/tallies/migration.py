"""Reading the traces of a version 1 checkpoint.

Those hold, by stage and square, the results of standing and the rows that draws led to. Often several cards lead to
one row, and several dealer endings to one result. Such a count is shared out among them in the proportions that the
rest of the column shows (the EM algorithm), which leaves every hand's own results as they were.
"""

import numpy as np
from numpy.typing import NDArray

from upcard.games.actions import DOUBLE, HIT, MAY_STAND, SPLIT, STAND, SURRENDER
from upcard.games.cards import VALUES
from upcard.games.play import BUST
from upcard.games.records import Records
from upcard.games.squares import ROWS
from upcard.games.tables import Game
from upcard.tallies.tracing import DRAWS, new_traces

_BEFORE_PEEK, _DEALT = 0, 1
_EM_STEPS = 100


def traces_from_version_1(game: Game, figures: NDArray[np.int64], leads: NDArray[np.int64]) -> Records:
    traces, hands = new_traces(game), game.hands
    squares: dict[tuple[int, int], int] = {}
    for number, state in sorted(enumerate(game.states), key=lambda entry: entry[1].split_ace):
        if state.cards > 1 and state.total != BUST and not (state.doubled or state.surrendered):
            squares.setdefault((_DEALT + (state.cards > 2) + 2 * state.split, int(hands["row"][number])), number)
    (stages, rows), states = np.array(list(squares)).T, np.array(list(squares.values()))
    offered, tried, ticks, ticks_squared = np.moveaxis(figures[stages, rows], -1, 0)
    traces["visits"][states] = offered.max(2)
    traces["doubles"][states] = np.dstack([tried[..., DOUBLE], ticks[..., DOUBLE]])

    net, decided = ticks[..., STAND] / game.ticks, ticks_squared[..., STAND] / game.ticks**2
    results = np.stack([(decided - net) / 2, tried[..., STAND] - decided, (decided + net) / 2], 2)
    endings = len(game.endings) - (not game.rules.natural_takes_all)
    lost_tied_won = np.sign(hands["pays"][states, :endings]) + 1
    traces["endings"][states, :, :endings] = _shared_out(results, np.eye(3)[lost_tied_won])
    np.add.at(traces["endings"][..., 0], hands["given_up"][states], tried[..., SURRENDER])

    # A draw that led to no row bust its hand, or left a split hand nothing to decide.
    one_row = np.eye(ROWS + 1)
    after = hands["after"][states, 0, VALUES[0] :]
    hit_to = one_row[np.where(hands["total"][after] == BUST, ROWS, hands["row"][after])]
    after = hands["after"][hands["halves"][states, 0], 0, VALUES[0] :]
    row_or_none = np.where(hands["legal"][:, 0] == MAY_STAND, ROWS, hands["row"])
    split_to = np.maximum(one_row[row_or_none[after]], one_row[row_or_none[hands["unpaired"][after]]])
    led = np.concatenate([leads[stages, rows, :, 0], leads[stages, rows, :, 1]])
    drawn = np.concatenate([tried[..., HIT], 2 * tried[..., SPLIT]])
    cards = _shared_out(np.dstack([led, drawn - led.sum(2)]), np.concatenate([hit_to, split_to]))
    traces["cards"][states, :, DRAWS.index(HIT)], traces["cards"][states, :, DRAWS.index(SPLIT)] = np.split(cards, 2)

    dealt = stages == _DEALT
    early, played_on = figures[_BEFORE_PEEK, rows[dealt], ..., 1], leads[_BEFORE_PEEK, rows[dealt]].sum((2, 3))
    traces["peeks"][states[dealt]] = np.dstack([played_on, early[..., HIT] - played_on])
    np.add.at(traces["endings"][..., 0], hands["given_up"][states[dealt]], early[..., SURRENDER])
    return traces


def _shared_out(seen: NDArray[np.float64], gives: NDArray[np.float64]) -> NDArray[np.float64]:
    """From counts by state, column and effect, and by state which cause gives which effect: counts by cause."""
    chances = np.ones((seen.shape[1], gives.shape[1]))
    for _ in range(_EM_STEPS):
        counts = chances * ((seen / np.maximum(chances @ gives, 1e-300)) @ gives.swapaxes(1, 2))
        chances = counts.sum(0) + 1e-9
    return np.asarray(counts)
