"""The genetic search: its configs, its budgets, and what each change to the classic search is worth alone."""

from statistics import median

from common import kept_run, median_and_range, publish, table

SEEDS = range(1, 6)
FEW_SEEDS = SEEDS[:3]
CONFIGS = {"genetic-simulated": SEEDS, "genetic-filtered": FEW_SEEDS, "genetic-exact": FEW_SEEDS, "classic": FEW_SEEDS}
GAMES = ("single-deck", "european", "vegas-strip", "double-exposure")

BUDGETS = ("1M", "10M", "100M")
SEARCHES = {
    "the defaults": {},
    "`population: 12`": {"population": 12},
    "`judge: columns`": {"judge": "columns"},
}

CLASSIC = {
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
CHANGES = {
    "none": {},
    **IMPROVEMENTS,
    "those five together": {key: value for change in IMPROVEMENTS.values() for key, value in change.items()},
    "the same cards, and each square judged apart": {"cards": "same", "judge": "squares"},
    "one elite parent": {"elitism": 1},
    "the classic filter": {"filter": "classic"},
    "the confident filter": {"filter": "confident"},
}


def of_config(config: str, seeds: range, game: str = "standard") -> list[dict]:
    options = {"game": game, "changes": {"score.rounds": 1000}, "workers": 1}
    runs = [kept_run(f"genetic/{config}-{game}-{seed}", config, seed=seed, **options) for seed in seeds]
    return [run.summary["learners"]["genetic"] for run in runs]


def of_searches(name: str, searches: dict[str, dict], seeds: range) -> dict[str, list[dict]]:
    learners = {label: {"method": "genetic", **settings} for label, settings in searches.items()}
    config = {"learners": learners, "score": {"rounds": 1000}}
    runs = [kept_run(f"genetic/{name}-{seed}", config, seed=seed, workers=1) for seed in seeds]
    return {label: [run.summary["learners"][label] for run in runs] for label in searches}


def regret(entries: list[dict]) -> str:
    return median_and_range(entry["regret"] for entry in entries)


def figures(entries: list[dict]) -> list[object]:
    rounds, seconds = (median(entry[key] for entry in entries) for key in ("rounds", "cpu_seconds"))
    return [len(entries), regret(entries), f"{rounds / 1e6:,.0f}M", f"{seconds:.1f}"]


def main() -> None:
    configs = {config: of_config(config, seeds) for config, seeds in CONFIGS.items()}
    games = {game: of_config("genetic-simulated", SEEDS[:1], game)[0] for game in GAMES}
    on_budget = {f"{label} {size}": own | {"rounds": size} for label, own in SEARCHES.items() for size in BUDGETS}
    budgets = of_searches("budgets", on_budget, FEW_SEEDS)
    changes = of_searches("changes", {label: CLASSIC | change for label, change in CHANGES.items()}, FEW_SEEDS)
    columns = ["seeds", "regret", "rounds", "CPU seconds"]
    publish(
        "genetic",
        "The genetic search",
        "python experiments/genetic.py",
        "Regret is in points: a median, with the range in brackets. Rounds count every player's, even where players "
        "who would play alike share one deal. Seconds are of learning, on one thread. The game is `standard` unless "
        "named; [variant games](../variants/README.md) have their own study.",
        "## The shipped configs",
        table(["config", *columns], [[f"`{config}`", *figures(entries)] for config, entries in configs.items()]),
        "`genetic-simulated` learns from winnings alone. On other games, with one seed each:",
        table([f"`{game}`" for game in games], [[f"{max(100 * one['regret'], 0):.4f}" for one in games.values()]]),
        "## On a budget of rounds",
        table(
            [f"{len(FEW_SEEDS)} seeds", *BUDGETS],
            [[label, *(regret(budgets[f"{label} {size}"]) for size in BUDGETS)] for label in SEARCHES],
        ),
        "## What each change is worth alone",
        "Each row changes the classic search without its filter: 300 generations of 1,000 hands, mutation 5 per 1000.",
        table(["change", *columns], [[label, *figures(entries)] for label, entries in changes.items()]),
    )


if __name__ == "__main__":
    main()
