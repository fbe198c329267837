"""Are the indices of a short run sound? Each is judged by the calculator, on shoes typical of each count.
Takes about six minutes on one core."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from common import RESULTS, publish, table

import upcard
from upcard.engine.random import stream_of
from upcard.games.actions import ACTIONS, CODES, PREFERENCES
from upcard.learn.counting.kernels import BET, TALLIED_COUNTS
from upcard.learn.counting.learner import CountingLearner
from upcard.learn.counting.settings import CountingSettings
from upcard.learn.protocol import Context
from upcard.storage.checkpoints import load_checkpoint, save_checkpoint
from upcard.strategy.count import COUNT_LIMIT
from upcard.strategy.indices import codes_by_count

GAME = upcard.game("standard", decks=6, surrender="late", penetration=0.75)
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"]
SUIT = np.array([1, 1, 1, 1, 1, 1, 1, 1, 4, 1])
ORDER = ["surrender", "split", "double", "stand"]
BLUNDER = 0.05

RUNS = [
    (101, {"count": "zen", "start": "basic", "max_indices": 22, "rounds": "80M"}),
    (101, {"count": "hi-lo", "spread": 40, "rounds": "200M"}),
    *(
        (seed, {"count": ["hi-lo", "zen"][seed % 2], **({"start": "basic"} if seed % 4 < 2 else {}), "rounds": f"{m}M"})
        for seed, m in enumerate(np.geomspace(30, 200, 19).round().astype(int), 102)
    ),
]


class Verdict(NamedTuple):
    worst_loss: float
    """In bets, at the count where the index does worst."""
    worth: float
    """In least bets a round."""
    index: upcard.Index


def learned(seed: int, settings: dict) -> CountingLearner:
    """As `upcard run counting` learns, without the scoring. It is kept under results/runs/."""
    folder = RESULTS / "runs" / "indices" / f"{settings['count']}-{seed}"
    start = upcard.solve(GAME).chart if "start" in settings else None
    context = Context(GAME, stream_of(seed, "learner", "counting"), start, map, upcard.load_strategy, folder)
    learner = CountingLearner(CountingSettings.parse(settings), context)
    if kept := load_checkpoint(folder):
        learner.restore(kept)
        return learner
    while learner.progress < 1:
        learner.advance()
    save_checkpoint(folder, learner.save())
    return learner


def two_cards(hand: str) -> list[str]:
    kind, total = hand.split()
    if kind == "pair":
        return [total, total]
    if kind == "soft":
        return ["A", "A" if total == "12" else str(int(total) - 11)]
    first = 10 if int(total) >= 12 else 2
    return [str(first), str(int(total) - first)]


@cache
def advice(values: tuple, hand: str, dealer: str, steps: int):
    """With three decks left, from which each step has taken of each rank a suit's cards times its value."""
    cards = two_cards(hand)
    seen = SUIT * (12 + steps * np.array(values, int)) - [[*cards, dealer].count(rank) for rank in RANKS]
    return upcard.advise(cards, dealer, GAME, seen=np.repeat(RANKS, seen).tolist())


def otherwise(strategy: upcard.Strategy, index: upcard.Index) -> list[str]:
    """By count, what is played where neither the index's action is taken nor one that comes before it."""
    if index.action == "insure":
        return ["decline"] * (2 * COUNT_LIMIT + 1)
    barred = ORDER[: ORDER.index(index.action) + 1]
    square = {"hand": index.hand, "dealer": index.dealer}
    never = [
        upcard.Index(action=action, at=COUNT_LIMIT, **square)
        for action in barred
        if action != "split" or "pair" in index.hand
    ]
    codes = codes_by_count(strategy.chart, [*strategy.indices, *never])[:, *index.square(False)]
    return [ACTIONS[PREFERENCES[CODES[code]][0]] for code in codes]


def exact_gain(values: tuple, index: upcard.Index, other: str, count: int) -> float:
    """In the middle of this count, what the index's action gains over another."""

    def gain(steps: int) -> float:
        found = advice(values, index.hand or "hard 16", index.dealer or "A", steps)
        if index.action == "insure":
            return found.insurance
        return found.actions[index.action] - found.actions[other]

    steps = (count + 0.5) * 3 / (SUIT @ np.square(values))
    below = min(max(math.floor(steps), -9), 8)
    return gain(below) + (steps - below) * (gain(below + 1) - gain(below))


def judge(learner: CountingLearner, index: upcard.Index) -> Verdict:
    """At every count that the run met, and at which the index leaves the chart."""
    state = learner.state
    play, sums = next(
        (play, sums)
        for play, sums in zip(learner.plays, state.by_play, strict=True)
        if ACTIONS[play.action] == index.action and (not index.hand or play[:2] == index.square(False))
    )
    values, others = state.strategy.count.values, otherwise(state.strategy, index)
    gains, bets = np.transpose(
        [
            ((-1 if play.in_chart else 1) * exact_gain(values, index, others[count + COUNT_LIMIT], count), bet)
            for count, bet in enumerate(sums[:, BET], -TALLIED_COUNTS)
            if bet and ((count >= index.at) != index.below) != play.in_chart
        ]
    )
    return Verdict(max(-gains.min(), 0), gains @ bets / state.dealt, index)


def main() -> None:
    rows, verdicts = [], []
    for seed, settings in RUNS:
        learner = learned(seed, settings)
        own = [judge(learner, index) for index in learner.strategy().indices]
        worst = max(own, key=lambda verdict: verdict.worst_loss)
        rows.append(
            [
                seed,
                "`" + " ".join(f"{key}={value}" for key, value in settings.items()) + "`",
                len(own),
                f"{100 * sum(verdict.worth for verdict in own):.2f}",
                f"{worst.worst_loss:.3f}",
                worst.index if worst.worst_loss else "",
            ]
        )
        print(*rows[-1], flush=True)
        verdicts += own
    losing = [verdict.worth for verdict in verdicts if verdict.worth < 0]
    publish(
        "indices",
        "Indices from short runs",
        "python experiments/indices.py",
        "Six decks, S17, DAS, late surrender, 75% dealt. The calculator judges each learned index at every count that "
        "its run met and at which it leaves the chart, against the play that it displaces. A count's typical shoe "
        "has three decks left, with each rank short in proportion to its value; between shoes of whole cards, "
        "gains are interpolated. Worth is the exact gain, weighted by the run's own frequencies and bets. The fit's "
        "margins were chosen on other seeds.",
        f"Of {len(verdicts)} indices in {len(RUNS)} runs, those that lose more than {BLUNDER} of a bet at some count "
        f"number {sum(one.worst_loss > BLUNDER for one in verdicts)}. Those that lose over all their counts together "
        f"number {len(losing)}, and the worst of them costs {-100 * min(losing, default=0):.4f} points a round.",
        table(["seed", "settings", "indices", "worth, points", "worst loss, bets", "by"], rows),
    )


if __name__ == "__main__":
    main()
