"""Every learner's regret against rounds and seconds, on its own game and on others; and what each change to the
genetic search is worth alone. Takes about half an hour on two cores."""

import csv
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import matplotlib.pyplot as plt
import numpy as np
from common import RESULTS, kept_run, publish, table

import upcard

SEEDS = range(1, 6)
GAMES = {
    "single deck": "single-deck",
    "no hole card": "european",
    "surrender": "vegas-strip",
    "double exposure": "double-exposure",
}

# Label: config, learner, the setting that is its budget, that budget, and the target regret in points.
LEARNERS = {
    "genetic-exact": ("genetic-exact", "genetic", "generations", 400, 0.002),
    "genetic-simulated": ("genetic-simulated", "genetic", "generations", 500, 0.15),
    "genetic-filtered": ("genetic-filtered", "genetic", "generations", 200, 0.03),
    "tally, 1M": ("tally", "tally", "rounds", 10**6, 0.06),
    "tally, 10M": ("tally", "tally", "rounds", 10**7, 0.01),
    "tally, 100M": ("tally", "tally", "rounds", 10**8, 0.002),
    "ppo": ("ppo", "ppo", "steps", 10**7, 0.08),
}

CLASSIC = {
    "method": "genetic",
    "generations": 300,
    "hands": 1000,
    "mutation_per_1000": 5,
    "cards": "table",
    "judge": "players",
    "result": "best",
}
IMPROVEMENTS = {
    "the same cards for all": {"cards": "same"},
    "each column judged apart": {"judge": "columns"},
    "hands rising from 1k to 30k": {"hands": [1000, 30_000]},
    "mutation falling from 20 to 3": {"mutation_per_1000": [20, 3]},
    "the parents' consensus": {"result": "consensus"},
}
EXTRAS = {
    "one elite parent": {"elitism": 1},
    "the classic filter": {"filter": "classic"},
    "the confident filter": {"filter": "confident"},
}
TOGETHER = {key: value for change in IMPROVEMENTS.values() for key, value in change.items()}


def learn(label: str, game: str, seed: int) -> upcard.Run:
    config, learner, budget, size, _ = LEARNERS[label]
    changes = {
        f"learners.{learner}.{budget}": size * (3 if game == "double-exposure" else 1),
        "score.rounds": "1M",
    }
    return kept_run(f"learners/{label.replace(', ', '-')}-{game}-{seed}", config, game=game, seed=seed, changes=changes)


def seeds_for(game: str) -> range:
    return SEEDS if game == "standard" else SEEDS[:1]


def learn_ppo_two_at_a_time() -> None:
    """PPO uses one core."""
    jobs = [("ppo", game, seed) for game in [*reversed(GAMES.values()), "standard"] for seed in seeds_for(game)]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(learn, *zip(*jobs, strict=True)))


def figures(runs: list[upcard.Run], learner: str, figure: str) -> np.ndarray:
    return np.array([run.summary["learners"][learner][figure] for run in runs]) * (100 if figure == "regret" else 1)


def plot(curves: dict[str, tuple[list[upcard.Run], str]]) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(11, 4.8), sharey=True, layout="constrained")
    colours = ["#000000", "#0072b2", "#56b4e9", "#009e73", "#d55e00", "#cc79a7", "#888888", "#e69f00"]
    for (label, (runs, learner)), colour in zip(curves.items(), colours, strict=False):
        histories = [run.history(learner) for run in runs]
        steps = min(len(history["step"]) for history in histories)
        median = {
            column: np.median([history[column][:steps] for history in histories], 0)
            for column in ("rounds", "seconds", "regret")
        }
        for axes, across in zip(panels, ("rounds", "seconds"), strict=True):
            if median[across][-1]:
                style = {
                    "color": colour,
                    "linestyle": "--" if "classic" in label else "-",
                    "label": label if across == "seconds" else None,
                }
                axes.loglog(median[across], np.maximum(100 * median["regret"], 1e-4), **style)
            axes.set_xlabel(across)
            axes.grid(color="#e8e8e8")
    panels[0].set_ylabel("median regret, points (at least 0.0001)")
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(RESULTS / "learners/regret.png", dpi=110)


