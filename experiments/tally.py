"""What each of the tally's two helps is worth, beside the classic agent. Takes about two minutes."""

from common import kept_run, median_and_range, publish, table

SEEDS = range(1, 6)
BUDGETS = ("100k", "1M", "10M")
AGENTS = {
    "both": {},
    "dealer": {"pool_cards": False},
    "cards": {"pool_dealer": False},
    "neither": {"pool_dealer": False, "pool_cards": False},
    "classic": {"agent": "classic"},
}


def main() -> None:
    learners = {
        f"{agent}-{rounds}": {"method": "tally", "rounds": rounds, **settings}
        for agent, settings in AGENTS.items()
        for rounds in BUDGETS
    }
    config = {"learners": learners, "score": {"rounds": 1000}}
    summaries = [kept_run(f"tally/{seed}", config, seed=seed, workers=1).summary["learners"] for seed in SEEDS]

    def row(agent: str) -> list[str]:
        settings = ", ".join(f"`{key}: {str(value).lower()}`" for key, value in AGENTS[agent].items())
        regrets = ([summary[f"{agent}-{rounds}"]["regret"] for summary in summaries] for rounds in BUDGETS)
        return [settings or "the defaults", *map(median_and_range, regrets)]

    publish(
        "tally",
        "The tally, with and without pooling",
        "python experiments/tally.py",
        f"Regret in points on `standard`: the median of {len(SEEDS)} seeds, with their range in brackets. "
        "[Learners](../../docs/learners.md#tally) says what each switch assumes.",
        table(["settings", *(f"{rounds} rounds" for rounds in BUDGETS)], map(row, AGENTS)),
    )


if __name__ == "__main__":
    main()
