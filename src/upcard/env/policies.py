"""Any policy over the environment's observations: scored by simulation, or read out as a chart."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from upcard.engine.random import stream_of
from upcard.env.batch import Array, Batch, one_of
from upcard.env.kernels import ASK_EARLY_SURRENDER, ASK_INSURANCE, ASK_PLAY, QUESTION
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
from upcard.games.cards import ACE
from upcard.games.rules import Rules
from upcard.games.squares import (
    FIRST_PAIR,
    HARD_ROW,
    ROWS,
    SOFT_ROW,
    TOTALS,
    UNSPLIT_ROW,
    UP_COLUMN,
    column_names,
)
from upcard.games.tables import compiled
from upcard.strategy.chart import Chart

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
    """The default observation for a decision on a hand that is neither insured nor split."""
    asked = ASK_INSURANCE if legal & MAY_INSURE else ASK_EARLY_SURRENDER if legal & MAY_DECLINE else ASK_PLAY
    flags = [int(legal & flag > 0) for flag in (MAY_HIT, MAY_DOUBLE, MAY_SURRENDER)]
    return [*TOTALS[row], max(row - FIRST_PAIR + 1, 0), column, asked, *flags, 0, 0]


def masks_of(legal: Array) -> Array:
    return np.asarray(legal[:, None] & _BITS > 0, np.int8)


def every_decision(rules: Rules) -> list[tuple[int, int, int]]:
    """Each row, column and set of legal actions that the environment can ask about."""
    game = compiled(rules)
    decisions = {(row, ACE + UP_COLUMN, MAY_INSURE | MAY_DECLINE) for row in np.flatnonzero(game.insurable).tolist()}
    for row, column, legal, early in game.decisions:
        decisions |= {(row, column, legal & ~early), *[(row, column, early | MAY_DECLINE)] * bool(early)}
    return sorted(decisions, key=lambda decision: (not decision[2] & MAY_INSURE, decision[1], decision))


def chart_of_chances(rules: Rules, chances: Callable[[Array, Array], Array]) -> Chart:
    """From a function that gives the probability of each action, for a batch of observations and masks."""
    decisions = every_decision(rules)
    given = chances(np.array([question(*decision) for decision in decisions]), masks_of(np.array(decisions)[:, 2]))
    answers: dict[tuple[int, int], dict[int, Array]] = {}
    insure = np.zeros(ROWS)
    for (row, column, legal), answer in zip(decisions, np.asarray(given, float), strict=True):
        if legal & MAY_INSURE:
            insure[row] = answer[INSURE] / answer.sum()
        else:
            answers.setdefault((row, column), {})[legal] = answer / answer.sum()
    weights = np.zeros((ROWS, len(column_names(rules.exposed)), len(CODES)))
    weights[..., 0] = 1
    for row, column in np.ndindex(weights.shape[:2]):
        weights[row, column] = (
            _code_chances(answers[row, column]) if (row, column) in answers else weights[UNSPLIT_ROW[row], column]
        )
    return Chart(weights, insure)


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
        fallback = last[options] + 1e-300 * np.equal(options, HIT)
        chances[code] = first[wanted] * (fallback[options.index(otherwise[0])] / fallback.sum() if options else 1)
    return np.asarray(np.where(chances > 1e-12, chances, 0) / chances[chances > 1e-12].sum())


def read_policy(policy: Policy, rules: Rules) -> Chart:
    def chances(observations: Array, masks: Array) -> Array:
        actions = _actions(policy, observations, masks)
        hits = (actions == DOUBLE) & (masks[:, HIT] == 1)
        instead = np.where(observations[:, QUESTION] != ASK_PLAY, Action.DECLINE, np.where(hits, HIT, STAND))
        return np.eye(len(Action))[np.where(masks[range(len(masks)), actions], actions, instead)]

    return chart_of_chances(rules, chances)


def policy_of(chart: Chart) -> Policy:
    """The policy that plays a chart. Its chance decisions come from a generator of its own, with a fixed seed."""
    generator = np.random.default_rng(0)
    cumulative = chart.probabilities.cumsum(2)

    def policy(observations: Any, masks: Array) -> Any:
        total, soft, pair, dealer, asked = np.atleast_2d(observations).T[: QUESTION + 1]
        legal = np.atleast_2d(masks)[:, : len(Action)] @ _BITS
        rows = np.where(pair, FIRST_PAIR - 1 + pair, np.clip(total, 4, 21) + np.where(soft, SOFT_ROW, HARD_ROW))
        toss = generator.random(len(rows))
        codes = (toss[:, None] >= cumulative[rows, dealer, :-1]).sum(1)
        actions = np.where((asked == ASK_INSURANCE) & (toss < chart.insure[rows]), INSURE, CHOICE[legal, codes])
        return actions.astype(np.int64) if np.ndim(observations) == 2 else int(actions[0])

    return policy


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
