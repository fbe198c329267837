"""Any policy over the environment's observations: scored by simulation, or read out as a chart."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from upcard.engine.random import stream_of
from upcard.env.batch import Array, Batch, one_of
from upcard.env.kernels import (
    ASK_INSURANCE,
    ASK_PLAY,
    CARDS,
    COUNT,
    DEALER,
    DOUBLED,
    FREE,
    PAIR,
    QUESTION,
    SOFT,
    TOTAL,
)
from upcard.env.observations import IDS, Observer
from upcard.env.questions import questions
from upcard.errors import InputError
from upcard.games.actions import (
    CHOICE,
    CODES,
    DOUBLE,
    HIT,
    INSURE,
    MAY_DECLINE,
    MAY_HIT,
    MAY_INSURE,
    PREFERENCES,
    SPLIT,
    STAND,
    SURRENDER,
    Action,
    S,
)
from upcard.games.squares import (
    FIRST_PAIR,
    HARD_ROW,
    ROWS,
    SOFT_ROW,
    UNSPLIT_ROW,
)
from upcard.strategy.chart import Chart, fitted

Policy = Callable[[Any, Array], Any]
"""From a batch of observations and their masks to a batch of actions."""

_BITS = 1 << np.arange(len(Action))


def play_policy(policy: Policy, batch: Batch, rounds: int, seed: int) -> Iterator[tuple[Array, Array]]:
    """Results in waves, with which tables took part. Every round is played out, so long ones count in full."""
    batch.rebuild(stream_of(seed, "policy"))
    for done in range(0, rounds, batch.size):
        playing = np.arange(batch.size) < rounds - done
        taking_part, results = playing.copy(), np.zeros(batch.size)
        observations = batch.begin(playing)
        while playing.any():
            actions = np.zeros(batch.size, np.int64)
            actions[playing] = _actions(policy, one_of(observations, playing), batch.masks[playing])
            observations, rewards, ended = batch.step(batch.checked(actions))
            results += rewards
            playing &= ~ended
        yield results, taking_part


def chart_of_chances(observer: Observer, chances: Callable[[Array, Array], Array]) -> Chart:
    """From a function that gives the probability of each action, for a batch of observations and masks."""
    game, asked = observer.game, questions(observer)
    given = np.asarray(chances(asked.observations, asked.masks), float)
    given = given / given.sum(1, keepdims=True)
    rows, columns, legal = np.array(asked.decisions).T
    insuring, offered = legal & MAY_INSURE > 0, legal & MAY_DECLINE > 0
    insure = np.zeros(ROWS)
    insure[rows[insuring]] = given[insuring, INSURE]

    # By square, the decision that allows most, the one that allows least, and any early surrender.
    most, least, early = np.full((3, len(game.rows), len(game.columns)), -1)
    for number in np.argsort(np.bitwise_count(legal), kind="stable").tolist():
        square = rows[number], columns[number]
        if not offered[number]:
            most[square], least[square] = number, number if least[square] < 0 else least[square]
        elif not insuring[number]:
            early[square] = number
    met = most >= 0
    first, surrenders = given[most[met]], early[met] >= 0
    first[surrenders] *= 1 - given[early[met][surrenders], SURRENDER, None]
    first[surrenders, SURRENDER] = given[early[met][surrenders], SURRENDER]

    weights = np.zeros((*met.shape, len(CODES)))
    weights[..., S] = 1
    weights[met] = _code_chances(first, given[least[met]], np.where(legal[least[met]] & MAY_HIT, HIT, STAND))
    weights[:ROWS] = np.where(met[:ROWS, :, None], weights[:ROWS], weights[list(UNSPLIT_ROW)])
    return Chart(weights, insure, game.rows)


def _code_chances(first: Array, fallback: Array, last_resort: Array) -> Array:
    """By square and code, from the chances of each action as a first choice and as a fallback."""
    fallback = fallback + 1e-300 * np.eye(len(Action))[last_resort]
    chances = first[:, [wanted for wanted, *_ in PREFERENCES.values()]]
    for code, (wanted, *otherwise) in enumerate(PREFERENCES.values()):
        if otherwise:
            options = [HIT, STAND, SPLIT] if wanted == SURRENDER else [HIT, STAND]
            chances[:, code] *= fallback[:, otherwise[0]] / fallback[:, options].sum(1)
    chances[chances <= 1e-12] = 0
    return np.asarray(chances / chances.sum(1, keepdims=True))


def read_policy(policy: Policy, observer: Observer) -> Chart:
    def chances(observations: Array, masks: Array) -> Array:
        actions = _actions(policy, observations, masks)
        hits = (actions == DOUBLE) & (masks[:, HIT] == 1)
        instead = np.where(observations[:, QUESTION] != ASK_PLAY, Action.DECLINE, np.where(hits, HIT, STAND))
        return np.eye(len(Action))[np.where(masks[range(len(masks)), actions], actions, instead)]

    return chart_of_chances(observer, chances)


def policy_of(chart: Chart, observer: Observer) -> Policy:
    """The policy that plays a chart. Its chance decisions come from a generator of its own, with a fixed seed."""
    generator = np.random.default_rng(0)
    cumulative = fitted(chart, observer.game.rules).probabilities.cumsum(2)
    rows_of = _row_finder(observer)

    def policy(observations: Any, masks: Array) -> Any:
        seen = np.atleast_2d(observations)
        legal = np.atleast_2d(masks)[:, : len(Action)] @ _BITS
        rows, plain_rows = rows_of(seen)
        toss = generator.random(len(rows))
        codes = (toss[:, None] >= cumulative[rows, seen[:, DEALER], :-1]).sum(1)
        insures = (seen[:, QUESTION] == ASK_INSURANCE) & (toss < chart.insure[plain_rows])
        actions = np.where(insures, INSURE, CHOICE[legal, codes])
        return actions.astype(np.int64) if np.ndim(observations) == 2 else int(actions[0])

    return policy


def _row_finder(observer: Observer) -> Callable[[Array], tuple[Array, Array]]:
    """From observations to their rows of the game's chart, and of a plain one."""
    game = observer.game
    entries = [TOTAL, SOFT, PAIR, CARDS, FREE, DOUBLED]
    qualified = np.zeros([observer.sizes()[entry] for entry in entries] if len(game.rows) > ROWS else 0, np.uint16)
    if qualified.size:
        qualified[tuple(observer.observe(range(len(game.states)), 0, 0)[:, entries].T)] = game.hands["row"]

    def rows_of(seen: Array) -> tuple[Array, Array]:
        total, soft, pair = seen.T[:DEALER]
        plain = np.where(pair, FIRST_PAIR - 1 + pair, np.clip(total, 4, 21) + np.where(soft, SOFT_ROW, HARD_ROW))
        if qualified.size and seen.shape[1] < COUNT - CARDS:
            raise InputError(f"this game's chart needs the observations of {IDS[1]}")
        return qualified[tuple(seen[:, entries].T)] if qualified.size else plain, plain

    return rows_of


def _actions(policy: Policy, observations: Any, masks: Array) -> Array:
    actions = np.asarray(policy(observations, masks))
    if (
        actions.shape != (len(masks),)
        or actions.dtype.kind not in "iu"
        or not np.isin(actions, range(masks.shape[1])).all()
    ):
        raise InputError(
            f"a policy must return one action from 0 to {masks.shape[1] - 1} for each of its {len(masks)} observations"
        )
    return actions
