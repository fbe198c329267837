"""Any policy over the environment's observations: scored by simulation, or read out as a chart."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from upcard.engine.random import stream_of
from upcard.env.agents import Agent, Policy
from upcard.env.batch import Array, Batch, one_of
from upcard.env.observations import Observer
from upcard.env.questions import questions
from upcard.env.strategy_policy import sampled
from upcard.games.actions import (
    CODES,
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
    ROWS,
    UNSPLIT_ROW,
)
from upcard.strategy.chart import Chart


def play_policy(agent: Agent, batch: Batch, rounds: int, seed: int) -> Iterator[tuple[Array, Array]]:
    """Results in waves, with which tables took part. Every round is played out, so long ones count in full."""
    batch.rebuild(stream_of(seed, "policy"))
    generator = np.random.default_rng(stream_of(seed, "chances"))
    for done in range(0, rounds, batch.size):
        playing = np.arange(batch.size) < rounds - done
        taking_part, results = playing.copy(), np.zeros(batch.size)
        observations = batch.begin(playing)
        while playing.any():
            actions = np.zeros(batch.size, np.int64)
            chances = agent.chances(one_of(observations, playing), batch.masks[playing], strict=False)
            actions[playing] = sampled(chances, generator)
            observations, rewards, ended = batch.step(actions)
            results += rewards
            playing &= ~ended
        yield results, taking_part


def chart_of_chances(observer: Observer, chances: Callable[[Array, Array], Array]) -> Chart:
    """From a function that gives the probability of each action, for a batch of observations and masks."""
    game, asked = observer.game, questions(observer)
    given = np.asarray(chances(asked.observations, asked.masks), float)[:, : len(Action)]  # less any bets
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
    return chart_of_chances(observer, partial(Agent(policy, observer).chances, strict=False))
