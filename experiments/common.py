"""What the studies share: where their output goes, and a description of the machine."""

import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path

import upcard

RESULTS = Path(__file__).parents[1] / "results"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    names = (
        [line.partition(": ")[2] for line in info.read_text().splitlines() if line.startswith("model name")]
        if info.exists()
        else []
    )
    return (
        f"{os.cpu_count()} cores of {names[0] if names else platform.processor()}, Python {platform.python_version()}"
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows))


def publish(name: str, title: str, command: str, *paragraphs: str) -> None:
    """Write results/NAME/README.md, with the command that made it."""
    text = "\n\n".join([f"# {title}", f"Made by `{command}` on {machine()}.", *paragraphs]) + "\n"
    (RESULTS / name).mkdir(parents=True, exist_ok=True)
    (RESULTS / name / "README.md").write_text(text, encoding="utf-8")
    print(text)


def kept_run(name: str, config: object, **options: object) -> upcard.Run:
    """A run under results/runs/, so that an interrupted study goes on where it stopped. Delete it to start again."""
    folder = RESULTS / "runs" / name
    if (folder / "report.html").exists():
        return upcard.open_run(folder)
    return upcard.resume(folder) if (folder / "config.yaml").exists() else upcard.run(config, folder, **options)
