"""Any policy over the environment's observations: scored by simulation, or read out as a chart."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from upcard.engine.random import stream_of
from upcard.env.batch import Array, Batch, one_of
from upcard.env.kernels import (
    ASK_EARLY_SURRENDER,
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
from upcard.env.observations import IDS, Observer, observer_of
from upcard.env.questions import questions
from upcard.errors import InputError
from upcard.games.actions import (
    CHOICE,
    CODES,
    DOUBLE,
    HIT,
    INSURE,
    MAY_DECLINE,
    MAY_DOUBLE,
    MAY_HIT,
    MAY_INSURE,
    MAY_SURRENDER,
    PREFERENCES,
    SPLIT,
    STAND,
    SURRENDER,
    Action,
)
from upcard.games.rules import Rules
from upcard.games.squares import (
    FIRST_PAIR,
    HARD_ROW,
    ROWS,
    SOFT_ROW,
    TOTALS,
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


def question(row: int, column: int, legal: int) -> list[int]:
    """Version 0's observation for a decision on a hand that is neither insured nor split."""
    asked = ASK_INSURANCE if legal & MAY_INSURE else ASK_EARLY_SURRENDER if legal & MAY_DECLINE else ASK_PLAY
    flags = [int(legal & flag > 0) for flag in (MAY_HIT, MAY_DOUBLE, MAY_SURRENDER)]
    return [*TOTALS[row], max(row - FIRST_PAIR + 1, 0), column, asked, *flags, 0, 0]


def masks_of(legal: Array) -> Array:
    return np.asarray(legal[:, None] & _BITS > 0, np.int8)


def every_decision(rules: Rules) -> list[tuple[int, int, int]]:
    return questions(observer_of(rules)).decisions


def chart_of_chances(rules: Rules, chances: Callable[[Array, Array], Array], env: str | None = None) -> Chart:
    """From a function that gives the probability of each action, for a batch of observations and masks."""
    observer = observer_of(rules, env)
    game, asked = observer.game, questions(observer)
    answers: dict[tuple[int, int], dict[int, Array]] = {}
    insure = np.zeros(ROWS)
    given = np.asarray(chances(asked.observations, asked.masks), float)
    for (row, column, legal), answer in zip(asked.decisions, given, strict=True):
        if legal & MAY_INSURE:
            insure[row] = answer[INSURE] / answer.sum()
        else:
            answers.setdefault((row, column), {})[legal] = answer / answer.sum()
    weights = np.zeros((len(game.rows), len(game.columns), len(CODES)))
    weights[..., 0] = 1
    for row, column in np.ndindex(weights.shape[:2]):
        if (row, column) in answers:
            weights[row, column] = _code_chances(answers[row, column])
        elif row < ROWS:
            weights[row, column] = weights[UNSPLIT_ROW[row], column]
    return Chart(weights, insure, game.rows)


def _code_chances(answers: dict[int, Array]) -> Array:
    """The first choice is read where most is allowed, and the fallback where least is."""
    plays = sorted((legal for legal in answers if not legal & MAY_DECLINE), key=int.bit_count)
    first, last = answers[plays[-1]].copy(), answers[plays[0]]
    if early := [answer[SURRENDER] for legal, answer in answers.items() if legal & MAY_DECLINE]:
        first *= 1 - early[0]
        first[SURRENDER] = early[0]
    chances = np.zeros(len(CODES))
    for code, (wanted, *otherwise) in enumerate(PREFERENCES.values()):
        options = [HIT, STAND, SPLIT] if wanted == SURRENDER else [HIT, STAND] if wanted == DOUBLE else []
        fallback = last[options] + 1e-300 * np.equal(options, HIT if plays[0] & MAY_HIT else STAND)
        chances[code] = first[wanted] * (fallback[options.index(otherwise[0])] / fallback.sum() if options else 1)
    return np.asarray(np.where(chances > 1e-12, chances, 0) / chances[chances > 1e-12].sum())


def read_policy(policy: Policy, rules: Rules, env: str | None = None) -> Chart:
    def chances(observations: Array, masks: Array) -> Array:
        actions = _actions(policy, observations, masks)
        hits = (actions == DOUBLE) & (masks[:, HIT] == 1)
        instead = np.where(observations[:, QUESTION] != ASK_PLAY, Action.DECLINE, np.where(hits, HIT, STAND))
        return np.eye(len(Action))[np.where(masks[range(len(masks)), actions], actions, instead)]

    return chart_of_chances(rules, chances, env)


def policy_of(chart: Chart, observer: Observer | None = None) -> Policy:
    """The policy that plays a chart. Its chance decisions come from a generator of its own, with a fixed seed."""
    observer = observer or observer_of(Rules(hole_card="exposed" if chart.exposed else "peek"))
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
