"""The `classroom` study: three players' budgets over 1,000 and 3,000 rounds, from 500 chips."""

import matplotlib.pyplot as plt
from common import RESULTS, publish, table

import upcard

PLAYERS = ["exposure-simple", "exposure-snyder", "basic"]
COLOURS = ["#d55e00", "#0072b2", "#009e73"]


def main() -> None:
    figure, panels = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True, layout="constrained")
    for axes, rounds in zip(panels, (1000, 3000), strict=True):
        study = upcard.bankroll(PLAYERS, "classroom", players=2000, rounds=rounds, balance=500, seats=5)
        for player, colour in zip(study.strategies, COLOURS, strict=True):
            axes.plot(study.points, player.curves[0], color=colour, linewidth=1, label=player.name)
            axes.fill_between(
                study.points,
                player.mean_curve - player.stddev_curve,
                player.mean_curve + player.stddev_curve,
                color=colour,
                alpha=0.15,
                linewidth=0,
            )
        axes.set(xlabel="round", title=f"{rounds:,} rounds")
    panels[0].set_ylabel("budget")
    panels[0].legend(frameon=False, loc="lower left")
    (RESULTS / "classroom").mkdir(parents=True, exist_ok=True)
    figure.savefig(RESULTS / "classroom/budgets.png", dpi=90)
    publish(
        "classroom",
        "The classroom study",
        "python experiments/classroom.py",
        "The lines are one table's three players. The bands are the mean and one standard deviation over "
        "2,000 tables. The computed `basic` stands in for an expert's chart.",
        "![Budgets by round](budgets.png)",
        table(
            ["player", "exact EV", "simulated EV, ± 95%", "mean budget after 3,000 rounds"],
            [
                [
                    one.name,
                    f"{upcard.evaluate(one.name, 'classroom').ev:+.3%}",
                    f"{one.ev_per_round.value:+.3%} ± {196 * one.ev_per_round.stderr:.3f}",
                    f"{one.mean_balance:.0f}",
                ]
                for one in study.strategies
            ],
        ),
    )


if __name__ == "__main__":
    main()
