"""How long an ordinary chart takes to read, here and in another checkout. Takes about 20 seconds.

Usage: python experiments/reading.py OTHER_CHECKOUT
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from common import publish, table

import upcard

FORMATS = ("csv", "tsv", "md", "html")
PROCESSES, READS = 5, 20
TIMER = """
import sys, time, upcard
game, load = upcard.game(), upcard.load_strategy
for path in sys.stdin:
    start = time.process_time()
    load(path.strip(), game)
    print(time.process_time() - start, flush=True)
"""


def timed(checkouts: list[Path], files: list[list[Path]]) -> list[list[tuple[float, ...]]]:
    """By format, file and checkout. A new process for each checkout takes every read in turn."""
    with ExitStack() as stack:
        timers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", TIMER],
                    env={**os.environ, "PYTHONPATH": str(checkout / "src")},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for checkout in checkouts
        ]
        return [[tuple(read(timer, file) for timer in timers) for file in own] for own in files]


def read(timer: "subprocess.Popen[str]", file: Path) -> float:
    assert timer.stdout
    print(file, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def drawn(seed: int) -> upcard.Chart:
    """So that no file is read twice."""
    chance = random.Random(seed)
    return upcard.Chart.from_totals(lambda *_: chance.choice(["H", "S", "Dh", "Ds"]))


def row(name: str, reads: list[tuple[float, ...]]) -> list[str]:
    now, then = map(statistics.median, zip(*reads, strict=True))
    return [name, f"{1000 * now:.1f}", f"{1000 * then:.1f}", f"{now / then:.2f}"]


if __name__ == "__main__":
    checkouts = [Path(__file__).parents[1], Path(sys.argv[1])]
    other = subprocess.check_output(["git", "-C", sys.argv[1], "rev-parse", "--short", "HEAD"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        files = [
            [upcard.export(drawn(n), Path(folder, f"{n}.{suffix}")).path for n in range(READS)] for suffix in FORMATS
        ]
        files.append(files[0][:1] * READS)
        runs = [timed(checkouts, files) for _ in range(PROCESSES)]
    names = (*FORMATS, "csv, one file over and over")
    rows = [row(name, [times for run in runs for times in run[place]]) for place, name in enumerate(names)]
    rows.append(row("csv, a process's first read", [run[0][0] for run in runs]))
    publish(
        "reading",
        "Reading a chart",
        "python experiments/reading.py OTHER_CHECKOUT",
        f"`upcard.load_strategy` on random charts as Upcard exports them, here and at commit {other}. Figures are "
        f"milliseconds of CPU time: medians of {READS} files, read once in each of {PROCESSES} processes, with "
        "the two checkouts taking turns. What a label or a code means is remembered within a process. "
        "A first read also compiles patterns. Most of the time for HTML goes to Python's parser.",
        table(["file", "here", other, "ratio"], rows),
    )
