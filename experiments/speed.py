"""Speed and memory, each beside its yardstick in the same run.

Usage: python experiments/speed.py [PATH_TO_FREEBJ]. FreeBJ is at github.com/kevin-lesenechal/freebj. Run it alone.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
from common import publish, table

import upcard

GAME = upcard.game(decks=6, penetration=0.8)
REPEATS = 9


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_rates(measures: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Taken in turn, several times over, so that a change in the machine's speed touches all of them."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(REPEATS)]
    return {name: max(one[name] for one in rounds) for name in measures}


def command(*words: str, **environment: str) -> tuple[float, float]:
    """Its seconds and peak megabytes. A fresh process starts it, as a child inherits its parent's peak."""
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    said = subprocess.check_output([sys.executable, "-c", launcher, *words], env=os.environ | environment)
    return float(said.split()[0]), float(said.split()[1])


def upcard_command(*words: str, **environment: str) -> tuple[float, float]:
    return command(str(Path(sys.executable).with_name("upcard")), *words, **environment)


def simulated(strategy: object, rounds: float, game: upcard.Rules = GAME, workers: int = 1) -> Callable[[], float]:
    return lambda: rounds / upcard.simulate(strategy, game, rounds=rounds, workers=workers).seconds


def stepped(name: str, steps: int) -> Callable[[], float]:
    def walk() -> None:
        env = gymnasium.make(name)
        env.reset(seed=1)
        for action in np.random.default_rng(1).integers(2, size=steps).tolist():
            if env.step(action)[2]:
                env.reset()

    return lambda: steps / seconds(walk)


def stepped_together(width: int, steps: int) -> Callable[[], float]:
    envs = gymnasium.make_vec("upcard/Blackjack-v0", width)
    envs.reset(seed=1)
    actions = np.random.default_rng(1).integers(2, size=(steps, width))
    return lambda: width * steps / seconds(lambda: [envs.step(row)[1].sum() for row in actions])


def random_chart(generator: np.random.Generator) -> upcard.Chart:
    codes = generator.choice([upcard.CODES.index(code) for code in ("S", "H", "Ds", "Dh")], (38, 10))
    codes[28:][generator.random((10, 10)) < 0.5] = upcard.CODES.index("P")
    return upcard.Chart.from_codes(codes)


def main() -> None:
    freebj = sys.argv[1] if len(sys.argv) > 1 else None
    generator = np.random.default_rng(1)
    charts = [random_chart(generator) for _ in range(200)]
    splitting = upcard.Chart.from_codes(np.vstack([charts[0].codes[:28], np.full((10, 10), upcard.CODES.index("P"))]))
    measures = {
        "flat": simulated("basic", 5e7),
        "random": simulated(charts[0], 5e7),
        "splitting": simulated(splitting, 5e7),
        "counted": simulated("hi-lo", 3e7),
        "engine": simulated("basic", 8e6, GAME.replace(penetration=0)),
        "two threads": simulated("basic", 1e8, workers=2),
        "gymnasium": stepped("Blackjack-v1", 10_000),
        "single": stepped("upcard/Blackjack-v0", 100_000),
        "vector": stepped_together(4096, 1000),
    }
    for name, flags in {"freebj": [], "freebj counted": ["--hilo", "--deviations"]}.items() if freebj else ():
        words = [freebj, "-n", "4M", "-j", "1", "-d", "6", "--s17", "--das", "-p", "80%", *flags]
        measures[name] = lambda words=words: 4e6 / command(*words)[0]
    rates = best_rates(measures)

    def row(label: str, name: str, yardstick: str = "", called: str = "") -> list[str]:
        if yardstick not in rates:
            return [label, f"{rates[name] / 1e6:.3g}", "no FreeBJ was given" if yardstick else "", ""]
        ratio = f"{rates[name] / rates[yardstick]:,.2f}"
        return [label, f"{rates[name] / 1e6:.3g}", f"{called}, {rates[yardstick] / 1e6:.3g}", ratio]

    def solved(game: str) -> float:
        """A different table minimum makes it a new game to the calculator's cache."""
        return min(upcard.solve(upcard.game(game, table_min=n + 2), composition=True).seconds for n in range(REPEATS))

    solving, exposed, standard = solved("standard"), solved("double-exposure"), upcard.game()
    upcard.exact_ev(charts[0], standard)
    each_chart = seconds(lambda: [upcard.exact_ev(chart, standard) for chart in charts]) / len(charts)
    with tempfile.TemporaryDirectory() as scratch:
        upcard.export("basic", f"{scratch}/chart.csv")
        reading = seconds(lambda: upcard.load_strategy(f"{scratch}/chart.csv"))
        compiling = upcard_command("simulate", "basic", "--rounds", "1M", UPCARD_CACHE=scratch)[0]
    short, long = (upcard_command("simulate", "basic", "--rounds", rounds)[1] for rounds in ("30M", "300M"))
    helping, evaluating = (
        min(upcard_command(*words)[0] for _ in range(REPEATS)) for words in (["--help"], ["evaluate", "basic"])
    )
    farmer = f"{0.21 * 4.2e6 / rates['freebj']:.2f} s" if freebj else "unknown, as no FreeBJ was given"
    publish(
        "speed",
        "Speed",
        "python experiments/speed.py PATH_TO_FREEBJ",
        f"Six decks, S17, DAS, 80% dealt, on one core unless said; the best of {REPEATS}, taken in turn. "
        "On a virtual machine these ratios move by up to a fifth between runs.",
        table(
            ["measure", "millions a second", "yardstick", "ratio"],
            [
                row("rounds, basic strategy", "flat", "freebj", "FreeBJ"),
                row("rounds, a random chart that splits half of its pairs", "random", "freebj", "FreeBJ"),
                row("rounds, that chart splitting every pair", "splitting", "freebj", "FreeBJ"),
                row(
                    "rounds, Hi-Lo with indices and a ramp", "counted", "freebj counted", "FreeBJ `--hilo --deviations`"
                ),
                row("rounds, two threads", "two threads", "flat", "one thread"),
                row("rounds on the engine alone, shuffling before each", "engine"),
                row("steps, single environment", "single", "gymnasium", "Blackjack-v1"),
                row("steps, vector environment of 4,096", "vector", "gymnasium", "Blackjack-v1"),
            ],
        ),
        table(
            ["measure", "result"],
            [
                ["solving `standard` by composition", f"{solving:.3f} s"],
                ["each further chart of that game", f"{1000 * each_chart:.2f} ms"],
                ["solving `double-exposure` by composition", f"{exposed:.2f} s"],
                ["peak memory of `solve --composition`", f"{upcard_command('solve', '--composition')[1]:.0f} MB"],
                ["reading a chart file", f"{1000 * reading:.0f} ms"],
                ["`upcard --help`", f"{helping:.2f} s"],
                ["a warm `upcard evaluate basic`", f"{evaluating:.2f} s"],
                ["a first `upcard simulate basic`, compiling included", f"{compiling:.0f} s"],
                ["peak memory at 30 and at 300 million rounds", f"{short:.0f} MB; {long:.0f} MB"],
            ],
        ),
        "Eric Farmer's calculator solves `standard` in 0.21 s on a machine "
        "where FreeBJ plays 4.2 million rounds a second. "
        f"Scaled by FreeBJ's speed in this run, that is {farmer}.",
    )


if __name__ == "__main__":
    main()
