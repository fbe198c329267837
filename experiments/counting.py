"""Learning to count: the published indices rediscovered, a system learned from random values, and a control.
Takes about a quarter of an hour on two cores."""

import shutil

from common import RESULTS, kept_run, publish, table

import upcard
from upcard.experiment.counting_score import counting_figures
from upcard.experiment.folder import read_config
from upcard.learn.counting.learner import CountingLearner
from upcard.simulation.jobs import Compute

MENTOR = (1, 2, 2, 2, 2, 1, 0, -1, -2, -1)


def margin(entry: dict, figure: str, places: int) -> str:
    return f"{entry[figure]:.{places}f} ± {1.96 * entry[f'{figure}_stderr']:.{places}f}"


def published_name(values: list[float]) -> str:
    names = {upcard.count(name).values: name for name in upcard.catalogue().counts}
    return {**names, MENTOR: "Mentor"}.get(tuple(values), "")


def main() -> None:
    evolved = kept_run("counting/evolved", "counting")
    hi_lo = kept_run("counting/hi-lo", "counting", changes={"learners.counting.count": "hi-lo"})
    averse = kept_run(
        "counting/hi-lo-risk-averse",
        "counting",
        changes={"learners.counting.count": "hi-lo", "learners.counting.risk_averse": True},
    )
    control = kept_run(
        "counting/control",
        "counting",
        changes={"game.penetration": 0, "learners.counting.rounds": "200M", "score.rounds": "50M"},
    )
    by_rl = kept_run("counting/ppo", "ppo-counting")
    systems = {
        "Hi-Lo, learned indices": hi_lo,
        "Hi-Lo, learned risk-averse indices": averse,
        "evolved values, risk-averse indices": evolved,
    }
    entries = {name: run.summary["learners"]["counting"] for name, run in systems.items()}
    best, unlucky, network = (
        entries["evolved values, risk-averse indices"],
        control.summary["learners"]["counting"],
        by_rl.summary["learners"]["ppo"],
    )

    config, few = read_config(evolved.folder), evolved.strategy("counting").with_best_indices(22)
    entries["the same, with only its best 22 indices"] = best | counting_figures(
        few, CountingLearner, config.learners["counting"].settings, config, Compute()
    )

    learned = {index.play: index for index in hi_lo.strategy("counting").indices if not index.below}
    published = upcard.indices("illustrious-18,fab-4")
    found = [(index, learned.get(index.play)) for index in published]
    matched = sum(ours is not None and abs(ours.at - index.at) <= 1 for index, ours in found)
    effects = upcard.removal_effects(evolved.rules)
    rl_strategy = upcard.simulate(by_rl.strategy("ppo"), by_rl.rules, rounds="300M")

    (RESULTS / "counting").mkdir(parents=True, exist_ok=True)
    for name in ("strategy.json", "card.pdf"):
        shutil.copy(evolved.folder / "counting" / name, RESULTS / "counting" / name)
    publish(
        "counting",
        "Learning to count",
        "python experiments/counting.py",
        "Six decks, S17, DAS, late surrender, 75% dealt, a spread of 1 to 12, "
        "every round played. Each system is scored on "
        f"{evolved.summary['score_rounds'] / 1e9:g} billion fresh rounds, on the same shoes as the baseline: "
        "Hi-Lo with the 22 published indices and its own "
        f"best ramp, whose SCORE is {margin(best, 'baseline_score', 1)}. Margins are 95% intervals. "
        "The seconds depend on what else the machine was doing.",
        table(
            ["system", "values, 2 to A", "indices", "SCORE", "over the baseline", "seconds to learn"],
            [
                [
                    name,
                    " ".join(f"{value:g}" for value in one["values"]),
                    one["indices"],
                    margin(one, "score", 1),
                    margin(one, "score_ratio", 3),
                    f"{one['seconds']:.0f}",
                ]
                for name, one in entries.items()
            ],
        ),
        f"The evolved count's betting correlation is {best['betting_correlation']:.3f} and its "
        f"insurance correlation {best['insurance_correlation']:.3f}. "
        "It is in [strategy.json](strategy.json), and on [card.pdf](card.pdf).",
        "## Simplicity against SCORE",
        "As the search estimates it, from a linear model with every index. "
        "Complexity is the sum of the sizes of the values. The search starts from random values and knows no "
        "published count. Mentor is Fred Renzey's, as bestonlinecasinos.com gives it.",
        table(
            ["values, 2 to A", "complexity", "SCORE", "published as"],
            [
                [
                    " ".join(map(str, one["values"])),
                    one["complexity"],
                    f"{one['score']:.1f}",
                    published_name(one["values"]),
                ]
                for one in best["front"]
            ],
        ),
        f"## The published indices: {matched} of {len(published)} rediscovered within 1",
        "Don Schlesinger's Illustrious 18 and Fab 4, second-hand, beside those learned for Hi-Lo's values.",
        table(
            ["play", "published", "learned", "standard error"],
            [
                [
                    index.play,
                    f"{index.at:+d}",
                    *([f"{ours.at:+d}", f"{ours.stderr:.2f}"] if ours else ["none", ""]),
                ]
                for index, ours in found
            ],
        ),
        "## Correlations in this game",
        table(
            ["count", "betting", "insurance"],
            [[name, *(f"{one:.3f}" for one in effects.correlations(name))] for name in upcard.catalogue().counts],
        ),
        "## Control: a shuffle before every round",
        f"Advantage found: {'yes' if unlucky['advantage_found'] else 'no'}. Bets: "
        f"{'flat, at the minimum' if control.strategy('counting').bet == upcard.bet() else 'raised'}. "
        f"EV {100 * unlucky['simulated_ev']:+.2f}% ± {196 * unlucky['stderr']:.2f}.",
        "## Reinforcement learning on the same game",
        f"`ppo-counting` sees the Hi-Lo count and chooses its bet. After {network['env_steps'] / 1e6:.0f} "
        f"million steps and {network['seconds']:.0f} s, the network's EV is "
        f"{100 * network['network_ev']:+.2f}% ± {196 * network['network_stderr']:.2f} of the least bet. "
        "Read out as a chart and a ramp "
        f"(`{by_rl.strategy('ppo').bet.to_dict()['ramp']}`), "
        f"its EV is {100 * rl_strategy.ev:+.2f}% ± {196 * rl_strategy.stderr:.2f} and its SCORE "
        f"{rl_strategy.score.value:.1f} ± {1.96 * rl_strategy.score.stderr:.1f}.",
    )


if __name__ == "__main__":
    main()
