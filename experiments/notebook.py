"""The `notebook` study: five players at one table for 100 rounds, 500,000 times. Can any of them beat the house?"""

import resource
import time

import matplotlib.pyplot as plt
import numpy as np
from common import RESULTS, publish, table

import upcard

PLAYERS = ["mimic-dealer", "basic", "wizard", "ace-five", "hi-lo-bets"]
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"]


def main() -> None:
    started = time.perf_counter()
    study = upcard.bankroll(PLAYERS, "notebook", players=500_000, rounds=100, seats=5)
    (RESULTS / "notebook").mkdir(parents=True, exist_ok=True)

    figure, panels = plt.subplots(len(PLAYERS), figsize=(8, 9), sharex=True, layout="constrained")
    for axes, player, colour in zip(panels, study.strategies, COLOURS, strict=True):
        edges = 100 * (study.balance - player.endings) / player.wagered
        mean, spread = edges.mean(), edges.std()
        axes.hist(edges, np.arange(-45.25, 46, 2), color=colour)
        axes.axvline(mean, color="black")
        axes.axvspan(mean - spread, mean + spread, color="black", alpha=0.08)
        axes.set_title(
            f"{player.name}: mean {mean:.2f}%, standard deviation {spread:.1f}, "
            f"{player.even_or_ahead:.1%} even or ahead",
            loc="left",
            size=10,
        )
        axes.set_ylabel("sessions")
    panels[-1].set_xlabel("house edge in one session: loss over all money bet, %")
    figure.savefig(RESULTS / "notebook/house-edge.png", dpi=90)

    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for player, colour, dashes in zip(study.strategies, COLOURS, ["-", "--", "-.", ":", (0, (6, 1))], strict=True):
        axes.plot(study.points, player.mean_curve - study.balance, color=colour, linestyle=dashes, label=player.name)
    axes.set(xlabel="round", ylabel="mean net winnings")
    axes.legend(frameon=False)
    figure.savefig(RESULTS / "notebook/winnings.png", dpi=90)

    winners = [player.name for player in study.strategies if player.house_edge.interval[0] < 0]
    answer = f"Perhaps: {', '.join(winners)}" if winners else "No: every house edge is clearly above zero"
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    publish(
        "notebook",
        "The notebook study",
        "python experiments/notebook.py",
        "500,000 sessions of 100 rounds, with five seats, "
        f"in {time.perf_counter() - started:.0f} s and {megabytes:.0f} MB.",
        f"Can any of these beat the house? {answer}.",
        table(
            ["player", "house edge, ± 95%", "mean result", "even or ahead"],
            [
                [
                    one.name,
                    f"{one.house_edge.value:.3%} ± {196 * one.house_edge.stderr:.3f}",
                    f"{one.mean_balance - study.balance:+.2f}",
                    f"{one.even_or_ahead:.1%}",
                ]
                for one in study.strategies
            ],
        ),
        "The table's edge is all losses over all money bet. "
        "The histograms' means are of each session's own edge, and are higher, "
        "as a session that doubles more also wins more.",
        "![House edge by session](house-edge.png)",
        "![Net winnings by round](winnings.png)",
    )


if __name__ == "__main__":
    main()
