"""Speed and memory, each beside its yardstick in the same run. Run it alone; it takes about six minutes.

Usage: python experiments/speed.py PATH_TO_FREEBJ CHECKOUT_OF_0.1.0. FreeBJ is at github.com/kevin-lesenechal/freebj.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from common import publish, table
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

REPEATS, FIRST_STARTS, WARM_STARTS = 7, 3, 5
FREEBJ_ROUNDS = 1_000_000

SIMULATIONS = {
    "basic": "basic strategy",
    "splits": "a random chart that splits every pair",
    "hi-lo": "Hi-Lo with 22 indices and a ramp",
    "fresh": "`penetration: 0`",
    "infinite": "an infinite shoe",
    "four seats": "Hi-Lo at a table of four, in rounds of the table",
    "compare": "`compare` of two charts, counting each chart's rounds",
    "bankroll": "`bankroll` with Hi-Lo, six to a table, in players' rounds",
}
CALCULATIONS = {
    "chart standard": "solving `standard`",
    "solve standard": "solving it by composition",
    "solve again": "that again, after a game that differs in its table minimum",
    "score": "each further chart of that game",
    "solve double-exposure": "solving `double-exposure` by composition",
    "read": "reading a chart file",
}
VARIANTS = ("spanish-21", "free-bet")
ENVIRONMENTS = {
    "single": "`upcard/Blackjack-v0`",
    "sutton-barto": "`upcard/SuttonBarto-v1`",
    "vector": "4,096 of the first",
}
ON_BOTH = [*SIMULATIONS, *CALCULATIONS, "single", "vector"]
IN_TURN = [
    *(job for name in SIMULATIONS for job in (f"freebj {name}", name, f"{name}, two threads")),
    *(f"{verb} {game}" for verb in ("simulate", "chart", "solve") for game in (VARIANTS[0], "standard", VARIANTS[1])),
    *(
        "solve again",
        "solve double-exposure",
        "read",
        "score",
        "grade",
        "single",
        "gymnasium",
        "sutton-barto",
        "vector",
    ),
]
"""Each is next to those that it is set against."""

Times = dict[str, list[float]]

# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""
NUMBA_ALONE = "import numba\nnumba.njit(cache=True)(lambda: 1)()\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Version:
    """A checkout of Upcard, with a cache of its own."""

    def __init__(self, checkout: Path, cache: Path) -> None:
        self.environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "UPCARD_CACHE": str(cache)}
        self.times: Times = {}

    def python(self, *words: str, **changes: str) -> Cost:
        command = [sys.executable, "-c", LAUNCHER, sys.executable, *words]
        return Cost(*map(float, subprocess.check_output(command, env=self.environment | changes).split()))

    def upcard(self, words: str, **changes: str) -> Cost:
        return self.python("-m", "upcard", *words.split(), **changes)

    def start_jobs(self) -> subprocess.Popen[str]:
        command = [sys.executable, Path(__file__).with_name("speed_jobs.py")]
        self.jobs = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=self.environment
        )
        return self.jobs

    def time_job(self, name: str) -> float:
        print(name, file=self.jobs.stdin, flush=True)
        return float(self.jobs.stdout.readline())

    def keep(self, name: str, seconds: float) -> None:
        self.times.setdefault(name, []).append(seconds)


def time_starts(now: Version, then: Version, scratch: Path) -> None:
    """The last of the first starts leaves each version's cache warm."""
    for left in reversed(range(FIRST_STARTS)):
        for version in (now, then):
            cache = version.environment["UPCARD_CACHE"] + "-" * left
            version.keep("first", version.upcard("simulate basic --rounds 1M", UPCARD_CACHE=cache).seconds)
    (scratch / "numba_alone.py").write_text(NUMBA_ALONE)
    for _ in range(WARM_STARTS):
        now.keep("numba", now.python(str(scratch / "numba_alone.py")).seconds)
        for version in (now, then):
            version.keep("warm", version.upcard("simulate basic --rounds 1M").seconds)
            version.keep("help", version.upcard("--help").seconds)


def time_jobs(now: Version, then: Version, freebj: str) -> None:
    """In turn, several times over, so that a change in the machine's speed touches all of them."""
    jobs = {then: ON_BOTH, now: [name for name in IN_TURN if not name.startswith("freebj")]}
    with ExitStack() as stack:
        for version in jobs:
            stack.enter_context(version.start_jobs())
        with ThreadPoolExecutor() as compiling:
            list(compiling.map(lambda version: [*map(version.time_job, jobs[version])], jobs))
        for _ in range(REPEATS):
            for name in IN_TURN:
                if name.startswith("freebj"):
                    now.keep(name, time_freebj(freebj))
                for version in (version for version in jobs if name in jobs[version]):
                    version.keep(name, version.time_job(name))


def time_freebj(path: str) -> float:
    started = time.perf_counter()
    subprocess.run([path, *f"-n {FREEBJ_ROUNDS} -j 1 -d 6 --s17 --das -p 80%".split()], check=True, capture_output=True)
    return (time.perf_counter() - started) / FREEBJ_ROUNDS


