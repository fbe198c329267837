"""Runs started from the lab. Each is a process of the ordinary command, in an ordinary run's folder."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from upcard.api.runs import parents
from upcard.api.studies import STUDY, lay_down_study
from upcard.errors import InputError, unknown
from upcard.experiment.config import parse_config
from upcard.experiment.folder import CONFIG, REPORT, SUMMARY, free_folder, read_plan
from upcard.experiment.run import Setup, resume_run, start_run
from upcard.experiment.sweep import start_sweep
from upcard.settings import whole
from upcard.simulation.jobs import Compute
from upcard.storage.checkpoints import is_held
from upcard.storage.files import exists
from upcard.web.chart_edits import edited
from upcard.web.lab_views import outline

_LOG = ".lab.log"
_PREPARE = Setup(Compute(workers=1), only_prepare=True)
_MOST_AT_ONCE = 4


class Lab:
    def __init__(self, data: Path) -> None:
        self.data, self.runs = data, data / "runs"
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def names(self) -> list[str]:
        """Newest first."""
        markers = [path for marker in (CONFIG, STUDY) for path in self.runs.glob(f"*/{marker}") if exists(path)]
        return [path.parent.name for path in sorted(markers, key=lambda path: -path.stat().st_mtime)]

    def folder(self, name: str) -> Path:
        if name not in self.names():
            raise unknown("run", name, self.names())
        return self.runs / name

    def status(self, name: str) -> dict[str, Any]:
        folder, process = self.runs / name, self.processes.get(name)
        if process and process.poll() is None:
            return {"status": "running"}
        if is_held(folder):
            return {"status": "running elsewhere"}
        if (exists(folder / SUMMARY) and exists(folder / REPORT)) or exists(folder / "bankroll.json"):
            return {"status": "finished"}
        if process and process.returncode in (1, 2):
            return {
                "status": "failed",
                "problem": ((folder / _LOG).read_text(errors="replace").strip().splitlines() or [""])[-1],
            }
        return {"status": "paused"}

    def start(self, document: Any) -> str:
        self._check_room()
        if not isinstance(document, Mapping):
            raise InputError("a config holds keys, such as learners")
        if "strategies" in document:
            folder = free_folder(str(document.get("name") or "strategy-test"), self.runs)
            lay_down_study({key: value for key, value in document.items() if key != "name"}, self.data, folder)
        else:
            config = parse_config(document, "config", self.data)
            folder = free_folder(config.name, self.runs)
            (start_sweep if config.sweep else start_run)(config, folder, _PREPARE)
        self.go_on(folder.name)
        return folder.name

    def pause(self, name: str) -> None:
        process = self.processes.get(name)
        if process is None or process.poll() is not None:
            if is_held(self.folder(name)):
                raise InputError("another process is running this; stop it there, with Ctrl-C")
            return
        process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()  # its last checkpoint is whole
            process.wait()
        del self.processes[name]

    def go_on(self, name: str) -> None:
        folder = self.folder(name)
        if self.status(name)["status"].startswith("running"):
            return
        self._check_room()
        with (folder / _LOG).open("wb") as log:
            command = [sys.executable, "-P", "-m", "upcard", "resume", str(folder)]
            self.processes[name] = process = subprocess.Popen(
                command,
                cwd=self.data,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                process_group=0,
            )
        if hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)  # so that the table goes on answering at once

    def change(self, name: str, learner: str, changes: Mapping[str, Any]) -> None:
        """Settings, squares to erase, or edits of one parent."""
        folder = self.folder(name)
        if self.status(name)["status"].startswith("running"):
            raise InputError("pause the run first")
        read_plan(folder, learner)
        changed = {key: value for key, value in changes.items() if key not in ("parents", "parent")}
        if edit := changes.get("parent"):
            charts = parents(folder, learner)
            number = whole("parent", edit["number"], 1, len(charts))
            changed["parents"] = {number: edited(charts[number - 1], outline(folder)["rules"], edit["edits"])}
        resume_run(folder, {f"learners.{learner}.{key}": value for key, value in changed.items()}, _PREPARE)

    def close(self) -> None:
        for name in list(self.processes):
            if self.processes[name].poll() is None:
                self.pause(name)

    def _check_room(self) -> None:
        if sum(process.poll() is None for process in self.processes.values()) >= _MOST_AT_ONCE:
            raise InputError(f"{_MOST_AT_ONCE} runs are going already; pause one first")