def main() -> None:
    (RESULTS / "learners").mkdir(parents=True, exist_ok=True)
    labels = [label for label in LEARNERS if label != "ppo" or "--without-ppo" not in sys.argv]
    if "ppo" in labels:
        learn_ppo_two_at_a_time()
    runs = {
        (label, game): [learn(label, game, seed) for seed in seeds_for(game)]
        for game in ["standard", *GAMES.values()]
        for label in labels
    }
    classic = [kept_run(f"learners/classic-{seed}", "classic", seed=seed) for seed in SEEDS]
    variants = {
        "classic": {},
        **{f"with {name}": change for name, change in (IMPROVEMENTS | EXTRAS).items()},
        "the first five together": TOGETHER,
    }
    ablation_config = {
        "learners": {name: CLASSIC | change for name, change in variants.items()},
        "score": {"rounds": 1000},
    }
    ablation = [kept_run(f"learners/ablation-{seed}", ablation_config, seed=seed) for seed in SEEDS[:3]]

    def regret(label: str, game: str) -> str:
        median, target = (
            np.median(figures(runs[label, game], LEARNERS[label][1], "regret")),
            LEARNERS[label][4] * (1 if game == "standard" else 3),
        )
        return f"{max(median, 0):.4f}" + " (miss)" * bool(median > target)

    def spread(found: list[upcard.Run], learner: str) -> list[str]:
        regrets = figures(found, learner, "regret").clip(0)
        return [
            f"{regrets.min():.4f} to {regrets.max():.4f}",
            f"{np.median(figures(found, learner, 'rounds')) / 1e6:,.0f}M",
            f"{np.median(figures(found, learner, 'seconds')):.1f}",
        ]

    def row(name: str, found: list[upcard.Run], learner: str) -> list[str]:
        return [name, f"{np.median(figures(found, learner, 'regret')):.4f}", *spread(found, learner)]

    curves = {
        label: (runs[label, "standard"], LEARNERS[label][1])
        for label in labels
        if label not in ("tally, 1M", "tally, 10M")
    }
    plot(curves | {f"classic {learner}": (classic, learner) for learner in ("genetic", "tally")})
    with (RESULTS / "learners/runs.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["config", "game", "seed", "regret", "rounds", "seconds"])
        for (label, game), found in runs.items():
            for run in found:
                entry = run.summary["learners"][LEARNERS[label][1]]
                writer.writerow(
                    [
                        label,
                        game,
                        run.summary["seed"],
                        f"{entry['regret']:.3g}",
                        entry["rounds"],
                        round(entry["seconds"], 1),
                    ]
                )
    columns = ["median regret", "range", "rounds", "seconds"]
    publish(
        "learners",
        "The learners",
        "python experiments/learners.py",
        "Regret is in points. Rounds count every player's, even where players who would play alike share one deal. "
        "PPO uses one core, and its runs went two at a time. Every run is in [runs.csv](runs.csv).",
        "![Regret against rounds and against seconds](regret.png)",
        "## On `standard`, 5 seeds",
        table(
            ["config", *columns, "target"],
            [
                [
                    label,
                    regret(label, "standard"),
                    *spread(runs[label, "standard"], LEARNERS[label][1]),
                    LEARNERS[label][4],
                ]
                for label in labels
            ]
            + [[*row(f"classic {learner}", classic, learner), ""] for learner in ("genetic", "tally")],
        ),
        "## On other games",
        "The same configs, with three times the budget for double exposure. "
        "The target is three times that above. One seed.",
        table(
            ["config", *(f"{name} (`{game}`)" for name, game in GAMES.items())],
            [[label, *(regret(label, game) for game in GAMES.values())] for label in labels],
        ),
        "## What each change to the genetic search is worth alone",
        "Each row changes one thing in the classic search, without its filter: "
        "300 generations of 1,000 hands, mutation 5 per 1000. 3 seeds.",
        table(["search", *columns], [row(name, ablation, name) for name in variants]),
    )


if __name__ == "__main__":
    main()