def peaks(now: Version) -> dict[str, float]:
    commands = (
        "simulate basic --rounds 30M",
        "simulate basic --rounds 600M",
        "simulate basic --rule penetration=0 --rounds 30M",
        "simulate basic --count hi-lo --seats 4 --rounds 10M",
        "compare basic wizard --rounds 20M",
        "bankroll basic --count hi-lo --players 30000",
        *(f"solve --composition --game {game}" for game in ("standard", *VARIANTS)),
    )
    return {words: now.upcard(words).megabytes for words in commands}


def duration(times: list[float]) -> str:
    seconds = median(times)
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def write_page(now: Times, then: Times, megabytes: dict[str, float]) -> None:
    def ratio(own: list[float], yardstick: list[float]) -> str:
        return f"{median(theirs / ours for ours, theirs in zip(own, yardstick, strict=True)):,.2f}"

    def beside_release(labels: dict[str, str]) -> str:
        rows = [
            [label, duration(now[name]), duration(then[name]), ratio(now[name], then[name])]
            for name, label in labels.items()
        ]
        return table(["job", "time", "0.1.0's", "times as fast"], rows)

    simulations = [
        [
            label,
            f"{1e-6 / median(now[name]):.1f}",
            ratio(now[name], now[f"freebj {name}"]),
            ratio(then[name], now[f"freebj {name}"]),
            ratio(now[f"{name}, two threads"], now[name]),
        ]
        for name, label in SIMULATIONS.items()
    ]
    variants = [
        [f"`{game}`", ratio(now[f"simulate {game}"], now["simulate standard"])]
        + [ratio(now[f"{verb} standard"], now[f"{verb} {game}"]) for verb in ("chart", "solve")]
        for game in VARIANTS
    ]
    steps = [
        [
            label,
            f"{1e-6 / median(now[name]):.3g}",
            *(ratio(one[name], now["gymnasium"]) if name in one else "" for one in (now, then)),
        ]
        for name, label in ENVIRONMENTS.items()
    ]
    starts = {
        "first": "a first `upcard simulate basic --rounds 1M`, compiling included",
        "warm": "the same again",
        "help": "`upcard --help`",
    }
    publish(
        "speed",
        "Speed",
        "python experiments/speed.py PATH_TO_FREEBJ CHECKOUT_OF_0.1.0",
        f"Each job is timed {REPEATS} times, next to its yardsticks: FreeBJ, and release 0.1.0 (commit c17dcf2). "
        f"A first start is timed {FIRST_STARTS} times, and a later one {WARM_STARTS}. Times are medians, and so are "
        "the ratios of times taken together. This virtual machine's speed can change by half within a run, and these "
        "ratios move by up to a fifth between runs. They also turn on the processor, as a shuffle's random numbers are "
        f"made in vectors. This one is `{get_host_cpu_name()}` to LLVM, "
        f"{'with' if get_host_cpu_features().get('avx512f') else 'without'} AVX-512.",
        "## Simulating",
        "Six decks, S17, DAS, 80% dealt, on one thread unless said. Times are a result's `seconds`, which leave out "
        "loading the strategy and summing up. "
        f"FreeBJ plays one seat {1e-6 / median(now['freebj basic']):.2f}M rounds a second.",
        table(
            ["job", "million rounds a second", "times FreeBJ", "0.1.0, times FreeBJ", "two threads over one"],
            simulations,
        ),
        "## Calculating",
        "A game is solved with nothing remembered but compiled code, unless said.",
        beside_release(CALCULATIONS),
        f"`evaluate_policy` on a chart's policy takes {duration(now['grade'])} beyond the policy's own time, which is "
        f"{ratio(now['score'], now['grade'])} times a further chart's, "
        f"and {ratio(then['score'], now['grade'])} times what that took in 0.1.0. "
        "Eric Farmer's calculator solves `standard` in 0.21 s on a machine where FreeBJ plays 4.2 million rounds a "
        "second. Scaled by FreeBJ's speed in this run, "
        f"that is {duration([0.21 * 4.2e6 * one for one in now['freebj basic']])}.",
        "## Variant games",
        "Each figure is a multiple of that for `standard`.",
        table(["game", "rounds a second", "time to solve", "time to solve by composition"], variants),
        "## Environments",
        table(["environment", "million steps a second", "times Gymnasium's `Blackjack-v1`", "0.1.0's"], steps),
        "## Starting",
        beside_release(starts),
        f"Python takes {duration(now['numba'])} to import Numba and load one empty function from its cache.",
        "## Memory",
        table(
            ["command, on every core", "peak"],
            [[f"`upcard {words}`", f"{peak:.0f} MB"] for words, peak in megabytes.items()],
        ),
    )


def main(freebj: str, release: str) -> None:
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        now, then = (
            Version(Path(__file__).resolve().parents[1], scratch / "now"),
            Version(Path(release).resolve(), scratch / "then"),
        )
        time_starts(now, then, scratch)
        time_jobs(now, then, freebj)
        write_page(now.times, then.times, peaks(now))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
