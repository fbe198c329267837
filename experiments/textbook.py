"""The five textbook learners at their defaults, on three games. Takes about two minutes."""

from common import kept_run, median_and_range, publish, table

import upcard

SEEDS = range(1, 6)
METHODS = ("monte-carlo", "q-learning", "sarsa", "reinforce", "cross-entropy")
SONG = {"decks": "infinite", "surrender": "late", "resplit_aces": True, "hit_split_aces": True}
GAMES = {"standard": ("standard", "10M"), "sutton-barto": ("sutton-barto", "1M"), "song": (SONG, "1M")}


def regrets(name: str) -> list[str]:
    game, rounds = GAMES[name]
    config = {"game": game, "learners": {method: {"rounds": rounds} for method in METHODS}, "score": {"rounds": 1000}}
    runs = [kept_run(f"textbook/{name}-{seed}", config, seed=seed, workers=1) for seed in SEEDS]
    return [median_and_range((run.summary["learners"][method]["regret"] for run in runs), 3) for method in METHODS]


def main() -> None:
    publish(
        "textbook",
        "The textbook learners",
        "python experiments/textbook.py",
        f"Regret of the greedy chart, in points: the median of {len(SEEDS)} seeds, with their range in brackets. "
        "Every setting but `rounds` is at its default. The defaults were tuned on other seeds, and not on Song's game.",
        table(
            ["method", "`standard`, 10M rounds", "`sutton-barto`, 1M", "Song's game, 1M"],
            zip((f"`{method}`" for method in METHODS), *map(regrets, GAMES), strict=True),
        ),
        "## Song's game",
        "Kevin Song ([arXiv:2603.18642](https://arxiv.org/abs/2603.18642), 2026) gives an EV of -0.00161 for best play "
        "on an infinite shoe. The best of that paper's three model-free methods, REINFORCE, reaches -0.04688 in a "
        "million hands, which is 4.5 points short.",
        "The abstract doesn't list every rule. The game here has late surrender, and split aces that may be split "
        f"again and hit, which gives {upcard.solve(upcard.game(**SONG)).ev:.5f}. "
        "The comparison is only for scale: that paper has 4,600 cells to learn, far more than a chart's squares.",
    )


if __name__ == "__main__":
    main()
