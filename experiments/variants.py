"""Learners' regret on games whose answer is in no book. Name the learners to run; every run that is kept is published.

python experiments/variants.py tally
"""

import argparse
from pathlib import Path

import numpy as np
from common import RESULTS, kept_run, publish, table

import upcard

SEEDS = range(1, 6)
GAMES = {"spanish-21": "spanish-21", "free-bet": "free-bet", "five-card": Path(__file__).with_name("five-card.yaml")}

# Learner: its shipped config, changes to that config, and the target regret in points with the budget that it is for.
LEARNERS = {
    "tally": ("tally", {}, 0.02, "10M rounds"),
}


def run_name(learner: str, game: str, seed: int) -> str:
    return f"variants/{learner}-{game}-{seed}"


def learn(learner: str, game: str, seed: int) -> None:
    config, changes, *_ = LEARNERS[learner]
    changes = {"score.rounds": "100k", **changes}
    kept_run(run_name(learner, game, seed), config, game=GAMES[game], seed=seed, changes=changes)


def kept_entries(learner: str, game: str) -> list[dict]:
    folders = [RESULTS / "runs" / run_name(learner, game, seed) for seed in SEEDS]
    finished = [upcard.open_run(folder) for folder in folders if (folder / "report.html").exists()]
    return [entry for run in finished for entry in run.summary["learners"].values()]


def row(learner: str, game: str, entries: list[dict]) -> list[object]:
    config, changes, target, budget = LEARNERS[learner]
    regrets = np.array([100 * entry["regret"] for entry in entries]).clip(0)
    return [
        ", ".join([f"`{config}`", *(f"`{key}={value}`" for key, value in changes.items())]),
        f"`{game}`",
        len(entries),
        f"{np.median(regrets):.4f}" + " (miss)" * bool(np.median(regrets) > target),
        f"{regrets.min():.4f} to {regrets.max():.4f}",
        f"{np.median([entry['rounds'] for entry in entries]) / 1e6:,.0f}M",
        f"{np.median([entry['seconds'] for entry in entries]):.0f}",
        f"{target} within {budget}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learners", nargs="*", help=", ".join(LEARNERS))
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--seeds", nargs="+", type=int, choices=SEEDS, default=SEEDS)
    asked = parser.parse_args()
    if unknown := set(asked.learners) - set(LEARNERS):
        parser.error(f"no such learner: {', '.join(unknown)}")
    for learner in asked.learners:
        for seed in asked.seeds:
            for game in asked.games:
                learn(learner, game, seed)
    kept = {(learner, game): found for learner in LEARNERS for game in GAMES if (found := kept_entries(learner, game))}
    publish(
        "variants",
        "The learners on variant games",
        " ".join(["python experiments/variants.py", *dict.fromkeys(learner for learner, _ in kept)]),
        "Regret is in points, against the best chart with all of the game's rows. Rounds and seconds are medians. "
        "[`five-card`](../../experiments/five-card.yaml) is an invented game, fixed before any learner ran on it.",
        table(
            ["config", "game", "seeds", "median regret", "range", "rounds", "seconds", "target"],
            [row(learner, game, entries) for (learner, game), entries in kept.items()],
        ),
    )


if __name__ == "__main__":
    main()
