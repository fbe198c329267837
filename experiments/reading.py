"""How long an ordinary chart takes to read, here and in another checkout. Takes about 15 seconds.

Usage: python experiments/reading.py OTHER_CHECKOUT
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import publish, table

import upcard

FORMATS = ("csv", "tsv", "md", "html")
READS, TURNS = 30, 3
TIMING = """
import json, sys, time, upcard
game, load, times = upcard.game(), upcard.load_strategy, {}
for path in sys.argv[2:]:
    for _ in range(int(sys.argv[1])):
        start = time.process_time()
        load(path, game)
        times.setdefault(path, []).append(time.process_time() - start)
print(json.dumps(list(times.values())))
"""


def timed(checkout: Path, files: list[Path]) -> list[list[float]]:
    """Each file's reads, in a new process."""
    command = [sys.executable, "-c", TIMING, str(READS), *map(str, files)]
    found: list[list[float]] = json.loads(
        subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(checkout / "src")})
    )
    return found


def row(name: str, here: list[float], there: list[float]) -> list[str]:
    now, then = statistics.median(here), statistics.median(there)
    return [name, f"{1000 * now:.1f}", f"{1000 * then:.1f}", f"{now / then:.2f}"]


if __name__ == "__main__":
    checkouts = Path(__file__).parents[1], Path(sys.argv[1])
    other = subprocess.check_output(["git", "-C", sys.argv[1], "rev-parse", "--short", "HEAD"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        files = [upcard.export("basic", Path(folder, f"chart.{suffix}")).path for suffix in FORMATS]
        here, there = zip(*([timed(checkout, files) for checkout in checkouts] for _ in range(TURNS)), strict=True)
    rows = [
        row(suffix, *([time for turn in turns for time in turn[place]] for turns in (here, there)))
        for place, suffix in enumerate(FORMATS)
    ]
    rows.append(row("csv, a process's first read", *([turn[0][0] for turn in turns] for turns in (here, there))))
    publish(
        "reading",
        "Reading a chart",
        "python experiments/reading.py OTHER_CHECKOUT",
        f"`upcard.load_strategy` on basic strategy as Upcard exports it, here and at commit {other}. Figures are "
        f"milliseconds of CPU time: medians of {READS} reads in each of {TURNS} processes, which take turns. "
        "What a label or a code means is remembered within a process; files are not. "
        "A first read also imports the decoder and compiles patterns.",
        table(["file", "here", other, "ratio"], rows),
    )
