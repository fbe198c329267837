"""Long work is left to the ordinary command, in a process of its own, so that the table goes on answering at once.

That process stops, as on Ctrl-C, when its standard input is closed. The system closes it if the server is killed, so no
work is left running that a later server could not control.
"""

import _thread
import os
import re
import runpy
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

_SECONDS_TO_SAVE = 10
_CRASHED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_LOWEST_PRIORITY = 19


class Errand:
    def __init__(self, arguments: list[str], working_folder: Path, log: Path) -> None:
        self.log = log
        with log.open("wb") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *arguments],
                cwd=working_folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                process_group=0,
            )
        if hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, self.process.pid, _LOWEST_PRIORITY)

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    @property
    def refused(self) -> bool:
        return self.process.poll() == _BAD_INPUT

    def progress(self) -> dict[str, object] | None:
        """What it last said that it was `doing`, and the share of that which was `done`."""
        said = re.findall(r"^(.*): (\d+)%,", "\n".join(lines_of(self.log)), re.MULTILINE)
        return {"doing": said[-1][0], "done": int(said[-1][1]) / 100} if said else None

    def problem(self) -> str | None:
        """Why it failed, if it has."""
        code = self.process.poll()
        if code in (None, 0, _INTERRUPTED, -signal.SIGINT):
            return None
        last = lines_of(self.log)[-1:] if code in (_CRASHED, _BAD_INPUT) else []
        return last[0].removeprefix("Error: ") if last else "its process was killed, perhaps for want of memory"

    def stop(self, patience: float = _SECONDS_TO_SAVE) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        try:
            self.process.wait(patience)
        except subprocess.TimeoutExpired:
            self.process.kill()  # its last checkpoint is whole
            self.process.wait()


def lines_of(log: Path) -> list[str]:
    return log.read_text(errors="replace").strip().splitlines() if log.is_file() else []


def _stop_when_input_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()
    time.sleep(_SECONDS_TO_SAVE)
    os._exit(_INTERRUPTED)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a server in the background hands it down ignored
    threading.Thread(target=_stop_when_input_closes, daemon=True).start()
    runpy.run_module("upcard", run_name="__main__")
