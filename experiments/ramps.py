"""Hold what `ramp` says against fresh cards: its SCORE, the ramps one chip away, and bankrolls played out."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from common import publish, table

import upcard
from upcard.simulation.estimates import Estimate, with_margin
from upcard.storage.files import cache_folder

CASES = (
    "hi-lo --game six-deck-h17 --bankroll 20000",
    "hi-lo --game double-deck --bankroll 10000 --spread 8 --seats 3",
    "hi-lo --game six-deck-h17 --bankroll 30000 --spots 2 --leave -2 --spread 16",
    "basic --count ko --game six-deck-h17 --bankroll 10000 --sit-out --spread 6 --rule table_min=25",
)
PLAYERS, LIFETIME = 400, 10
"""Each player plays so many times N0 rounds, by when nearly all who will ever be ruined have been."""


def timed(words: list[str], cache: str) -> tuple[dict[str, Any], float]:
    started, command = time.perf_counter(), [sys.executable, "-m", "upcard", "ramp", *words, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=os.environ | {"UPCARD_CACHE": cache})
    return json.loads(done.stdout), time.perf_counter() - started


def best_neighbour(best: dict[str, Any], fresh: upcard.Simulation) -> float:
    """The most that one chip more or less at one count adds to the SCORE, within the spread and the table's limits."""
    settings, betting, rules = best["settings"], fresh.strategy.bet, fresh.rules
    steps = [betting.step_at(at.count) for at in fresh.by_count]
    bets, spots = np.array([(betting.cents(step.units, rules) / 100, step.spots) for step in steps]).T
    net, squares = np.array(
        [(at.frequency.value * at.advantage.value, at.frequency.value * at.stddev**2) for at in fresh.by_count]
    ).T
    squares *= spots
    if spots.max() > 1:  # a round's spots win together
        together = squares * (spots - 1)
        squares += together * ((fresh.unit * fresh.stddev) ** 2 - bets**2 @ squares) / (bets**2 @ together)
    ramps = np.vstack([bets, *(bets + sign * settings["chip"] * np.eye(len(bets)) for sign in (1, -1))])
    least = np.where(ramps != 0, ramps, np.inf).min(1)
    allowed = (least >= rules.table_min) & ((ramps * spots).max(1) <= settings["spread"] * least + 0.01)
    scores = 1e6 * (ramps @ (spots * net)) ** 2 / (ramps**2 @ squares)
    return float(scores[allowed].max() - scores[0])


def row(case: str, folder: str) -> list[object]:
    path = Path(folder) / "strategy.json"
    best, first = timed([*case.split(), "--out", str(path)], folder)
    _, again = timed([*case.split(), "--risk", "10%"], folder)
    settings, rules = best["settings"], upcard.game(best["rules"])
    fresh = upcard.simulate(path, rules, rounds=settings["rounds"], seats=settings["seats"])
    # The other seats of a bankroll study hold further players of the same strategy, who take as many cards.
    played = upcard.bankroll(
        path,
        rules,
        players=PLAYERS,
        rounds=round(LIFETIME * best["n0"]),
        balance=settings["bankroll"],
        stop_at_ruin=True,
        seats=settings["seats"] + settings["spots"] - 1,
    )
    return [
        f"`{case}`",
        f"{first:.0f}, {again:.1f}",
        with_margin(Estimate(best["score"], best["score_stderr"]), "", False),
        with_margin(fresh.score, "", False),
        f"{best_neighbour(best, fresh):.2f}",
        f"{best['risk']:.1%}",
        with_margin(played.strategies[0].ruined, signed=False),
    ]


def main() -> None:
    rows = []
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "kernels").symlink_to(cache_folder() / "kernels")
            rows.append(row(case, folder))
            print(*rows[-1], flush=True)
    header = ["ramp", "seconds, first and again", "SCORE", "on fresh cards", "best chip adds", "risk", "ruined"]
    publish(
        "ramps",
        "Ramps on fresh cards",
        "python experiments/ramps.py",
        "Each ramp was asked for a 5% risk, and timed as a whole command, with kernels compiled. "
        "The second time is for another risk. The same strategy was then simulated for as many rounds on "
        "other cards. On those, the best chip is the one more or less, at one count, that raises the SCORE most, "
        f"whatever it does to the risk. Last, {PLAYERS} bankrolls were played for {LIFETIME} times N0 rounds each. "
        "Margins are 95% intervals.",
        table(header, rows),
    )


if __name__ == "__main__":
    main()
